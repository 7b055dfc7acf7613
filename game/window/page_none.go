//go:build !js

package window

const inPage = false

type webPage struct{} //nolint:unused // only a page has anything to put in it

func (a *app[I]) takeOverPage()           {}
func (a *app[I]) askName()                {}
func (a *app[I]) followPage() error       { return nil }
func (a *app[I]) showTouchControls()      {}
func (a *app[I]) explainLostServer(error) {}

func pageServer() string    { return "" }
func pageRejoinKey() string { return "" }
func awaitsClick() bool     { return false }
func hasControls() bool     { return true }
func usesTouch() bool       { return false }
