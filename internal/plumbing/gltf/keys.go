package gltf

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Keys are the "extras" of a node, a scene or a material, which Blender calls custom properties. Names are in lower
// case. A boolean is "1" or "0", and a list is its items with spaces between.
type Keys map[string]string

// UnmarshalJSON takes anything, as extras are whatever an exporter likes. What is no object has no keys.
func (k *Keys) UnmarshalJSON(data []byte) error {
	var values map[string]json.RawMessage
	if json.Unmarshal(data, &values) != nil {
		return nil //nolint:nilerr // see above
	}
	*k = Keys{}
	for _, name := range slices.Sorted(maps.Keys(values)) { // so that names that differ only in case give one result
		items := []json.RawMessage{values[name]}
		if values[name][0] == '[' {
			items = nil
			_ = json.Unmarshal(values[name], &items) // it has been parsed once already
		}
		words := make([]string, len(items))
		for i, item := range items {
			words[i] = wordOf(item)
		}
		(*k)[strings.ToLower(strings.TrimSpace(name))] = strings.Join(words, " ")
	}
	return nil
}

func wordOf(value json.RawMessage) (word string) {
	switch string(value) {
	case "true":
		return "1"
	case "false":
		return "0"
	}
	if json.Unmarshal(value, &word) != nil {
		return string(value)
	}
	return word
}
