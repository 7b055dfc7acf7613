package project

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// tutorialFile matches a file's name on a line of its own, and the block that follows it.
var tutorialFile = regexp.MustCompile("(?ms)^`([\\w/-]+\\.go)`\n\n```go\n(.*?)^```$")

// extractTutorial writes the tutorial's files into a folder.
func extractTutorial(t *testing.T, dir string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(root, "docs/tutorial.md"))
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(page), "\r\n", "\n")
	files := tutorialFile.FindAllStringSubmatch(text, -1)
	if blocks := strings.Count(text, "```go"); len(files) != blocks {
		t.Fatalf("only %d of the tutorial's %d Go blocks follow a file's name", len(files), blocks)
	}
	for _, file := range files {
		path := filepath.Join(dir, file[1])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[2]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheTutorialWorksInAModuleOfItsOwn(t *testing.T) {
	dir := t.TempDir()
	extractTutorial(t, dir)
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	// The engine's requirements and sums stand in for `go mod tidy`, which would use the network.
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run := func(command string, env ...string) string {
		t.Helper()
		return goTool(t, append(env, "GOWORK=off"), append([]string{"-C", dir}, strings.Fields(command)...)...)
	}
	engine := strings.TrimSuffix(module, "/")
	goTool(t, nil, "-C", dir, "mod", "edit", "-module=example.com/zap", "-require="+engine+"@v0.0.0", "-replace="+engine+"="+checkout)

	run("vet ./...")
	if out := run("test -v ."); strings.Count(out, "--- PASS") < 3 {
		t.Errorf("the tutorial's tests did not run:\n%s", out)
	}
	run("build -ldflags=-w -o . ./cmd/...")

	drawing := regexp.MustCompile(`go-gl|ebitengine|hindsight/render`)
	if found := drawing.FindString(run("list -deps ./cmd/zap-server", "CGO_ENABLED=0")); found != "" {
		t.Errorf("the server links %s", found)
	}
	if !drawing.MatchString(run("list -deps ./cmd/zap")) {
		t.Errorf("%s does not even match the window's libraries", drawing)
	}
}
