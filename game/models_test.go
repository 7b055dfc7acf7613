package game_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
	"github.com/hindsight/hindsight/physics"
)

// mime asks for one of mimed.
type mime struct {
	Clip    uint8 `net:"range=0:3"`
	Forward float64
}

var mimed = []string{"idle", "run forward", "squat", "die"}

func openTrooper(t *testing.T, config model.Config) *model.Model {
	config.Offset.Z = -24
	config.Once = []string{"die"}
	m, err := model.Open(os.DirFS("arena"), "trooper.glb", config)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// theatre gives each player a figure that plays what is asked, 300 units after the last.
func theatre(m *model.Model) *game.Game[mime] {
	g := game.New[mime]("theatre")
	id := g.AddModel(m)
	g.OnJoin = func(s *game.Server, p game.Player) {
		e := s.Spawn(physics.Vec3{Y: 300 * float64(len(slices.Collect(s.Players()))-1)})
		s.MakeShiftable(e, physics.Sphere(10))
		game.Set(s, e, components.Animation{Model: id})
		s.Control(p, e)
	}
	g.Command.Add("Act", func(c *game.Command[mime]) {
		c.Animate(c.Self, model.Play{Clip: mimed[c.Input.Clip], Fade: 200 * time.Millisecond})
		at := game.Get[components.Transform](c, c.Self)
		at.Angles.Yaw += 5 * c.Input.Forward
		at.Velocity = at.Angles.Forward().Scale(300 * c.Input.Forward)
		at.Origin = at.Origin.AddScaled(at.Velocity, c.TickSeconds())
		game.Get[components.Animation](c, c.Self).Aim.Roll = 30 * c.Input.Forward * physics.Sin(float64(7*c.Tick()))
	})
	g.NewBot = func() func(*game.Senses) mime {
		return func(s *game.Senses) mime {
			return mime{Clip: uint8((s.Tick()/17 + int64(s.Player.ID)) % 4), Forward: 1}
		}
	}
	return g
}

func lagging(loss float64) transport.Link {
	return transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: loss}, 1)
}

func jointOf(w *game.World, e game.Entity, name string) (physics.Vec3, physics.Angles) {
	figure, _ := w.Figure(e)
	index, _ := figure.Model.Joint(name)
	origin, angles, _ := figure.Joint(index)
	return origin, angles
}

func TestAnAnimationIsPredictedAndSeenToStartOnItsOwnTick(t *testing.T) {
	m := gametest.New(t, theatre(openTrooper(t, model.Config{})), game.ServerConfig{SnapshotRate: 10})
	actor, watcher := m.Join(gametest.JoinConfig{Link: lagging(0)}), m.Join(gametest.JoinConfig{Link: lagging(0)})
	m.Run(2 * time.Second)
	seen, _ := watcher.Entity(actor.ID(actor.Self()))
	last, _ := jointOf(watcher.World, seen, "head")
	watcher.Script(func() mime {
		head, _ := jointOf(watcher.World, seen, "head")
		if head.Dist(last) > 1.2 {
			t.Errorf("the head jumped from %v to %v", last, head)
		}
		last = head
		return mime{}
	})
	before := actor.Stats().Mispredictions
	for range 6 { // at each place between two snapshots
		actor.Hold(mime{Clip: 2})
		m.Run(140 * time.Millisecond)
		if own, _ := jointOf(actor.World, actor.Self(), "head"); own.Z > 18 || last.Z < 22 {
			t.Errorf("within a round trip, the head is at %v for its player and at %v for another", own, last)
		}
		m.Run(time.Second)
		if last.Z > 10 {
			t.Errorf("the crouch was never seen: the head is at %v", last)
		}
		actor.Hold(mime{})
		m.Run(877 * time.Millisecond)
	}
	if count := actor.Stats().Mispredictions - before; count != 0 {
		t.Errorf("%d mispredictions", count)
	}
}

func TestEveryQueryMeetsALimbOutsideTheHitbox(t *testing.T) {
	g := theatre(openTrooper(t, model.Config{}))
	var rewound func(*game.World)
	g.Command.Add("Ask", func(c *game.Command[mime]) {
		if _, onServer := c.Server(); onServer && rewound != nil && c.Input.Clip == 0 {
			c.Rewind(func() { rewound(c.World) })
			rewound = nil
		}
	})
	var impacts []game.Hit
	g.Server.Add("Impacts", func(s *game.Server) {
		for impact := range s.Impacts() {
			impacts = append(impacts, impact.Hit)
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	prone := m.Join(gametest.JoinConfig{})
	m.Join(gametest.JoinConfig{Link: lagging(0)})
	prone.Hold(mime{Clip: 3})
	m.Run(3 * time.Second)
	body := prone.OnServer(prone.Self())
	figure, _ := m.Server.Figure(body)
	head := figure.Limbs(nil)[slices.IndexFunc(figure.Limbs(nil), func(l model.PosedLimb) bool { return l.Name == "head" })].Origin
	down := physics.Ray{From: head.Add(physics.Vec3{Z: 100}), Dir: physics.Vec3{Z: -1}, Length: 200}
	ask := func(w *game.World) {
		for _, radius := range []float64{0, 2} {
			if hit, _ := w.Cast(game.Cast{Ray: down, Radius: radius}); hit.Entity != body || hit.Zone.String() != "head" || figure.Model.LimbName(hit.Limb) != "head" {
				t.Errorf("a cast of radius %g met %+v", radius, hit)
			}
		}
		if _, met := w.Cast(game.Cast{Ray: down, WholeHitbox: true}); met {
			t.Error("the head is inside the hitbox")
		}
		if distance, found := maps.Collect(w.Overlap(head.Add(physics.Vec3{Z: 8}), 4, physics.LayerTarget))[body]; !found || distance < 2 {
			t.Errorf("an overlap found the head: %v, %g away", found, distance)
		}
	}
	ask(m.Server.World)
	rewound = ask
	m.RunUntil(time.Second, func() bool { return rewound == nil })
	for _, asks := range []bool{false, true} {
		m.Server.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: down.From, Rate: down.Dir.Scale(900)}, components.Missile{Seconds: 0.3, MeetsParts: asks})
		m.Run(time.Second)
	}
	if len(impacts) != 2 || !impacts[0].Entity.IsZero() || impacts[1].Zone.String() != "head" {
		t.Errorf("a missile that does not ask, and one that does, met %+v", impacts)
	}
}

func TestAZoneOutsideTheHitboxIsHitWhereItWasDrawn(t *testing.T) {
	g := theatre(openTrooper(t, model.Config{}))
	far := components.Zones{Zones: [components.MaxZones]components.Zone{{Shape: physics.Capsule(physics.Vec3{Z: 200}, physics.Vec3{Z: 210}, 5)}}}
	ray := physics.Ray{From: physics.Vec3{X: 400, Z: 205}, Dir: physics.Vec3{X: 1}, Length: 200}
	var lastHitTick int64
	g.Command.Add("Shoot", func(c *game.Command[mime]) {
		c.Rewind(func() {
			_, onServer := c.Server()
			if _, met := c.Cast(game.Cast{Ray: ray}); met && onServer {
				lastHitTick = c.Tick()
			}
		})
	})
	m := gametest.New(t, g, game.ServerConfig{})
	m.Join(gametest.JoinConfig{Link: lagging(0)})
	e := m.Server.Spawn(physics.Vec3{X: 500})
	m.Server.MakeShiftable(e, physics.Sphere(10))
	game.Set(m.Server, e, components.Zones{})
	m.Run(2 * time.Second)
	*game.Get[components.Zones](m.Server, e) = far
	if _, met := m.Server.Cast(game.Cast{Ray: ray}); !met {
		t.Error("it is missed in the present")
	}
	m.Run(time.Second)
	game.Get[components.Zones](m.Server, e).Zones[0].Shape = physics.Sphere(5)
	shrankTick := m.Server.Tick()
	m.Run(time.Second)
	if lastHitTick < shrankTick+9 {
		t.Errorf("it shrank at tick %d, and was last hit at %d: want a round trip later", shrankTick, lastHitTick)
	}
}

// hatted puts a target on the head of each player.
func hatted(t *testing.T) *game.Game[mime] {
	trooper := openTrooper(t, model.Config{Lean: map[string]float64{"spine": 1}})
	g := theatre(trooper)
	head := uint16(slices.IndexFunc(trooper.Joints(), func(j model.Joint) bool { return j.Name == "head" }))
	embody := g.OnJoin
	g.OnJoin = func(s *game.Server, p game.Player) {
		embody(s, p)
		body, _ := s.Self(p)
		hat := s.Spawn(physics.Vec3{})
		s.MakeShiftable(hat, physics.OrientedBox(physics.Vec3{X: -6, Y: -4}, physics.Vec3{X: 9, Y: 4, Z: 5}))
		game.Set(s, hat, components.Attached{Parent: s.ID(body), Offset: physics.Vec3{Z: 10}})
		game.Set(s, hat, components.OnJoint{Joint: head})
	}
	return g
}

func TestAnEntityFollowsAJoint(t *testing.T) {
	m := gametest.New(t, hatted(t), game.ServerConfig{})
	actor := m.Join(gametest.JoinConfig{Link: lagging(0.05)})
	watcher := m.Join(gametest.JoinConfig{Link: lagging(0.05)})
	actor.Autoplay()
	m.Run(time.Second)
	for range 40 {
		m.Run(23 * time.Millisecond)
		for side, w := range []*game.World{m.Server.World, actor.World, watcher.World} {
			hats := 0
			for hat, attached := range game.Each[components.Attached](w) {
				body, _ := w.Entity(attached.Parent)
				head, angles := jointOf(w, body, "head")
				pose, _ := w.Pose(hat)
				hats++
				if pose.Origin.Dist(head.Add(angles.Quat().Rotate(physics.Vec3{Z: 10}))) > 1e-6 || pose.Angles != angles {
					t.Fatalf("side %d has a hat at %+v, and its head at %v %v", side, pose, head, angles)
				}
				if _, found := maps.Collect(w.Overlap(pose.Origin, 1, physics.LayerTarget))[hat]; !found {
					t.Fatalf("side %d cannot touch a hat", side)
				}
			}
			if hats != 2 {
				t.Fatalf("side %d has %d hats", side, hats)
			}
		}
	}
}

func TestLimbsAndWhatHangsOnThemAreRewoundExactly(t *testing.T) {
	for _, rate := range []int{60, 20} {
		report := gametest.Accuracy(t, hatted(t), gametest.AccuracyConfig{Server: game.ServerConfig{SnapshotRate: rate}, Shots: 600, Players: 4, Link: lagging(0.05)})
		if report.Disagreements > 0 || report.SeenHits < 200 {
			t.Errorf("at %d snapshots a second: %+v", rate, report)
		}
	}
}

func TestAClientWithAnotherModelIsToldSo(t *testing.T) {
	network := memory.NewNetwork()
	server, err := game.NewServer(theatre(openTrooper(t, model.Config{})), network, game.ServerConfig{})
	if err != nil {
		t.Fatal(err)
	}
	client, err := game.NewClient(theatre(openTrooper(t, model.Config{Scale: 31})), network.Dial(transport.Link{}), game.ClientConfig{})
	if err != nil {
		t.Fatal(err)
	}
	for now := time.Duration(0); now < time.Second; now += 10 * time.Millisecond {
		network.SetTime(now)
		server.Advance(now)
		client.Advance(now, mime{})
	}
	if err := client.Err(); err == nil || !strings.Contains(err.Error(), "model trooper.glb has other data") {
		t.Errorf("the client ended with %v", err)
	}
}
