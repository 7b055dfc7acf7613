package config

import (
	"errors"
	"io/fs"
	"syscall/js"
)

// In a browser the file is an item of the site's localStorage, named by its path.

// playerCanEdit is false, so a mistake in the file must not stop the game.
const playerCanEdit = false

func load(path string) ([]byte, error) {
	if item := js.Global().Get("hindsight").Call("load", path); item.Type() == js.TypeString {
		return []byte(item.String()), nil
	}
	return nil, fs.ErrNotExist
}

func keep(path string, data []byte) error {
	if !js.Global().Get("hindsight").Call("keep", path, string(data)).Bool() {
		return errors.New("the browser lets this site store nothing")
	}
	return nil
}
