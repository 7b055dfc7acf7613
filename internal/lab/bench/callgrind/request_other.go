//go:build !amd64

package callgrind

func request(*[6]uintptr) {}
