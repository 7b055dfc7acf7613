package callgrind

// request hands Valgrind a request's number and its arguments.
//
//go:noescape
func request(words *[6]uintptr)
