package arena

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

var (
	held    = netsync.Hold(true)
	badLink = transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Loss: 0.05}, 7)
)

func setting(t testing.TB, g *game.Game[Input], name string) game.Setting {
	t.Helper()
	i := slices.IndexFunc(g.Settings, func(s game.Setting) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("there is no setting %q", name)
	}
	return g.Settings[i]
}

// set applies settings written as NAME=VALUE.
func set(t testing.TB, g *game.Game[Input], settings ...string) {
	t.Helper()
	for _, line := range settings {
		name, value, _ := strings.Cut(line, "=")
		if err := setting(t, g, name).Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
}

func start(t testing.TB, g *game.Game[Input], config game.ServerConfig, settings ...string) *gametest.Match[Input] {
	t.Helper()
	set(t, g, settings...)
	return gametest.New(t, g, config)
}

func brush(texture string, x0, y0, z0, x1, y1, z1 int) string {
	face := func(p ...any) string {
		return fmt.Sprintf("( %d %d %d ) ( %d %d %d ) ( %d %d %d ) "+texture+" 0 0 0 1 1\n", p...)
	}
	return "{\n" +
		face(x0, 0, 0, x0, 1, 0, x0, 0, 1) + face(x1, 0, 0, x1, 0, 1, x1, 1, 0) +
		face(0, y0, 0, 0, y0, 1, 1, y0, 0) + face(0, y1, 0, 1, y1, 0, 0, y1, 1) +
		face(0, 0, z0, 1, 0, z0, 0, 1, z0) + face(0, 0, z1, 0, 1, z1, 1, 0, z1) + "}\n"
}

func block(x0, y0, z0, x1, y1, z1 int) string { return brush("wall", x0, y0, z0, x1, y1, z1) }

// entity takes brushes, and keys written as KEY=VALUE.
func entity(class string, parts ...string) string {
	text := fmt.Sprintf("{\n\"classname\" %q\n", class)
	for _, part := range parts {
		if key, value, isKey := strings.Cut(part, "="); isKey {
			part = fmt.Sprintf("%q %q\n", key, value)
		}
		text += part
	}
	return text + "}\n"
}

// onMap returns the game with one map, which has a spawn at the origin that faces +X.
func onMap(parts ...string) *game.Game[Input] {
	g := New()
	text := strings.Join(parts, "") + entity("info_player_deathmatch", "origin=0 0 25")
	g.Maps = fstest.MapFS{"test.map": {Data: []byte(text)}}
	g.DefaultMap = "test"
	return g
}

// yard is a floor at height 0 with a wall across it at X 1000, and any other entities.
func yard(entities ...string) *game.Game[Input] {
	return onMap(entity("worldspawn", block(-512, -512, -16, 1024, 512, 0), block(1000, -512, 0, 1024, 512, 1024)), strings.Join(entities, ""))
}

// player is a client, what it holds, and the events that it has been shown.
type player struct {
	*gametest.Client[Input]
	server *game.Server
	input  Input
	// each is called for every frame.
	each []func()
}

func enter(m *gametest.Match[Input], link transport.Link) *player {
	return enterAs(m, gametest.JoinConfig{Link: link, FrameRate: 60})
}

func enterAs(m *gametest.Match[Input], config gametest.JoinConfig) *player {
	p := &player{Client: m.Join(config), server: m.Server}
	p.Script(func() Input {
		for _, f := range p.each {
			f()
		}
		return p.input
	})
	return p
}

// collect gathers the events of a type from now on.
func collect[T any](p *player) *[]game.Event[T] {
	var events []game.Event[T]
	p.each = append(p.each, func() { events = slices.AppendSeq(events, game.Events[T](p)) })
	return &events
}

// own returns the server's copy of a component of a player's body.
func own[T any](p *player) *T { return game.Get[T](p.server, p.OnServer(p.Self())) }

// score leaves out the tally, which lags.
func (p *player) score() Score {
	score := *game.Get[Score](p.server, p.OnServer(p.Player().Entity))
	score.Damage = 0
	score.AccuracyPercent = 0
	return score
}

func (p *player) origin() physics.Vec3 { return own[components.Transform](p).Origin }

// stand puts a body on the floor with 100 health.
func (p *player) stand(x, y float64) {
	transform := own[components.Transform](p)
	transform.Teleport(physics.Vec3{X: x, Y: y, Z: 24.125})
	transform.Velocity = physics.Vec3{}
	own[Vitals](p).Health = fullPoints
}

func (p *player) aimAt(x, y, z float64) {
	p.input.Aim = physics.AnglesOf(physics.Vec3{X: x, Y: y, Z: z}.Sub(p.Eye(p.Self())))
}

// lineUp stands players along the X axis with a weapon in hand.
func lineUp(m *gametest.Match[Input], weapon Weapon, xs ...float64) (players []*player) {
	for _, x := range xs {
		p := enter(m, transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond}, 1))
		p.stand(x, 0)
		p.input.Weapon = weapon
		players = append(players, p)
	}
	m.Run(time.Second)
	return players
}

// click fires once, and waits for what comes of it.
func click(m *gametest.Match[Input], wait time.Duration, players ...*player) {
	for _, p := range players {
		p.input.Fire = held
	}
	m.Run(20 * time.Millisecond)
	for _, p := range players {
		p.input.Fire = 0
	}
	m.Run(wait)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// only returns the one event of a list.
func only[T any](t testing.TB, events *[]game.Event[T]) game.Event[T] {
	t.Helper()
	if len(*events) != 1 {
		t.Fatalf("got %d events, want one: %+v", len(*events), *events)
	}
	return (*events)[0]
}
