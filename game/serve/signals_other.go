//go:build !unix

package serve

// watchSignals has none to watch here: the console drains and reloads.
func (h *host) watchSignals() (stop func()) { return func() {} }
