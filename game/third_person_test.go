package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

type shoulderInput struct {
	Aim   physics.Angles `net:"aim"`
	Right float64        `net:"range=-1:1,step=1"`
	Fire  netsync.Button
}

var shoulder = game.Boom{Back: 320, Right: 30, Up: 20}

// shoulderGame is a yard with a wall 2 m high, 1 m in front of the player. Each shot is reported with its side.
func shoulderGame(t *testing.T, report func(onServer bool, target xyz, hit game.Hit)) *game.Game[shoulderInput] {
	var s gltftest.Scene
	s.Block(xyz{X: -50, Y: -50, Z: -1}, xyz{X: 50, Y: 50}, "")
	s.Block(xyz{X: -12, Y: 20}, xyz{X: 12, Y: 20.2, Z: 9}, "")
	s.Block(xyz{X: 1, Y: -40}, xyz{X: 1.2, Y: -20, Z: 3.5}, "")
	g := game.New[shoulderInput]("shoulder")
	g.Level = sceneLevel(t, &s)
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.SpawnWalker(xyz{Z: 25})) }
	g.Command.Add("Play", func(c *game.Command[shoulderInput]) {
		if c.Input.Fire.Down() {
			c.Rewind(func() {
				target := c.Crosshair(c.Eye(), c.Input.Aim, shoulder, 8000)
				hit, _ := c.Cast(game.Cast{Ray: physics.RayThrough(c.Eye(), target, 8000)})
				_, onServer := c.Server()
				report(onServer, target, hit)
			})
		}
		c.Walk(physics.MoveInput{Right: c.Input.Right, Aim: c.Input.Aim})
	})
	return g
}

func TestABoomKeepsOutOfWalls(t *testing.T) {
	m := gametest.New(t, shoulderGame(t, nil), game.ServerConfig{})
	random := physics.NewRand(1, 0)
	shortened := 0
	for range 2000 {
		eye := xyz{X: random.Range(-400, 400), Y: random.Range(600, 799), Z: random.Range(2, 60)}
		camera := m.Server.BoomCamera(eye, physics.Angles{Pitch: random.Range(-89, 89), Yaw: random.Range(0, 360)}, shoulder)
		if m.Server.Trace(physics.Sweep{From: eye, To: camera, Layers: physics.LayerSolid}).Fraction < 0.999 || camera.Dist(eye) > shoulder.Reach()+1e-6 {
			t.Fatalf("from %v the camera is at %v", eye, camera)
		}
		if roomy := eye.Y < 790 && eye.Z > 9; roomy && m.Server.Map().Collision.TraceSphere(camera, camera, 7.9, physics.LayerSolid).StartSolid {
			t.Fatalf("from %v the camera is against a wall at %v", eye, camera)
		}
		if camera.Dist(eye) < shoulder.Reach()-1 {
			shortened++
		}
	}
	if shortened < 500 || shortened > 1800 {
		t.Errorf("the boom was shortened %d times", shortened)
	}
}

// The crosshair is put just inside and just outside the edge of a running NPC, as the client draws that.
func TestAThirdPersonShotHitsWhatIsUnderTheCrosshair(t *testing.T) {
	var served []game.Hit
	var targets []xyz
	g := shoulderGame(t, func(onServer bool, target xyz, hit game.Hit) {
		if onServer {
			targets = append(targets, target)
			served = append(served, hit)
		}
	})
	var npc game.Entity
	g.OnLevel = func(s *game.Server) { npc = s.SpawnWalker(xyz{X: 900, Z: 25}) }
	g.Server.Add("Pace", func(s *game.Server) { s.Walk(npc, physics.MoveInput{Right: float64(s.Tick()/50%2*2 - 1)}) })
	m := gametest.New(t, g, game.ServerConfig{})
	c := m.Join(gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Jitter: 10 * time.Millisecond}, 0)})
	m.Run(time.Second)

	random := physics.NewRand(2, 0)
	var input shoulderInput
	var seen []xyz
	frame := 0
	c.Script(func() shoulderInput {
		drawn, _ := c.Entity(m.Server.ID(npc))
		pose, _ := c.Pose(drawn)
		eye := c.Eye(c.Self())
		frame++
		input.Fire = netsync.Hold(frame%20 == 1 && frame > 20)
		input.Right = float64(frame/90%2*2 - 1)
		if frame%20 == 0 {
			spot := pose.Origin.Add(xyz{X: -15, Y: random.Range(-14, 14), Z: 32 + random.Range(-0.5, 0.5)})
			for range 8 { // the camera moves as the aim does
				input.Aim = c.Aim(physics.AnglesOf(spot.Sub(c.BoomCamera(eye, input.Aim, shoulder))))
			}
		}
		if input.Fire.Down() {
			seen = append(seen, c.Crosshair(eye, input.Aim, shoulder, 8000))
		}
		return input
	})
	m.Run(30 * time.Second)

	hits := 0
	for i, hit := range served {
		onTarget := math.Abs(seen[i].X-900) < 16
		if onTarget {
			hits++
		}
		if targets[i].Dist(seen[i]) > 1e-6 || onTarget && hit.Entity != npc {
			t.Errorf("shot %d: the crosshair was on %v, and the server hit %+v", i, seen[i], hit)
		}
	}
	if hits < 50 || hits > len(served)-20 {
		t.Errorf("%d of %d shots were on target", hits, len(served))
	}
}

func TestCameraReachSendsWhatOnlyTheCameraSees(t *testing.T) {
	for _, reach := range []float64{0, shoulder.Reach()} {
		g := shoulderGame(t, nil)
		g.LineOfSight = true
		g.CameraReach = reach
		m := gametest.New(t, g, game.ServerConfig{})
		c := m.Join(gametest.JoinConfig{})
		game.Get[components.Transform](m.Server, c.OnServer(c.Self())).Teleport(xyz{Y: -30 * maps.UnitsPerMetre, Z: 25})
		enemy := m.Server.SpawnWalker(xyz{X: 600, Y: -30 * maps.UnitsPerMetre, Z: 25})
		m.Run(time.Second)
		camera := c.BoomCamera(c.Eye(c.Self()), physics.Angles{Pitch: 50}, shoulder)
		inView := c.Trace(physics.Sweep{From: camera, To: game.Get[components.Transform](m.Server, enemy).Origin, Layers: physics.LayerSolid}).Fraction == 1
		if _, sent := c.Entity(m.Server.ID(enemy)); !inView || sent != (reach > 0) {
			t.Errorf("with a reach of %v: in view %v, sent %v", reach, inView, sent)
		}
	}
}

func TestTheHandshakesHashCoversAMadeLevel(t *testing.T) {
	hashOf := func(height float64, door string) uint64 {
		var s gltftest.Scene
		s.Block(xyz{X: -9, Y: -9, Z: -1}, xyz{X: 9, Y: 9, Z: height}, "")
		s.Block(xyz{Z: 5}, xyz{X: 1, Y: 1, Z: 6}, door)
		return (&level.Shelf{Made: sceneLevel(t, &s)}).BareLevel().Hash()
	}
	const pad = `"extras":{"classname":"trigger_push","angle":-1,"speed":`
	first := hashOf(0, pad+"10}")
	if first != hashOf(0, pad+"10}") || first == hashOf(0.01, pad+"10}") || first == hashOf(0, pad+"11}") {
		t.Error("the hash does not follow the level")
	}
}
