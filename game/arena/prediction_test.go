package arena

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

// alone plays on a bad link, and fails the test if anything after the first second is mispredicted or replayed.
func alone(t *testing.T, g *game.Game[Input], play func(m *gametest.Match[Input], p *player)) {
	t.Helper()
	m := start(t, g, game.ServerConfig{})
	p := enterAs(m, gametest.JoinConfig{Link: badLink})
	m.Run(time.Second)
	before := p.Stats()
	play(m, p)
	m.Run(time.Second / 2)
	after := p.Stats()
	if after.Mispredictions != before.Mispredictions {
		t.Errorf("mispredicted %v, of which %v came before", after.MispredictionsByField, before.MispredictionsByField)
	}
	if moves := float64(after.MovesRun-before.MovesRun) / float64(after.Commands-before.Commands); moves > 1.05 {
		t.Errorf("prediction ran %.3f moves per command: want at most 1.05", moves)
	}
}

func TestAMinuteAloneIsPredicted(t *testing.T) {
	alone(t, New(), func(m *gametest.Match[Input], p *player) {
		random := physics.NewRand(1, 0)
		moves := collect[Moved](p)
		covered := 0.0
		p.each = append(p.each, func() { p.input.Aim.Yaw += 0.2 })
		for range 120 {
			from := p.origin()
			p.input = Input{
				Forward: 1, Right: float64(random.IntN(3) - 1), Aim: physics.Angles{Yaw: p.input.Aim.Yaw + random.Range(-60, 60)},
				Jump: netsync.Hold(random.IntN(3) == 0), Crouch: random.IntN(4) == 0,
			}
			m.Run(time.Second / 2)
			covered += p.origin().Dist(from)
		}
		if covered < 5000 || len(*moves) < 30 {
			t.Errorf("it covered only %.0f units, with %d jumps and landings", covered, len(*moves))
		}
	})
}

func TestABotAloneIsPredicted(t *testing.T) {
	for _, name := range New().MapNames() {
		g := New()
		g.DefaultMap = name
		alone(t, g, func(m *gametest.Match[Input], p *player) {
			think := g.NewBot()
			taken := collect[PickedUp](p)
			p.each = append(p.each, func() { p.input = think(p.Senses()) })
			m.Run(40 * time.Second)
			if len(*taken) < 8 {
				t.Errorf("%s: it took only %d items", name, len(*taken))
			}
		})
	}
}

func motions(t *testing.T, events *[]game.Event[Moved]) (counts [HookCaught + 1]int) {
	for _, event := range *events {
		counts[event.Value.Motion]++
		if !event.Predicted || event.Withdrawn {
			t.Errorf("want every move predicted, and none withdrawn: got %+v", event)
		}
	}
	return counts
}

func trigger(class string, x int, keys ...string) string {
	return entity(class, append(keys, brush("trigger", x, -64, 0, x+32, 64, 32))...)
}

func TestPadIsPredicted(t *testing.T) {
	g := yard(trigger("trigger_push", 100, "target=top"), entity("target_position", "targetname=top", "origin=400 0 400"))
	alone(t, g, func(m *gametest.Match[Input], p *player) {
		moves := collect[Moved](p)
		p.input.Forward = 1
		m.Run(3 * time.Second)
		equal(t, "motions", motions(t, moves), [...]int{Launched: 1, LandedHard: 1, HookCaught: 0})
	})
}

func TestTeleporterIsPredictedAndTurnsTheHost(t *testing.T) {
	g := yard(trigger("trigger_teleport", 100, "target=out"), entity("misc_teleporter_dest", "targetname=out", "origin=600 -400 30", "angle=90"))
	alone(t, g, func(m *gametest.Match[Input], p *player) {
		trips := collect[Teleported](p)
		turns := followTurns(p)
		p.input.Forward = 1
		m.Run(1500 * time.Millisecond)
		equal(t, "predicted", only(t, trips).Predicted, true)
		if at := p.origin(); len(*turns) != 2 || (*turns)[1] != 90 || at.Y < -200 {
			t.Errorf("turned to %v and ran to %v: want a turn for the spawn, one to 90, and a run that way", *turns, at)
		}
	})
}

// followTurns turns a player's view as a host does, and lists the turns.
func followTurns(p *player) *[]float64 {
	var turns []float64
	p.each = append(p.each, func() {
		if yaw, turn := Turn(p.Client.Client); turn {
			turns = append(turns, yaw)
			p.input.Aim = physics.Angles{Yaw: yaw}
		}
	})
	return &turns
}

func TestLiftIsPredicted(t *testing.T) {
	g := yard(entity("func_plat", "height=192", block(200, -64, 192, 328, 64, 200)), entity("func_wall", block(328, -64, 0, 1000, 64, 200)))
	alone(t, g, func(m *gametest.Match[Input], p *player) {
		p.input.Forward = 1
		m.Run(6 * time.Second)
		if at := p.origin(); at.Z < 220 || at.X < 400 {
			t.Errorf("it is at %v: want it off the top of the lift", at)
		}
	})
}

func TestDoorIsPredicted(t *testing.T) {
	alone(t, yard(entity("func_door", "angle=-1", block(200, -64, 0, 216, 64, 128))), func(m *gametest.Match[Input], p *player) {
		p.input.Forward = 1
		m.Run(3 * time.Second)
		if at := p.origin(); at.X < 300 {
			t.Errorf("it is at %v: want it through the door", at)
		}
	})
}

func TestGrappleIsPredicted(t *testing.T) {
	alone(t, yard(), func(m *gametest.Match[Input], p *player) {
		moves := collect[Moved](p)
		p.aimAt(1000, 0, 600)
		p.input.Grapple = held
		m.Run(3500 * time.Millisecond)
		if at := p.origin(); at.Dist(physics.Vec3{X: 1000, Z: 600}) > 50 || own[Hook](p).Phase != HookHolding {
			t.Errorf("it is at %v with %+v: want it hanging from its hook", at, own[Hook](p))
		}
		// The flight alone takes 85 ticks, of which the round trip skips at least 12.
		if len(*moves) < 2 || (*moves)[1].Tick-(*moves)[0].Tick > 73 {
			t.Errorf("want the hook to catch early by the round trip: got %+v", *moves)
		}
		for i := range 40 {
			p.input.Grapple = netsync.Hold(i%4 != 0)
			p.aimAt(1000, float64(i%7*80-240), float64(200+i%5*150))
			m.Run(200 * time.Millisecond)
		}
		p.input.Grapple = 0
		m.Run(3 * time.Second)
		if counts := motions(t, moves); counts[HookCaught] < 8 || !own[components.Walker](p).OnGround {
			t.Errorf("want at least 8 catches, and a fall after the last: got %v at %v", counts, p.origin())
		}
	})
}

func TestEachPickupIsPredicted(t *testing.T) {
	type holdings struct {
		health, armour, rockets int16
		weapon                  Weapon
	}
	for class, want := range map[string]holdings{
		"item_health_small": {45, 0, 0, MachineGun}, "item_health": {65, 0, 0, MachineGun},
		"item_health_large": {90, 0, 0, MachineGun}, "item_health_mega": {140, 0, 0, MachineGun},
		"item_armor_shard": {40, 5, 0, MachineGun}, "item_armor_combat": {40, 50, 0, MachineGun}, "item_armor_body": {40, 100, 0, MachineGun},
		"ammo_rockets": {40, 0, 5, MachineGun}, "weapon_rocketlauncher": {40, 0, 10, RocketLauncher},
	} {
		t.Run(class, func(t *testing.T) {
			g := yard(entity(class, "origin=200 0 16"))
			hurt := false
			g.Server.Add("Hurt", func(s *game.Server) {
				for _, vitals := range game.Each[Vitals](s) {
					if !hurt {
						vitals.Health = 40
						hurt = true
					}
				}
			})
			alone(t, g, func(m *gametest.Match[Input], p *player) {
				taken := collect[PickedUp](p)
				p.input.Forward = 1
				m.RunUntil(time.Second, func() bool { return len(*taken) > 0 })
				vitals := game.Get[Vitals](p, p.Self())
				arsenal := game.Get[Arsenal](p, p.Self())
				equal(t, "at once", holdings{vitals.Health, vitals.Armour, arsenal.Ammo[RocketLauncher], arsenal.Next}, want)
				p.input.Forward = 0
				p.each = append(p.each, func() {
					for _, item := range game.Each[Item](p) {
						if item.BackTick <= p.Tick() {
							t.Fatalf("the item is back on the client at tick %d", p.Tick())
						}
					}
				})
				m.Run(2 * time.Second)
				equal(t, "predicted", only(t, taken).Predicted, true)
			})
		})
	}
}

// autoplay returns what some clients have counted in all after they have played.
func autoplay(t *testing.T, g *game.Game[Input], config game.ServerConfig, clients int, span time.Duration) (total game.Stats) {
	m := start(t, g, config)
	var joined []*gametest.Client[Input]
	for i := range clients {
		link := transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}, config.Seed*10+uint64(i))
		joined = append(joined, m.Join(gametest.JoinConfig{Link: link, FrameRate: 90}))
		joined[i].Autoplay()
	}
	m.Run(span)
	for _, c := range joined { // so that the last verdicts arrive
		c.Hold(Input{})
	}
	m.Run(time.Second)
	total.MispredictionsByField = map[string]int64{}
	for _, c := range joined {
		stats := c.Stats()
		total.HitsSeen = total.HitsSeen + stats.HitsSeen
		total.HitsConfirmed = total.HitsConfirmed + stats.HitsConfirmed
		total.HitsLate += stats.HitsLate
		total.Commands = total.Commands + stats.Commands
		total.MovesRun = total.MovesRun + stats.MovesRun
		total.Mispredictions += stats.Mispredictions
		for field, count := range stats.MispredictionsByField {
			total.MispredictionsByField[field] += count
		}
	}
	return total
}

func TestServerConfirmsTheHitsSeenOnTheLiving(t *testing.T) {
	g := New()
	tactics := defaultSettings()
	g.NewBot = func() func(*game.Senses) Input { return (&bot{settings: &tactics}).think } // it never flees
	share := func(mode netsync.Mode, seeds uint64) float64 {
		var living, confirmed, late int64
		for seed := range seeds {
			total := autoplay(t, g, game.ServerConfig{Bots: 5, Mode: mode, Seed: seed + 1}, 2, 25*time.Second)
			living = living + total.HitsSeen - total.HitsLate
			confirmed = confirmed + total.HitsConfirmed
			late = late + total.HitsLate
		}
		t.Logf("%v: %d of %d, and %d on the dead", mode, confirmed, living, late)
		if living < 50*int64(seeds) || late == 0 && seeds > 2 {
			t.Error("there was too little fighting")
		}
		return float64(confirmed) / float64(living)
	}
	if exact := share(netsync.ModeExact, 12); exact < 0.99 {
		t.Errorf("%.1f%% were confirmed: want 99%%", 100*exact)
	}
	if off := share(netsync.ModeOff, 2); off > 0.7 {
		t.Errorf("%.1f%% were confirmed with no compensation: want far fewer", 100*off)
	}
}

func TestMispredictionsInAFight(t *testing.T) {
	total := autoplay(t, New(), game.ServerConfig{Seed: 1}, 8, 30*time.Second)
	rate := float64(total.Mispredictions) / float64(total.Commands)
	t.Logf("%.2f%% of commands were mispredicted, at %.2f moves per command: %v", 100*rate, float64(total.MovesRun)/float64(total.Commands), total.MispredictionsByField)
	if rate == 0 || rate > 0.1 {
		t.Error("want some, since players push and block each other, but under a tenth")
	}
}
