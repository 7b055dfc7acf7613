// Command ebiten draws the tag game with Ebitengine. It shows how to host a client in a loop of your own, with none of
// the engine's drawing. The loop is in host.go.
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

const (
	bots                                  = 5
	windowWidthPixels, windowHeightPixels = 1280, 720
)

func main() {
	join := flag.String("connect", "", "join a tag-server at `HOST:PORT#FINGERPRINT` (default: play against bots)")
	name := flag.String("name", "Player", "your name")
	flag.Parse()

	var err error
	if *join == "" {
		err = playAgainstBots(*name)
	} else {
		err = playOnServer(*join, *name)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tag:", err)
		os.Exit(1)
	}
}

// playAgainstBots runs a server in this process, and reaches it over a network in memory.
func playAgainstBots(name string) error {
	network := memory.NewNetwork()
	server, err := game.NewServer(tag.New(), network, game.ServerConfig{Bots: bots})
	if err != nil {
		return err
	}
	return play(network.Dial(transport.Link{}), name, &localServer{server: server, network: network})
}

func playOnServer(join, name string) error {
	address, fingerprint, _ := strings.Cut(join, "#")
	conn, err := quic.Dial(context.Background(), address, quic.DialConfig{Fingerprint: fingerprint})
	if err != nil {
		return err
	}
	defer func() {
		conn.Close(transport.ReasonLeft, "")
		<-conn.Done() // so that the server hears of it
	}()
	return play(conn, name, nil)
}

// play opens the window, and returns when it closes.
func play(conn transport.Conn, name string, local *localServer) error {
	font, err := text.NewGoTextFaceSource(bytes.NewReader(goregular.TTF))
	if err != nil {
		return err
	}
	client, err := game.NewClient(tag.New(), conn, game.ClientConfig{Name: name})
	if err != nil {
		return err
	}

	ebiten.SetWindowTitle("Tag")
	ebiten.SetWindowSize(windowWidthPixels, windowHeightPixels)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // one Update for each Draw: the client keeps its own ticks
	return ebiten.RunGame(&host{start: time.Now(), local: local, client: client, font: font})
}
