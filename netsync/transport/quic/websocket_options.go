//go:build !js

package quic

import (
	"context"

	"github.com/coder/websocket"
)

func acceptOptions(onPong func(context.Context, []byte)) *websocket.AcceptOptions {
	return &websocket.AcceptOptions{OnPongReceived: onPong}
}
