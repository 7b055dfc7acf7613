package serve

import (
	"path/filepath"
	"testing"

	"github.com/hindsight/hindsight/internal/host/cli"
)

func TestASecondServerOnOneStateFolderIsRefused(t *testing.T) {
	first := serve(t)
	status, _, stderr := command(t, "", "--listen=127.0.0.1:0", "--duration=1ms", "--state-dir", first.settings.StateDir)
	mustContain(t, stderr, "another server is using the state folder")
	if status != cli.Failed {
		t.Errorf("status %d", status)
	}
}

func TestCheckRefusesADemoThatCannotBeMade(t *testing.T) {
	dir := shortDir(t)
	for _, path := range []string{filepath.Join(dir, "nope", "x.demo"), dir} {
		status, _, stderr := command(t, "", "--check", "--state-dir", dir, "--record", path)
		mustContain(t, stderr, "cannot record")
		if status == cli.Done {
			t.Errorf("%s passed", path)
		}
	}
}
