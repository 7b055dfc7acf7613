package project

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/hindsight/hindsight/"
	root   = "../.."
)

// goTool runs the go command at the root of the project.
func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	command := exec.Command("go", args...)
	command.Dir, command.Env = root, append(os.Environ(), env...)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") })
}

// layers lists every package, from the bottom up, as docs/architecture.md does. An entry covers the folders in it
// that have none of their own. A package imports only those of its own entry, and of the rows before its own.
var layers = [][]string{
	{"internal/plumbing/digest", "internal/plumbing/files", "internal/plumbing/letters", "internal/plumbing/prefetch", "internal/plumbing/stopwatch", "internal/plumbing/tomltext"},
	{"physics", "internal/plumbing/workers", "internal/plumbing/alarm", "internal/wire/pace", "internal/plumbing/version", "internal/plumbing/schedule", "internal/plumbing/xvfb", "internal/host/page"},
	{"internal/wire/gamepacket", "internal/plumbing/gltf"},
	{"physics/maps"},
	{"ecs", "netsync", "internal/sim/history", "internal/sim/spatial"},
	{"components", "internal/wire"},
	{"internal/sim/nav", "internal/lab/outdoors"},
	{"internal/sim/level"},
	{"model"},
	{"render", "internal/sim/world", "internal/sim/sight"},
	{"internal/sim/space"},
	{"internal/sim/walk", "internal/sim/wayfind", "internal/sim/rewind"},
	{"internal/sim/missile"},
	{"internal/sim/predict"},
	{"internal/sim/prop"},
	{"internal/sim/proppredict"},
	{"internal/sim/core"},
	{"internal/server", "internal/client"},
	{"internal/engine", "internal/lab/bare"},
	{"systems"},
	{"game"},
	{"internal/host/match", "internal/host/demo", "internal/host/cli"},
	{"internal/lab/rig", "internal/lab/picture", "internal/lab/pixels", "internal/lab/randomgame"},
	{"internal/lab/accuracy", "internal/lab/duel", "internal/lab/soak"},
	{"game/gametest", "game/window", "game/serve", "game/lab"},
	{"game/arena"},
	{"examples"},
	{"cmd", "internal/lab/bench", "internal/project"},
}

// layerOf returns the row and the entry that rule a package, or -1. "game" covers no folder in it.
func layerOf(path string) (row int, entry string) {
	row = -1
	for i, entries := range layers {
		for _, e := range entries {
			if under(path, e) && len(e) > len(entry) && (e != "game" || path == e) {
				row = i
				entry = e
			}
		}
	}
	return row, entry
}

func mayImport(importer, imported string) bool {
	row, entry := layerOf(importer)
	below, other := layerOf(imported)
	switch {
	case entry == other:
		return true
	case under(importer, "game/arena", "examples") && under(imported, "internal"): // games use the public API alone
		return false
	case under(imported, "render"):
		return under(importer, "game/window", "game/arena", "examples", "cmd/arena")
	}
	return below < row
}

func TestImportDirections(t *testing.T) {
	checked := 0
	for line := range strings.Lines(goTool(t, nil, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		if row, _ := layerOf(importer); row < 0 {
			t.Errorf("%s is in no layer: add it here and to docs/architecture.md", importer)
			continue
		}
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, module); ours {
				checked++
				if !mayImport(importer, imported) {
					t.Errorf("%s may not import %s", importer, imported)
				}
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d imports were checked", checked)
	}
}

func TestPackagesLinkOnlyWhatTheyNeed(t *testing.T) {
	const drawing = `go-gl|ebitengine`
	for pkg, unwanted := range map[string]string{
		"./game": drawing + `|cobra|prometheus|quic-go|gonum|^net/http`, "./game/arena": drawing + `|cobra|prometheus`,
		"./game/serve": drawing, "./game/lab": drawing, "./game/gametest": drawing,
	} {
		if found := regexp.MustCompile(`(?m)` + unwanted).FindString(goTool(t, nil, "list", "-deps", pkg)); found != "" {
			t.Errorf("%s links %s", pkg, found)
		}
	}
}

func TestTheEngineKnowsNoGameRules(t *testing.T) {
	rules := regexp.MustCompile(`(?i)weapon|\bhealth\b|\bscore`)
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, path)
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || under(filepath.ToSlash(name), "game/arena", "examples", "cmd", "internal/lab/bench") {
			return err
		}
		source, err := os.ReadFile(path)
		// A server's health check is not a player's health, and a map reader must know the names in map files.
		source = bytes.ReplaceAll(source, []byte(`family == "weapon"`), nil)
		source = bytes.ReplaceAll(source, []byte(`b.number(e, "health", 0)`), nil)
		for _, word := range rules.FindAllString(string(source), -1) {
			if !under(filepath.ToSlash(name), "game/serve") || !strings.EqualFold(word, "health") {
				t.Errorf("%s mentions %q", name, word)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
