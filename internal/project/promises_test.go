package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryReleasedFlagStillParses(t *testing.T) {
	list, err := os.ReadFile("testdata/flags.txt")
	if err != nil {
		t.Fatal(err)
	}
	flags := map[string][]string{} // by command
	for line := range strings.Lines(string(list)) {
		if command, flag, found := strings.Cut(strings.TrimSpace(line), " --"); found && line[0] != '#' {
			flags[command] = append(flags[command], "--"+flag)
		}
	}
	bin := t.TempDir()
	goTool(t, nil, "build", "-ldflags=-w", "-o", bin, "./cmd/...")
	// --help stops a command once its flags have parsed.
	help := func(command string, flags ...string) (string, error) {
		words := append(append(strings.Fields(command), flags...), "--help")
		out, err := exec.Command(filepath.Join(bin, words[0]), words[1:]...).CombinedOutput()
		return string(out), err
	}
	for command, released := range flags {
		if out, err := help(command, released...); err != nil || !strings.Contains(out, "Usage:\n  "+command+" ") || !strings.Contains(out, "Examples:") {
			t.Errorf("%s does not take its flags, or its help has no examples: %v\n%s", command, err, out)
		}
		if _, err := help(command, "--never-released"); err == nil {
			t.Errorf("%s takes any flag, so this test proves nothing", command)
		}
	}
	if len(flags) < 10 {
		t.Errorf("only %d commands are listed", len(flags))
	}
}
