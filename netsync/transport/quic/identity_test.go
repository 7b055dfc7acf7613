package quic

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
)

const goldenKeyFile = "testdata/v1/" + keyFileName

func TestKeyFileVersion1(t *testing.T) {
	golden := must(os.ReadFile(goldenKeyFile))
	for _, data := range [][]byte{golden, bytes.ReplaceAll(golden, []byte("\n"), []byte("\r\n"))} {
		identity := must(decodeIdentity(data))
		// As OpenSSL computes it from the same key.
		if got := identity.Fingerprint(); got != "04a28d06aab93f4a3a5cd4f4c1799d8c749096309ab0afe769e8e5dd9df246f9" {
			t.Errorf("the fingerprint is %s", got)
		}
		if !bytes.HasSuffix(golden, encodeIdentity(identity)) {
			t.Error("the format has changed without a new version")
		}
	}
}

func TestServersThatStartTogetherShareOnePrivateKey(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	fingerprints := make([]string, 8)
	var starts sync.WaitGroup
	for i := range fingerprints {
		starts.Go(func() { fingerprints[i] = must(LoadIdentity(dir)).Fingerprint() })
	}
	starts.Wait()
	if files := must(os.ReadDir(dir)); len(slices.Compact(fingerprints)) != 1 || len(files) != 1 {
		t.Errorf("got %v and %v", fingerprints, files)
	}
	if mode := must(os.Stat(filepath.Join(dir, keyFileName))).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", mode)
	}
}

func TestADamagedKeyIsNeverReplaced(t *testing.T) {
	golden := must(os.ReadFile(goldenKeyFile))
	other := must(decodeIdentity(golden))
	other.privateDER = must(NewIdentity()).privateDER
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "no whole"},
		{golden[:len(golden)/2], "no whole"},
		{bytes.Replace(golden, []byte("Version: 1"), []byte("Version: 2"), 1), "version \"2\""},
		{encodeIdentity(other), "does not match"},
	} {
		path := filepath.Join(t.TempDir(), keyFileName)
		must(0, os.WriteFile(path, c.data, 0o600))
		_, err := LoadIdentity(filepath.Dir(path))
		wantError(t, err, c.want, path)
		if !bytes.Equal(must(os.ReadFile(path)), c.data) {
			t.Errorf("%s: the file was changed", c.want)
		}
	}
}

func FuzzKeyFile(f *testing.F) {
	f.Add(must(os.ReadFile(goldenKeyFile)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if identity, err := decodeIdentity(data); err == nil && !bytes.Contains(data, []byte(identity.Fingerprint())) {
			t.Errorf("%q gave a key that it does not name", data)
		}
	})
}
