package game_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// These tests are small games on the public API alone, played at 200 ms and 5% loss.

type (
	vec     = physics.Vec3
	command = game.Command[input]
)

type input struct {
	Throttle, Steer float64        `net:"range=-1:1,bits=6"`
	Aim             physics.Angles `net:"aim"`
	Fire            netsync.Button
}

var far = gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}, 1)}

// spawning returns a game in which everyone who joins controls a point.
func spawning() *game.Game[input] {
	g := game.New[input]("test")
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(vec{})) }
	return g
}

func total[T any](scope game.Scope) (n int) {
	for range game.Each[T](scope) {
		n++
	}
	return n
}

func TestAVehicleChangesDriverWhileAPassengerShoots(t *testing.T) {
	type car struct{ Speed float64 }
	g := spawning()
	game.Replicate[car](g)
	var target game.Entity
	g.Command.Add("Drive", func(c *command) {
		if engine := game.Get[car](c, c.Self); engine != nil {
			at := game.Get[components.Transform](c, c.Self)
			engine.Speed += (c.Input.Throttle*400 - engine.Speed) * c.TickSeconds()
			at.Angles.Yaw += c.Input.Steer * 90 * c.TickSeconds()
			at.Velocity = at.Angles.Forward().Scale(engine.Speed)
			at.Origin = at.Origin.AddScaled(at.Velocity, c.TickSeconds())
		}
	})
	hits := 0
	g.Command.Add("Shoot", func(c *command) {
		if _, onServer := c.Server(); onServer && c.Input.Fire.Pressed() {
			c.Rewind(func() {
				if hit, _ := c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 4000}}); hit.Entity == target {
					hits++
				}
			})
		}
	})
	g.Server.Add("Circle", func(s *game.Server) {
		game.Get[components.Transform](s, target).Origin = vec{X: 300, Z: 100}.RotateZ(float64(s.Tick()))
	})
	g.OnLevel = func(s *game.Server) {
		target = s.Spawn(vec{})
		s.MakeShiftable(target, physics.Sphere(1)) // so small that the eye must be exact too
	}
	m := gametest.New(t, g, game.ServerConfig{})
	first, second, passenger := m.Join(far), m.Join(far), m.Join(far)
	vehicle := m.Server.Spawn(vec{})
	game.Set(m.Server, vehicle, car{})
	seat, _ := m.Server.Self(game.Player{ID: passenger.Player().ID})
	game.Set(m.Server, seat, components.Attached{Parent: m.Server.ID(vehicle), Offset: vec{X: -20, Z: 30}})
	first.Hold(input{Throttle: 1, Steer: 1})
	second.Hold(input{Throttle: 0.5, Steer: -1})
	m.Run(time.Second)

	frame := 0
	clicks := 0
	missedBefore := passenger.Stats().Mispredictions
	passenger.Script(func() input {
		e, _ := passenger.Entity(m.Server.ID(target))
		pose, _ := passenger.Pose(e)
		frame++
		if frame%10 == 0 && clicks < 100 {
			clicks++
			return input{Aim: physics.AnglesOf(pose.Origin.Sub(passenger.Eye(passenger.Self()))), Fire: netsync.Hold(true)}
		}
		return input{}
	})
	for driver, turn := range []float64{1, -1} {
		client := []*gametest.Client[input]{first, second}[driver]
		m.Server.Control(client.Player(), vehicle)
		m.Run(time.Second)
		missed := client.Stats().Mispredictions
		m.Run(3 * time.Second)
		own, _ := client.Entity(m.Server.ID(vehicle))
		lead := game.Get[components.Transform](client, own).Angles.Forward().Cross(game.Get[components.Transform](m.Server, vehicle).Angles.Forward()).Z
		if client.Stats().Mispredictions != missed || lead*turn > -0.05 {
			t.Errorf("driver %d does not predict the car: it leads the server by %v and missed %v", driver, lead, client.Stats().MispredictionsByField)
		}
	}
	if hits != 100 || passenger.Stats().Mispredictions != missedBefore {
		t.Errorf("the passenger hit with %d of %d shots, and missed %v", hits, clicks, passenger.Stats().MispredictionsByField)
	}
}

func TestAPurchaseHappensOnceAndTheEnemyNeverSeesTheMoney(t *testing.T) {
	type wallet struct {
		Money int32 `net:"group"`
		Owned netsync.List[uint8]
	}
	type buy struct{ Item uint8 }
	g := game.New[input]("shop")
	game.Replicate[wallet](g)
	game.DefineRequest(g, func(c *command, order buy) {
		if own := game.Get[wallet](c, c.Player.Entity); own.Money >= 100 && own.Owned.Append(order.Item) {
			own.Money -= 100
		}
	})
	teams := []uint16{1, 1, 2}
	g.OnJoin = func(s *game.Server, p game.Player) { // these players control nothing
		game.Set(s, p.Entity, wallet{Money: 1050})
		game.Set(s, p.Entity, components.Group{Number: teams[0]})
		teams = teams[1:]
	}
	m := gametest.New(t, g, game.ServerConfig{})
	buyer, friend, enemy := m.Join(far), m.Join(far), m.Join(far)
	walletOn := func(c *gametest.Client[input]) *wallet {
		e, _ := c.Entity(buyer.Player().ID)
		return game.Get[wallet](c, e)
	}
	enemy.Script(func() input {
		if seen := walletOn(enemy); seen != nil && seen.Money != 0 {
			t.Fatalf("the enemy was sent %+v", seen)
		}
		return input{}
	})
	for item := range uint8(8) {
		if err := game.Ask(buyer, buy{item}); err != nil {
			t.Fatal(err)
		}
		m.Run(30 * time.Millisecond)
		if walletOn(buyer).Money != 950-100*int32(item) {
			t.Errorf("purchase %d is not predicted: %+v", item, walletOn(buyer))
		}
		if item == 3 { // the commands that the next ones ride on are lost for good
			buyer.SetLink(transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Loss: 1}, 1))
		}
	}
	m.Run(2 * time.Second)
	buyer.SetLink(far.Link)
	m.Run(2 * time.Second)
	want := wallet{Money: 250}
	for item := range uint8(8) {
		want.Owned.Append(item)
	}
	if got := *game.Get[wallet](m.Server, buyer.OnServer(buyer.Player().Entity)); got != want || *walletOn(buyer) != want || *walletOn(friend) != want || walletOn(enemy).Owned != want.Owned {
		t.Errorf("the server has %+v, the buyer %+v, the friend %+v and the enemy %+v", got, walletOn(buyer), walletOn(friend), walletOn(enemy))
	}
}

func TestAChargedArrowIsPredictedAndMerges(t *testing.T) {
	type bow struct{ Charge float64 }
	type arrow struct{ Power float64 }
	g := spawning()
	game.Replicate[bow](g)
	game.Replicate[arrow](g)
	g.Command.Add("Draw", func(c *command) {
		held := game.Get[bow](c, c.Self)
		switch {
		case held == nil:
			game.Set(c, c.Self, bow{})
		case c.Input.Fire.Down():
			held.Charge = min(held.Charge+c.TickSeconds(), 1)
		case held.Charge > 0:
			power := held.Charge
			held.Charge = 0
			path := physics.Path{Kind: physics.PathGravity, Base: c.Eye(), Rate: vec{X: 1000 * power, Z: 200}, Gravity: 400}
			game.Set(c, c.SpawnMissile(path, components.Missile{Shooter: c.ID(c.Self)}), arrow{power})
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	archer := m.Join(far)
	m.Run(time.Second)
	archer.Hold(input{Fire: netsync.Hold(true)})
	m.Run(500 * time.Millisecond)
	archer.Hold(input{})
	m.RunUntil(40*time.Millisecond, func() bool { return total[arrow](archer) == 1 })
	var predicted game.Entity
	for predicted = range game.Each[arrow](archer) {
	}
	if archer.ID(predicted) != 0 || total[arrow](m.Server) != 0 {
		t.Fatal("the arrow was not ahead of the server's")
	}
	last, _ := archer.Pose(predicted)
	archer.Script(func() input {
		pose, shown := archer.Pose(predicted)
		if !shown || total[arrow](archer) != 1 || pose.Origin.Dist(last.Origin) > 4.5 {
			t.Fatalf("the arrow went from %v to %v", last.Origin, pose.Origin)
		}
		last = pose
		return input{}
	})
	m.Run(time.Second)
	if real := game.Get[arrow](m.Server, archer.OnServer(predicted)); real == nil || real.Power < 0.45 || archer.Stats().Mispredictions != 0 {
		t.Errorf("it merged with %v, after missing %v", real, archer.Stats().MispredictionsByField)
	}
}

func TestARoundResetsWithEveryoneConnected(t *testing.T) {
	type round struct{ Number uint8 }
	type wins struct{ Count uint8 }
	type started struct{ Number uint8 }
	g := spawning()
	game.ReplicateSingle[round](g)
	game.Replicate[wins](g)
	game.DefineEvent[started](g, game.Reliably)
	g.Command.Add("Run", func(c *command) { game.Get[components.Transform](c, c.Self).Origin.X += c.Input.Throttle })
	g.OnLevel = func(s *game.Server) {
		game.Single[round](s).Number++
		game.Send(s, game.Everyone(), started(*game.Single[round](s)))
		for p := range s.Players() {
			s.Control(p, s.Spawn(vec{}))
			game.Set(s, p.Entity, wins{1})
		}
	}
	m := gametest.New(t, g, game.ServerConfig{})
	clients := []*gametest.Client[input]{m.Join(far), m.Join(far), m.Join(far)}
	announced := 0
	var ids []components.ID
	for _, c := range clients {
		ids = append(ids, c.Player().ID)
		c.Script(func() input {
			for event := range game.Events[started](c) {
				announced += int(event.Value.Number)
			}
			return input{Throttle: 1}
		})
	}
	m.Run(5 * time.Second)
	m.Server.Reset()
	m.Run(2 * time.Second)
	for i, c := range clients {
		x := game.Get[components.Transform](c, c.Self()).Origin.X
		if c.Phase() != game.Playing || c.Player().ID != ids[i] || game.Single[round](c).Number != 2 || x < 100 || x > 140 || total[components.Controlled](c) != 3 || total[wins](c) != 3 {
			t.Errorf("client %d: phase %v, round %d, at %v, %d bodies", i, c.Phase(), game.Single[round](c).Number, x, total[components.Controlled](c))
		}
	}
	if announced != 3*2 {
		t.Errorf("the round's numbers were announced to a sum of %d", announced)
	}
}

func TestComponentsComeAndGoAndAFilterHides(t *testing.T) {
	type cloak struct {
		Glow float64 `net:"blend"`
		On   bool
	}
	g := spawning()
	game.Replicate[cloak](g)
	g.Visible = func(s *game.Server, _ game.Player, e game.Entity) bool {
		worn := game.Get[cloak](s, e)
		return worn == nil || !worn.On
	}
	g.Server.Add("Glow", func(s *game.Server) {
		for _, worn := range game.Each[cloak](s) {
			worn.Glow = float64(s.Tick())
		}
	})
	m := gametest.New(t, g, game.ServerConfig{SnapshotRate: 20})
	watcher := m.Join(gametest.JoinConfig{})
	spy := m.Server.Spawn(vec{X: 50})
	onClient := func() (game.Entity, bool) {
		m.Run(time.Second)
		return watcher.Entity(m.Server.ID(spy))
	}
	game.Set(m.Server, spy, cloak{})
	e, _ := onClient()
	seen, _ := game.Seen[cloak](watcher, e)
	if view := watcher.ViewTime(); seen.Glow-float64(view.Tick())-view.Fraction() > 1e-6 || seen.Glow >= game.Get[cloak](watcher, e).Glow {
		t.Errorf("the glow is drawn as %v at %v", seen.Glow, view.Tick())
	}
	game.Get[cloak](m.Server, spy).On = true
	if _, sent := onClient(); sent {
		t.Error("the cloaked entity is still on the client")
	}
	game.Remove[cloak](m.Server, spy)
	if e, sent := onClient(); !sent || game.Get[cloak](watcher, e) != nil {
		t.Error("the entity did not come back without its component")
	}
}

func TestARewindReadsTheSeenAndThePresentValue(t *testing.T) {
	type shield struct{ Raised bool }
	g := spawning()
	game.Replicate[shield](g)
	var guard game.Entity
	var seen, present []bool
	g.Command.Add("Shoot", func(c *command) {
		if _, onServer := c.Server(); onServer && c.Input.Fire.Pressed() {
			c.Rewind(func() {
				then, _ := game.Seen[shield](c, guard)
				seen, present = append(seen, then.Raised), append(present, game.Get[shield](c, guard).Raised)
			})
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	shooter := m.Join(far)
	guard = m.Server.Spawn(vec{X: 100})
	m.Server.MakeShiftable(guard, physics.Capsule(vec{}, vec{Z: 40}, 8))
	game.Set(m.Server, guard, shield{})
	m.Run(time.Second)
	shooter.Hold(input{Fire: netsync.Hold(true)})
	game.Set(m.Server, guard, shield{Raised: true})
	m.Run(time.Second)
	if len(seen) != 1 || seen[0] || !present[0] {
		t.Errorf("seen %v, present %v", seen, present)
	}
}

func TestEventsFireAtTheirTimeForTheirAudience(t *testing.T) {
	type ping struct{ Number uint8 }
	g := spawning()
	g.ViewDistance = 1000
	game.DefineEvent[ping](g, game.AtViewTime)
	m := gametest.New(t, g, game.ServerConfig{SnapshotRate: 10})
	first := m.Join(far)
	second := m.Join(far)
	heard := map[*gametest.Client[input]]int{}
	game.Set(m.Server, second.OnServer(second.Player().Entity), components.Group{Number: 7})
	for _, c := range []*gametest.Client[input]{first, second} {
		c.Script(func() input {
			for event := range game.Events[ping](c) {
				heard[c] += int(event.Value.Number)
				if c.ViewTime().Tick() < event.Tick {
					t.Errorf("an event of tick %d fired at %d", event.Tick, c.ViewTime().Tick())
				}
			}
			return input{}
		})
	}
	m.Run(time.Second)
	game.Send(m.Server, game.Only(first.Player()), ping{1})
	game.Send(m.Server, game.InGroup(7), ping{2})
	game.Send(m.Server, game.Near(vec{X: 900}), ping{4})
	game.Send(m.Server, game.Near(vec{X: 1100}), ping{8})
	m.Run(2 * time.Second)
	if heard[first] != 1+4 || heard[second] != 2+4 {
		t.Errorf("heard %d and %d", heard[first], heard[second])
	}
}
