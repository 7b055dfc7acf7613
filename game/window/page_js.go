package window

import (
	"encoding/json"
	"errors"
	"strings"
	"syscall/js"

	"github.com/hindsight/hindsight/game/window/internal/config"
	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/browser"
)

// inPage is set where the client runs in a browser.
const inPage = true

// webPage is what the page's scripts were last told, and what they have yet to answer.
type webPage struct {
	rejoinKey string
	typing    bool
	touchMode touchMode
	// choice is nil unless the page is asking what to do about a lost server.
	choice <-chan []js.Value
}

func scripts() js.Value { return js.Global().Get("hindsight") }
func display() js.Value { return scripts().Get("display") }

func pageServer() string { return browser.Server() }

// pageRejoinKey returns the key of the player that this tab last had, even before a reload, or "".
func pageRejoinKey() string { return scripts().Get("rejoinKey").String() }

// awaitsClick reports whether the page is asking for a click, without which it cannot take the mouse.
func awaitsClick() bool { return display().Call("awaitsClick").Bool() }

// hasControls reports whether the player can aim: with the mouse, a gamepad or a finger.
func hasControls() bool { return display().Call("hasControls").Bool() }

func usesTouch() bool { return display().Call("usesTouch").Bool() }

// callback returns a function for the page to call once, and the channel that gets its arguments.
func callback() (js.Func, <-chan []js.Value) {
	answer := make(chan []js.Value, 1)
	var function js.Func
	function = js.FuncOf(func(_ js.Value, args []js.Value) any {
		function.Release()
		answer <- args
		return nil
	})
	return function, answer
}

// takeOverPage replaces the progress bar with the game, and gives the page's scripts the report.
func (a *app[I]) takeOverPage() {
	scripts().Call("uncover")
	scripts().Set("report", js.FuncOf(func(js.Value, []js.Value) any {
		text, _ := json.Marshal(a.host.Report()) // it has only numbers
		return js.Global().Get("JSON").Call("parse", string(text))
	}))
}

// askName waits for a first visitor to a server to give a name, or to decline.
func (a *app[I]) askName() {
	named := a.flags.name != "" || a.settings.Name != config.Default(nil).Name
	if named || a.flags.connect == "" || a.flags.autoplay || scripts().Call("hasAskedName").Bool() {
		return
	}

	complaint := ""
	for {
		function, answer := callback()
		scripts().Call("askName", complaint, function)
		name := (<-answer)[0].String()
		if name == "" || a.changed(a.option("player.name").Set(name)) == nil {
			a.saveSettings()
			return
		}
		complaint = "That name has a character that cannot be shown."
	}
}

// explainLostServer has the page say why the server is lost, and what the player can do about it.
func (a *app[I]) explainLostServer(err error) {
	cause := "unreachable"
	detail := err.Error()
	if closed, ok := errors.AsType[*transport.Closed](err); ok && closed.Reason != transport.ReasonTimeout {
		cause = closed.Reason.String()
		_, detail, _ = strings.Cut(closed.Error(), ": ") // the page has its own words for the reason
	}
	function, choice := callback()
	a.web.choice = choice
	scripts().Call("lose", cause, detail, function)
}

// followPage runs in each frame. It tells the page what has changed, and acts on the player's choice there.
func (a *app[I]) followPage() error {
	web := &a.web
	if c := a.host.Client; c != nil && a.host.Address() != "" {
		if key := c.RejoinKey(); key != "" && key != web.rejoinKey {
			web.rejoinKey = key
			scripts().Set("rejoinKey", key)
		}
	}
	if typing := a.takesText(); typing != web.typing {
		web.typing = typing
		display().Call("setTyping", typing)
	}
	if mode := a.touchMode(); mode != web.touchMode {
		web.touchMode = mode
		display().Call("setTouchMode", string(mode))
	}

	if len(web.choice) == 0 {
		return nil
	}
	choice := <-web.choice
	web.choice = nil
	if solo := choice[0].Bool(); solo {
		return a.startMatch(a.flags.match.Map)
	}
	a.flags.password = choice[1].String()
	a.menu.Close()
	a.host.Join(host.Target{Address: pageServer(), Password: a.flags.password, RejoinKey: pageRejoinKey()})
	return nil
}

func (a *app[I]) showTouchControls() {
	layout, _ := json.Marshal(a.touchLayout()) // it has only strings
	display().Call("setTouchActions", string(layout))
}
