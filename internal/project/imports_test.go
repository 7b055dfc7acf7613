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

// Each layer lists its folders and those below it that it may import. The first that holds a package rules it.
var layers = []struct{ folders, mayImport []string }{
	{folders: []string{"physics"}},
	{folders: []string{"ecs", "internal/schedule"}},
	{[]string{"netsync", "internal/netsync"}, []string{"internal/alarm"}},
	{folders: []string{"internal/alarm"}},
	{folders: []string{"internal/version"}},
	{[]string{"components", "internal/history", "internal/spatial"}, []string{"physics", "netsync"}},
	{[]string{"render"}, []string{"components", "physics"}},
	{[]string{"systems", "internal/sim"}, []string{"components", "ecs", "physics", "netsync", "internal/netsync", "internal/history", "internal/spatial", "internal/version"}},
	{[]string{"game/arena", "examples"}, []string{"components", "ecs", "physics", "netsync", "systems", "game", "render"}},
}

func TestImportDirections(t *testing.T) {
	checked := 0
	for line := range strings.Lines(goTool(t, nil, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			imported, ours := strings.CutPrefix(path, module)
			if !ours {
				continue
			}
			checked++
			allowed := !under(imported, "game/arena", "examples") || under(importer, "cmd", "internal/lab/bench")
			if under(imported, "render") {
				allowed = under(importer, "game/window", "cmd/arena")
			}
			if importer == "game" {
				allowed = allowed && !under(imported, "game")
			}
			if i := slices.IndexFunc(layers, func(l struct{ folders, mayImport []string }) bool { return under(importer, l.folders...) }); i >= 0 {
				allowed = under(imported, layers[i].folders...) || under(imported, layers[i].mayImport...)
			}
			if !allowed {
				t.Errorf("%s may not import %s", importer, imported)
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
		// A server's health check is not a player's health, and a map reader must know the class names in map files.
		source = bytes.ReplaceAll(source, []byte(`family == "weapon"`), nil)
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
