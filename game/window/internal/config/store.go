package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// MaxFileBytes bounds the file.
const MaxFileBytes = 1 << 20

// Store is the settings in use and their file.
type Store struct {
	Config
	// Path is "" where there is nowhere to save.
	Path string

	defaults    []Binding
	preferences []Preference
	saved       Config
}

// Open reads the file, if there is one.
func Open(path string, bindings []Binding, preferences ...Preference) (*Store, error) {
	s := &Store{Path: path, defaults: bindings, preferences: preferences}
	var err error
	s.Config, err = s.read()
	s.Settle()
	return s, err
}

func (s *Store) read() (Config, error) {
	c := Default(s.defaults, s.preferences...)
	data, err := load(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return c, err
	}
	if !playerCanEdit {
		c.salvage(data)
		return c, nil
	}
	if err := c.Decode(data); err != nil {
		return c, fmt.Errorf("%s: %w", s.Path, err)
	}
	return c, nil
}

// ResetKeys gives every action its default keys.
func (s *Store) ResetKeys() { s.Bindings = slices.Clone(s.defaults) }

// Settle keeps the changes so far, such as those of flags, out of the file.
func (s *Store) Settle() {
	s.saved = s.Config
	s.saved.Bindings = slices.Clone(s.Bindings)
	s.saved.Preferences = slices.Clone(s.Preferences)
}

// Save writes what has changed, whole or not at all. It reads the file again first, so edits made meanwhile are
// kept, and a file that has been broken is left alone.
func (s *Store) Save() error {
	if bytes.Equal(s.Encode(), s.saved.Encode()) {
		return nil
	}
	if err := s.write(); err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	s.Settle()
	return nil
}

func (s *Store) write() error {
	if s.Path == "" {
		return errors.New("this system has no folder for them: name a file with --config")
	}
	onDisk, err := s.read()
	if err != nil {
		return err
	}

	now, before := s.Options(), s.saved.Options()
	for i, option := range onDisk.Options() {
		if now[i].Get() != before[i].Get() {
			err = errors.Join(err, option.Set(now[i].Get()))
		}
	}
	for i, binding := range s.Bindings {
		if !slices.Equal(binding.Keys, s.saved.Bindings[i].Keys) {
			err = errors.Join(err, onDisk.Bind(binding.Action, binding.Keys...))
		}
	}
	if err != nil {
		return err
	}
	return keep(s.Path, onDisk.Encode())
}
