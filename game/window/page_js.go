package window

import (
	"encoding/json"
	"errors"
	"strings"
	"syscall/js"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/browser"
)

// inPage is set where the client runs in a browser.
const inPage = true

func pageServer() string { return browser.Server() }

// awaitsClick reports whether the page is asking for a click, without which it cannot take the mouse.
func awaitsClick() bool {
	return js.Global().Get("hindsight").Get("display").Call("awaitsClick").Bool()
}

// takeOverPage replaces the progress bar with the game, and gives the page's scripts the report.
func (a *app[I]) takeOverPage() {
	page := js.Global().Get("hindsight")
	page.Call("uncover")
	page.Set("report", js.FuncOf(func(js.Value, []js.Value) any {
		text, _ := json.Marshal(a.host.Report()) // it has only numbers
		return js.Global().Get("JSON").Call("parse", string(text))
	}))
}

// failPage has the page say why the server is lost, and what the player can do about it.
func failPage(err error) error {
	cause := "unreachable"
	detail := err.Error()
	if closed, ok := errors.AsType[*transport.Closed](err); ok && closed.Reason != transport.ReasonTimeout {
		cause = closed.Reason.String()
		_, detail, _ = strings.Cut(closed.Error(), ": ") // the page has its own words for the reason
	}
	js.Global().Get("hindsight").Call("fail", cause, detail)
	return err
}
