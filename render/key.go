package render

import (
	"fmt"
	"strings"
)

// Key is anything that can be bound: a key, a mouse button or a direction of
// the wheel. Keys are named by their place on a US keyboard, so "w" is the same
// physical key on every layout.
type Key uint8

// Keys returns every key but KeyNone, for menus and completion.
func Keys() []Key {
	all := make([]Key, 0, keyCount)
	for k := KeyNone + 1; k < keyCount; k++ {
		all = append(all, k)
	}
	return all
}

// ParseKey returns the key whose String is name, in any letter case.
func ParseKey(name string) (Key, error) {
	for k, known := range keyNames {
		if strings.EqualFold(known, name) {
			return Key(k), nil
		}
	}
	return KeyNone, fmt.Errorf("unknown key %q: names look like w, space, ctrl, f1, mouse1 and wheelup", name)
}

// String returns the key's name, which never changes between versions.
func (k Key) String() string {
	if k >= keyCount {
		k = KeyNone
	}
	return keyNames[k]
}
