// Package prefetch asks the CPU for memory before it is read. A tick spends most of its time waiting for one cache
// line after another, and lines that are asked for together arrive together. Nothing but speed depends on it.
package prefetch

import "unsafe"

// Value asks for what a pointer, which may be nil, points to.
func Value[T any](p *T) {
	if p != nil {
		lines(unsafe.Pointer(p), unsafe.Sizeof(*p))
	}
}

// Slice asks for a slice's elements.
func Slice[T any](s []T) {
	if len(s) > 0 {
		lines(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}
