package main

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport/memory"
	"github.com/hindsight/hindsight/physics"
)

// viewUnits is how much of the field shows, from the top of the window to the bottom.
const viewUnits = 720

// host is an ebiten.Game. Any loop must do as it does in each frame: Advance the client, draw, and then Present.
type host struct {
	start  time.Time
	local  *localServer // nil when the match is elsewhere
	client *game.Client[tag.Input]
	input  tag.Input
	font   *text.GoTextFaceSource
}

// localServer is a match in this process.
type localServer struct {
	server  *game.Server
	network *memory.Network
}

func (h *host) Update() error {
	if ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}

	// The engine reads no clock of its own here: the loop tells each part the time.
	now := time.Since(h.start)
	if h.local != nil {
		h.local.network.SetTime(now)
		h.local.server.Advance(now)
	}

	h.input = readInput()
	h.client.Advance(now, h.input)
	return h.client.Err()
}

func (h *host) Draw(screen *ebiten.Image) {
	h.drawMatch(screen)
	h.client.Present(h.input) // touches are judged in the picture that was last presented
}

// Layout makes one pixel of the screen one unit of the field, whatever the window's size.
func (h *host) Layout(windowWidth, windowHeight int) (width, height int) {
	width = viewUnits * windowWidth / max(windowHeight, 1)
	return max(width, 1), viewUnits
}

func readInput() tag.Input {
	right := held(ebiten.KeyD, ebiten.KeyArrowRight) - held(ebiten.KeyA, ebiten.KeyArrowLeft)
	up := held(ebiten.KeyW, ebiten.KeyArrowUp) - held(ebiten.KeyS, ebiten.KeyArrowDown)
	return tag.Input{Move: physics.Vec2{X: right, Y: up}}
}

// held returns 1 if either key is down, and otherwise 0.
func held(key, other ebiten.Key) float64 {
	if ebiten.IsKeyPressed(key) || ebiten.IsKeyPressed(other) {
		return 1
	}
	return 0
}
