//go:build !js

package config

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

// playerCanEdit is true, so a mistake in the file is reported for the player to mend.
const playerCanEdit = true

func load(path string) ([]byte, error) { return files.Read(path, MaxFileBytes) }

func keep(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into someone's dotfiles stays a link
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
