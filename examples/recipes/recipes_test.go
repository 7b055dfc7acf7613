package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

func TestTheManualShowsEachFileAsItIs(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob("*.go")
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return name == "recipes_test.go" }) {
		source, err := os.ReadFile(name)
		if err != nil || !strings.Contains(string(page), "`"+name+"`\n\n```go\n"+string(source)+"```\n") {
			t.Errorf("docs/recipes.md does not show %s as it is (%v)", name, err)
		}
	}
}

func start(t *testing.T, g *game.Game[Input]) (*gametest.Match[Input], *gametest.Client[Input]) {
	m := gametest.New(t, g, game.ServerConfig{})
	c := m.Join(laggy)
	m.Run(time.Second)
	return m, c
}

func TestACarIsDrivenAndLeft(t *testing.T) {
	g := newGame()
	park := addCars(g)
	m, c := start(t, g)
	car, err := park(m.Server, physics.Vec3{X: 3 * metre, Y: c.Eye(c.Self()).Y})
	if err != nil {
		t.Fatal(err)
	}
	use := Input{Use: netsync.Hold(true)}
	press(m, c, use)
	c.Hold(Input{Move: physics.Vec2{Y: 1}})
	m.Run(3 * time.Second)
	press(m, c, use)
	pose, _ := m.Server.Pose(car)
	if _, driven := m.Server.Controller(car); driven || pose.Origin.X < 25*metre || c.Eye(c.Self()).X < 25*metre {
		t.Errorf("the car is at %v, and driven: %v", pose.Origin, driven)
	}
}

func TestAChaserCrossesTheHillsAndIsShotInThirdPerson(t *testing.T) {
	g := newGame()
	if err := addHills(g); err != nil {
		t.Fatal(err)
	}
	addChasers(g)
	addRifle(g, towardsCrosshair)
	m, c := start(t, g)
	npc := spawnChaser(m.Server, physics.Vec3{X: 60 * metre, Y: 30 * metre})
	eye := c.Eye(c.Self())
	origin := func() physics.Vec3 { return game.Get[components.Transform](m.Server, npc).Origin }
	m.RunUntil(15*time.Second, func() bool { return origin().Dist(eye) < 4*metre })
	game.Remove[Chaser](m.Server, npc)
	m.Run(time.Second)

	var aim physics.Angles
	for range 5 {
		aim = physics.AnglesOf(origin().Sub(c.BoomCamera(eye, aim, shoulder)))
	}
	press(m, c, Input{Aim: aim, Fire: netsync.Hold(true)})
	if points := game.Get[Health](m.Server, npc).Points; points != 25 {
		t.Errorf("the chaser has %d points", points)
	}
}

func TestAParryCountsByWhatTheDefenderSaw(t *testing.T) {
	for lateTicks, want := range map[int64]int32{-2: 100, 2: 60} {
		g := newGame()
		addParry(g)
		m, c := start(t, g)
		strike(m.Server, c.OnServer(c.Self()))
		pressAt := netsync.AtTick(game.Get[Blow](m.Server, c.OnServer(c.Self())).LandsTick + lateTicks)
		c.Script(func() Input { return Input{Parry: netsync.Hold(c.ViewTime() >= pressAt)} })
		m.Run(2 * time.Second)
		if points := game.Get[Health](c, c.Self()).Points; points != want {
			t.Errorf("a parry %d ticks late leaves %d points", lateTicks, points)
		}
	}
}

func TestADroneIsHitWhereAndAsItWasSeen(t *testing.T) {
	for shielded, want := range map[bool]int32{true: 100, false: 90} {
		g := newGame()
		addDrones(g)
		m, c := start(t, g)
		drone := spawnDrone(m.Server)
		m.Run(time.Second)
		seen, _ := c.Entity(m.Server.ID(drone))

		// It fires in the last moment of a shield's state, which is long over when the shot reaches the server.
		fired := false
		c.Script(func() Input {
			pose, _ := c.Pose(seen)
			state, _ := game.Seen[Drone](c, seen)
			fired = fired || state.Shielded == shielded && c.ViewTime().Tick()%60 == 57
			return Input{Aim: physics.AnglesOf(pose.Origin.Sub(c.Eye(c.Self()))), Fire: netsync.Hold(fired)}
		})
		m.Run(3 * time.Second)
		if points := game.Get[Health](m.Server, drone).Points; !fired || points != want {
			t.Errorf("seen with its shield %v, it has %d points", shielded, points)
		}
	}
}
