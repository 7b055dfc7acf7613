// Command ebiten draws the tag game with Ebitengine. It shows how to host a client in a loop of your own, with none of
// the engine's drawing.
//
//	go run .
//	go run . -connect HOST:PORT#FINGERPRINT
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

func main() {
	join := flag.String("connect", "", "join a tag-server at `HOST:PORT#FINGERPRINT` (default: play against bots)")
	name := flag.String("name", "Player", "your name")
	flag.Parse()
	if err := play(*join, *name); err != nil {
		fmt.Fprintln(os.Stderr, "tag:", err)
		os.Exit(1)
	}
}

func play(join, name string) (err error) {
	rules := tag.New()
	h := &host{start: time.Now()}
	h.font, err = text.NewGoTextFaceSource(bytes.NewReader(goregular.TTF))
	if err != nil {
		return err
	}
	var conn transport.Conn
	if join == "" {
		h.network = memory.NewNetwork()
		h.server, err = game.NewServer(rules, h.network, game.ServerConfig{Bots: 5})
		if err != nil {
			return err
		}
		conn = h.network.Dial(transport.Link{})
	} else {
		address, fingerprint, _ := strings.Cut(join, "#")
		remote, err := quic.Dial(context.Background(), address, quic.DialConfig{Fingerprint: fingerprint})
		if err != nil {
			return err
		}
		defer func() {
			remote.Close(transport.ReasonLeft, "")
			<-remote.Done() // so that the server hears of it
		}()
		conn = remote
	}
	h.client, err = game.NewClient(rules, conn, game.ClientConfig{Name: name})
	if err != nil {
		return err
	}
	ebiten.SetWindowTitle("Tag")
	ebiten.SetWindowSize(1280, 720)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // one Update for each Draw: the client keeps its own ticks
	return ebiten.RunGame(h)
}

// host is an ebiten.Game. Its server and network are nil when the match is elsewhere.
type host struct {
	start   time.Time
	network *memory.Network
	server  *game.Server
	client  *game.Client[tag.Input]
	input   tag.Input
	font    *text.GoTextFaceSource
}

func (h *host) Update() error {
	if ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	now := time.Since(h.start)
	if h.server != nil {
		h.network.SetTime(now)
		h.server.Advance(now)
	}
	h.input.Move.X = held(ebiten.KeyD, ebiten.KeyArrowRight) - held(ebiten.KeyA, ebiten.KeyArrowLeft)
	h.input.Move.Y = held(ebiten.KeyW, ebiten.KeyArrowUp) - held(ebiten.KeyS, ebiten.KeyArrowDown)
	h.client.Advance(now, h.input)
	return h.client.Err()
}

func (h *host) Draw(screen *ebiten.Image) {
	h.drawMatch(screen)
	h.client.Present(h.input) // touches are judged in the picture that was last presented
}

// Layout shows 720 units of the field from top to bottom, whatever the window's size.
func (h *host) Layout(width, height int) (int, int) { return max(720*width/max(height, 1), 1), 720 }

func held(key, other ebiten.Key) float64 {
	if ebiten.IsKeyPressed(key) || ebiten.IsKeyPressed(other) {
		return 1
	}
	return 0
}
