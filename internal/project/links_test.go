package project

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock    = regexp.MustCompile("(?s)```.*?```")
	inlineCode   = regexp.MustCompile("`[^`]*`")
	markdownLink = regexp.MustCompile(`\]\(([^):]+)\)`) // a colon would make it a link to another site
	// pageInComment is how Go code names a section of the manual.
	pageInComment = regexp.MustCompile(`\b(docs/\w+\.md(?:#[\w-]+)?)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnAnchor = regexp.MustCompile(`[^\w -]`)
)

// hasAnchor follows GitHub's rule for turning a heading into an anchor.
func hasAnchor(page []byte, anchor string) bool {
	for _, title := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(string(page), ""), -1) {
		words := notInAnAnchor.ReplaceAllString(strings.ToLower(title[1]), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	project := os.DirFS(root)
	checked := 0
	follow := func(from, folder, link string) {
		checked++
		file, anchor, _ := strings.Cut(link, "#")
		target := from
		if file != "" {
			target = path.Join(folder, file)
		}
		if _, err := fs.Stat(project, target); err != nil {
			t.Errorf("%s links to %s: %v", from, link, err)
		} else if page, _ := fs.ReadFile(project, target); anchor != "" && !hasAnchor(page, anchor) {
			t.Errorf("%s links to %s, and there is no such heading", from, link)
		}
	}

	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if name == ".git" || name == "dist" {
			return fs.SkipDir
		}
		kind := path.Ext(name)
		if err != nil || kind != ".md" && kind != ".go" {
			return err
		}
		text, err := fs.ReadFile(project, name)
		if kind == ".go" {
			for _, link := range pageInComment.FindAllString(string(text), -1) {
				follow(name, ".", link)
			}
			return err
		}
		prose := inlineCode.ReplaceAllString(codeBlock.ReplaceAllString(string(text), ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			follow(name, path.Dir(name), link[1])
		}
		return err
	})
	if err != nil || checked < 100 {
		t.Errorf("%d links were checked: %v", checked, err)
	}
}
