package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

func sightGame(walls ...physics.Box) *game.Game[input] {
	g := newGame(walls...)
	g.LineOfSight = true
	return g
}

// piercedWall is endlessWall with a few openings, from slits to doorways.
func piercedWall(random *physics.Rand) (boxes []physics.Box) {
	y := -20000.0
	for next := random.Range(-900, -300); next < 900; next += random.Range(300, 900) {
		width := math.Pow(2, random.Range(-2, 6))
		sill := random.Range(0, 60)
		boxes = append(boxes, box(500, y, 0, 508, next, 4000), box(500, next, 0, 508, next+width, sill), box(500, next, sill+math.Pow(2, random.Range(0, 6)), 508, next+width, 4000))
		y = next + width
	}
	return append(boxes, box(500, y, 0, 508, 20000, 4000))
}

func TestNoOneInSightThroughAnOpeningIsWithheld(t *testing.T) {
	var inSight, withheld int
	for seed := range uint64(24) {
		random := physics.NewRand(seed, 0)
		g := sightGame(piercedWall(&random)...)
		r := start(t, g, game.ServerConfig{Seed: seed + 1, SnapshotRate: []int{60, 20}[seed%2]})
		viewer := r.joinAs(match.Joining{Link: link(time.Duration(random.IntN(250))*ms, 10*ms, 0), FrameRate: 60}, random.Range(0, 450), 0)
		other := r.joinAs(match.Joining{Link: usual, FrameRate: 60}, random.Range(560, 1000), 0)
		for _, p := range []*player{viewer, other} {
			p.Script = func() input {
				if random.IntN(30) == 0 {
					return input{Forward: float64(random.IntN(3)-1) / 4, Right: float64(random.IntN(3) - 1), Up: float64(random.IntN(3) - 1)}
				}
				return p.Input
			}
		}
		viewer.eachFrame(func() {
			if _, drawn := viewer.drawn(other.id); !drawn {
				withheld++
			}
			then, shape, _ := game.Get[components.History](r.Server, other.pawn).At(viewer.ViewTime().Tick())
			body := shape.Bounds(then.Origin, then.Angles)
			eye := viewer.Eye(viewer.Self())
			for range 40 {
				point := vec{X: random.Range(body.Min.X, body.Max.X), Y: random.Range(body.Min.Y, body.Max.Y), Z: random.Range(body.Min.Z, body.Max.Z)}
				if g.Collision.Trace(physics.Sweep{From: eye, To: point, Layers: physics.LayerSolid}).Fraction < 1 {
					continue
				}
				inSight++
				if _, drawn := viewer.drawn(other.id); !drawn {
					t.Fatalf("seed %d: %v is in sight of %v, and not drawn", seed, point, eye)
				}
				break
			}
		})
		r.Run(12 * second)
	}
	t.Logf("%d frames in sight, %d withheld", inSight, withheld)
	if inSight < 200 || withheld < 3000 {
		t.Error("the scenes show too little")
	}
}

func TestADoorHidesUntilItIsAboutToOpen(t *testing.T) {
	r := start(t, sightGame(box(500, -20000, 0, 540, -64, 4000), box(500, 64, 0, 540, 20000, 4000), box(500, -64, 128, 540, 64, 4000)), game.ServerConfig{})
	door := r.platform(vec{X: 520})
	game.Get[components.Hitbox](r.Server, door).Shape = physics.AlignedBox(vec{X: -8, Y: -64}, vec{X: 8, Y: 64, Z: 128})
	viewer, other := r.join(usual, 0, 0), r.join(usual, 900, 0)
	if viewer.holds(other.id) {
		t.Error("it is sent behind the closed door")
	}
	opens := r.Server.Tick() + 20
	game.Set(r.Server, door, components.Trajectory{Kind: physics.PathLinearStop, Base: vec{X: 520}, Rate: vec{Z: 200}, Seconds: 1, StartTick: opens})
	r.until(second, func() bool { return viewer.Tick() >= opens })
	if _, drawn := viewer.drawn(other.id); !drawn {
		t.Error("it is not drawn when the door starts to open")
	}
}

func TestAMissileOrAnEventDoesNotLeadBackToAHiddenShooter(t *testing.T) {
	g := sightGame(box(500, -20000, 0, 540, 300, 4000))
	withRockets(g, 900, components.Missile{Seconds: 4})
	r := start(t, g, game.ServerConfig{})
	viewer, shooter := r.join(usual, 0, 0), r.join(usual, 800, -1500)
	heard, _ := count[exploded](viewer)
	game.Send(r.Server, game.Near(vec{X: 800, Y: -1500, Z: 30}), exploded{})
	game.Send(r.Server, game.Near(vec{X: 800, Y: 1500, Z: 30}), exploded{})
	frames := 0
	viewer.eachFrame(func() {
		for _, path := range game.Each[components.Trajectory](viewer) {
			frames++
			if path.Base.Y < 0 {
				t.Fatalf("the missile's path starts at %v", path.Base)
			}
		}
	})
	r.tap(shooter, input{Alt: netsync.Hold(true), Aim: physics.Angles{Yaw: 90}})
	r.Run(3 * second)
	if frames < 50 || *heard != 1 {
		t.Errorf("the missile was held for %d frames once it was in the open, and %d events were heard", frames, *heard)
	}
}

func TestBulletsAndBlastsReachTheWalledButNotTheCloaked(t *testing.T) {
	for _, mode := range []netsync.Mode{netsync.ModeExact, netsync.ModeTimestamp} {
		for _, cloaked := range []bool{false, true} {
			g := sightGame(endlessWall)
			if cloaked {
				g.Visible = func(s *game.Server, _ game.Player, e game.Entity) bool {
					return game.Get[components.Walker](s, e) == nil
				}
			}
			g.Command.Replace("Shoot", func(c *command) {
				if c.Input.Fire.Pressed() {
					c.Rewind(func() { c.Cast(game.Cast{Ray: aimRay(c), Layers: physics.LayerTarget}) })
				}
			})
			impacts := withRockets(g, 2000, components.Missile{Layers: physics.LayerTarget, Compensation: components.Rewound, Seconds: 1})
			r := start(t, g, game.ServerConfig{Mode: mode})
			shooter := r.join(usual, 0, 0)
			hidden := r.join(usual, 900, 0)
			shots := r.shots()
			r.tap(shooter, input{Fire: netsync.Hold(true), Alt: netsync.Hold(true)})
			r.Run(2 * second)
			if shooter.holds(hidden.id) || ((*shots)[0].Hit == hidden.id) == cloaked || ((*impacts)[0].Entity == hidden.pawn) == cloaked {
				t.Errorf("%v, cloaked %v: sent %v, the bullet hits %d and the missile %v", mode, cloaked, shooter.holds(hidden.id), (*shots)[0].Hit, (*impacts)[0].Entity)
			}
		}
	}
}

func TestAGameCanSendTeamMatesThroughWalls(t *testing.T) {
	g := sightGame(endlessWall)
	var friend game.Entity
	g.ThroughWalls = func(_ *game.Server, _ game.Player, e game.Entity) bool { return e == friend }
	r := start(t, g, game.ServerConfig{})
	viewer, mate, enemy := r.join(usual, 0, 0), r.join(usual, 900, 0), r.join(usual, 900, 200)
	friend = mate.pawn
	r.Run(second)
	if !viewer.holds(mate.id) || viewer.holds(enemy.id) {
		t.Errorf("the mate is sent: %v; the enemy: %v", viewer.holds(mate.id), viewer.holds(enemy.id))
	}
}
