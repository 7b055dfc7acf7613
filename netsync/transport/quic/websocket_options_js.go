package quic

import (
	"context"

	"github.com/coder/websocket"
)

// A browser accepts no sockets. This lets a program that holds a server still build for one.
func acceptOptions(func(context.Context, []byte)) *websocket.AcceptOptions { return nil }
