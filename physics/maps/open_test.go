package maps_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/physics/maps"
)

// pack returns an archive of alternating names and contents.
func pack(t testing.TB, files ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		file, err := archive.Create(files[i])
		if err == nil {
			_, err = io.WriteString(file, files[i+1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func write(t testing.TB, folder, name, content string) string {
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOpenPicksALevel(t *testing.T) {
	folder := t.TempDir()
	one := write(t, folder, "one.pk3", pack(t, "Maps/Yard.BSP", "compiled", "maps/yard.map", "source", "__MACOSX/maps/._yard.bsp", ""))
	two := write(t, folder, "two.PK3", pack(t, "maps/a.bsp", "first", `maps\b.map`, "second", "../c.bsp", "outside"))
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "maps/a.bsp", Method: zip.Deflate, UncompressedSize64: maps.MaxFileBytes + 1})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ path, name, want string }{
		{one, "", "yard: compiled"},
		{two, "B", "b: second"},
		{two, "maps/a.bsp", "a: first"},
		{two, "", `holds 2 maps; name one of ["a" "b"]`},
		{two, "c", `no map "c"; name one of ["a" "b"]`},
		{write(t, folder, "Loose.map", "text"), "", "Loose: text"},
		{write(t, folder, "none.pk3", pack(t, "readme", "")), "", "holds no .bsp or .map"},
		{write(t, folder, "cut.pk3", pack(t, "a.bsp", "x")[:40]), "", "broken or cut short"},
		{write(t, folder, "bomb.pk3", bomb.String()), "", "the limit is"},
		{folder, "", "is a folder"},
	} {
		source, err := maps.Open(c.path, c.name)
		got := source.Name + ": " + string(source.Data)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("Open(%s, %q) gives %q, want %q", filepath.Base(c.path), c.name, got, c.want)
		}
	}
}

func TestAssets(t *testing.T) {
	outer := t.TempDir()
	write(t, outer, "secret", "outside")
	folder := filepath.Join(outer, "game")
	write(t, folder, "pak0.pk3", pack(t, "t/own", "pak0", "t/patched", "pak0", "T/Old", "pak0"))
	write(t, folder, "pak1.pk3", pack(t, "t/patched", "pak1"))
	write(t, folder, "pak2.pk3", pack(t, "u/cased", "pak2"))
	write(t, folder, "ZTextures.pk3", pack(t, "u/cased", "last by its letters"))
	write(t, folder, "broken.pk3", "junk")
	write(t, folder, "T/Loose", "disk")
	for path, own := range map[string]string{
		write(t, folder, "a.pk3", pack(t, "maps/a.bsp", "", "t/own", "a", "../secret", "escaped")): "a",
		write(t, folder, "maps/b.map", ""): "pak0",
	} {
		source, err := maps.Open(path, "")
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{
			"t/own": own, "t/patched": "pak1", "t/OLD": "pak0", "t/loose": "disk", "u/cased": "last by its letters",
			"t/absent": "", "../secret": "", `..\secret`: "", "t/../../secret": "", filepath.Join(outer, "secret"): "",
		} {
			if got, err := fs.ReadFile(source.Assets, name); string(got) != want || (err != nil) != (want == "") {
				t.Errorf("%s from %s: %q, %v; want %q", name, filepath.Base(path), got, err, want)
			}
		}
		if entries, err := fs.ReadDir(source.Assets, "t"); len(entries) != 4 {
			t.Errorf("the folder lists %v, %v", entries, err)
		}
	}
}

func FuzzArchive(f *testing.F) {
	f.Add([]byte(pack(f, "maps/a.map", world, "../b", "")))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		if source, err := maps.Open(write(t, folder, "fuzz.pk3", string(data)), ""); err == nil {
			exercise(t, source.Data)
			if _, err := source.Assets.Open("../b"); err == nil {
				t.Fatal("a path left the archive")
			}
		}
	})
}
