// Package page is the web page of any game: the files around its WebAssembly, and the build that joins them.
package page

import (
	"bytes"
	"compress/gzip"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed files
var files embed.FS

// The files that a build adds.
const (
	Program = "game.wasm.gz"
	loader  = "wasm_exec.js"
)

// Names lists every file of a built page.
func Names() []string {
	names := []string{Program, loader}
	entries, _ := files.ReadDir("files") // it is embedded
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Build compiles a main package with the go command, and writes its page to a folder. Other files there are left alone.
func Build(ctx context.Context, pkg, dir string) error {
	work, err := os.MkdirTemp("", "hindsight-web")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	wasm := filepath.Join(work, "game.wasm")
	if _, err := goTool(ctx, "build", "-trimpath", "-ldflags=-s -w", "-o", wasm, "--", pkg); err != nil {
		return fmt.Errorf("%s does not build for the browser: %w", pkg, err)
	}
	root, err := goTool(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range Names() {
		var data []byte
		switch name {
		case Program:
			if data, err = os.ReadFile(wasm); err == nil && !bytes.HasPrefix(data, []byte("\x00asm")) {
				err = fmt.Errorf("%s is no program: name the main package that calls window.Main", pkg)
			}
			data = Compress(data)
		case loader:
			data, err = os.ReadFile(filepath.Join(root, "lib", "wasm", loader))
		default:
			data, err = fs.ReadFile(files, "files/"+name)
		}
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Compress returns data as gzip, which every browser unpacks on every kind of link.
func Compress(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, 7) // a valid level, within 1% of the best in half of its time
	_, _ = w.Write(data)                    // a Buffer cannot fail
	_ = w.Close()
	return packed.Bytes()
}

func goTool(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
