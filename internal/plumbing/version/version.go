// Package version says which build of the engine is running.
package version

import (
	"runtime/debug"
	"sync"
)

const module = "github.com/hindsight/hindsight"

// stamped is set by the linker in release archives.
var stamped string

// String returns the engine's version, or "devel" for a build that carries none.
var String = sync.OnceValue(func() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
})
