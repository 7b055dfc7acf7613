//go:build !js

package window

const inPage = false

func (a *app[I]) takeOverPage() {}
func failPage(err error) error  { return err }
func pageServer() string        { return "" }

func awaitsClick() bool { return false }
