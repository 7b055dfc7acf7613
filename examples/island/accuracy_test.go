package island

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// verdict is the limb of a body that a bullet has met. It is zero for anything else.
type verdict struct {
	body components.ID
	limb uint8
}

// shootout keeps each side's verdict on each bullet of the game's own carbine.
type shootout struct {
	server, screen map[components.Spawned]verdict
	seated         map[components.ID]bool
}

func verdictOf(w *game.World, hit game.Hit) verdict {
	if game.Get[Soldier](w, hit.Entity) == nil {
		return verdict{}
	}
	return verdict{w.ID(hit.Entity), hit.Limb}
}

// edgeAim returns an aim that puts the crosshair within a unit of the drawn outline of the nearest body.
func edgeAim(c *testClient, random *physics.Rand, from physics.Angles) (physics.Angles, bool) {
	eye := c.Eye(c.Self())
	var target game.Entity
	nearestUnits := 60.0 * Metre
	for body, distance := range c.Overlap(eye, nearestUnits, physics.LayerBody) {
		if game.Get[Soldier](c, body) != nil && distance > 5*Metre && distance < nearestUnits && inPlainView(c.World, eye, body) {
			target, nearestUnits = body, distance
		}
	}
	figure, found := c.Figure(target)
	if !found {
		return from, false
	}

	aimAt := func(point vec) (aim physics.Angles, camera vec) {
		camera = eye
		for range 4 {
			aim = physics.AnglesOf(point.Sub(camera))
			camera = c.BoomCamera(eye, aim, WalkingBoom)
		}
		return aim, camera
	}
	inside := figure.Origin.Add(vec{Z: 20})
	aim, camera := aimAt(inside)
	_, right, up := aim.Axes()
	degrees := random.Range(0, 360)
	outside := inside.AddScaled(right, 60*physics.Cos(degrees)).AddScaled(up, 60*physics.Sin(degrees))
	for inside.Dist(outside) > 1 {
		middle := inside.Lerp(outside, 0.5)
		if _, met := figure.Cast(physics.Ray{From: camera, Dir: middle.Sub(camera).Normalize(), Length: sightUnits}, 0); met {
			inside = middle
		} else {
			outside = middle
		}
	}
	aim, _ = aimAt(inside.Lerp(outside, random.Float64()))
	return aim, true
}

// play strafes and clicks at edges, or drives in circles.
func (o *shootout) play(c *testClient) func() Input {
	random := physics.NewRand(uint64(c.Player().ID), 0)
	var input Input
	return func() Input {
		for impact := range c.Impacts() {
			if key := game.Get[components.Spawned](c, impact.Missile); key != nil && impact.Predicted && !impact.Withdrawn {
				o.screen[*key] = verdictOf(c.World, impact.Hit)
			}
		}
		if IsDriver(c.World, c.Self()) {
			return Input{Forward: float64(random.IntN(2)), Right: -1}
		}
		if random.IntN(25) == 0 {
			input.Right = float64(random.IntN(3) - 1)
			input.Up = float64(random.IntN(3) - 1)
		}
		clicks := random.IntN(12) == 0
		if clicks {
			input.Aim, clicks = edgeAim(c, &random, input.Aim)
		}
		input.Fire = netsync.Hold(clicks)
		return input
	}
}

// tally counts shots on foot or from a seat.
type tally struct{ shots, hits, differ int }

// runShootout has ten clients in each of some villages, at 150 ms and 5% loss. Four of each ten are in a moving jeep.
func runShootout(t testing.TB, villages, shotsOfEachKind int) (onFoot, seated tally) {
	o := &shootout{server: map[components.Spawned]verdict{}, screen: map[components.Spawned]verdict{}, seated: map[components.ID]bool{}}
	counting := false
	g := withoutDeath()
	g.OnContact = nil // a jeep would kill outright
	g.Server.Add("Judge", func(s *game.Server) {
		for impact := range s.Impacts() {
			if key := game.Get[components.Spawned](s, impact.Missile); key != nil && counting {
				o.server[*key] = verdictOf(s.World, impact.Hit)
			}
		}
	})
	m := gametest.New(t, g, fullServer)
	var clients []*testClient
	for range 10 * villages {
		clients = append(clients, m.Join(lossy))
	}
	m.Run(time.Second)

	jeeps := jeepsOf(m.Server)
	for number, c := range clients {
		body := c.OnServer(c.Self())
		if village := number / 10; number%10 < len(jeepWheels.Seats) {
			player, _ := m.Server.Controller(body)
			getIn(m.Server, player, body, jeeps[jeepsPerVillage*village])
			o.seated[player.ID] = true
		} else {
			place(m.Server, body, Villages()[village].Add(vec{X: 33 * Metre}.RotateZ(float64(60*number))))
		}
		c.Script(o.play(c))
	}
	m.Run(2 * time.Second)

	counting = true
	for min(onFoot.shots, seated.shots) < shotsOfEachKind && m.Now() < 3*time.Minute {
		game.Single[Storm](m.Server).StartTick += m.Server.Ticks(time.Second) // it never comes
		game.Single[Storm](m.Server).EndTick += m.Server.Ticks(time.Second)
		m.Run(time.Second)
		onFoot, seated = o.count()
	}
	return onFoot, seated
}

func (o *shootout) count() (onFoot, seated tally) {
	for key, judged := range o.server {
		kind := &onFoot
		if o.seated[key.Player] {
			kind = &seated
		}
		kind.shots++
		if o.screen[key] != (verdict{}) {
			kind.hits++
		}
		if o.screen[key].body != judged.body {
			kind.differ++
		}
	}
	return onFoot, seated
}

func TestBulletsHitWhatTheirShootersSaw(t *testing.T) {
	onFoot, seated := runShootout(t, 1, 500)
	t.Logf("on foot %+v, and from a seat %+v", onFoot, seated)
	for _, got := range []tally{onFoot, seated} {
		if got.shots < 500 || got.hits < got.shots/10 || got.differ > got.shots/500 {
			t.Fail()
		}
	}
}

// BenchmarkAccuracy counts the edge shots of a hundred clients on which the server and the screen differ.
func BenchmarkAccuracy(b *testing.B) {
	for b.Loop() {
		onFoot, seated := runShootout(b, 10, 5000)
		b.Logf("on foot %+v, and from a seat %+v", onFoot, seated)
	}
}
