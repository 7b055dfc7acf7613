package island

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// tap presses a button for a moment, and waits for the server's answer.
func tap(m *testMatch, c *testClient, input Input) {
	c.Hold(Input{Aim: input.Aim})
	m.Run(50 * time.Millisecond)
	c.Hold(input)
	m.Run(50 * time.Millisecond)
	c.Hold(Input{Aim: input.Aim})
	m.Run(time.Second)
}

// aimAt returns the aim that puts a point under a client's crosshair.
func aimAt(c *testClient, point vec) (aim physics.Angles) {
	for range 4 {
		aim = physics.AnglesOf(point.Sub(c.BoomCamera(c.Eye(c.Self()), aim, WalkingBoom)))
	}
	return aim
}

func chestOf(c *testClient) vec { return c.Eye(c.Self()).Add(vec{Z: -0.4 * Metre}) }

// enemies stands two players of different squads 20 m apart, in the open middle of a village.
func enemies(t *testing.T) (m *testMatch, a, b *testClient) {
	m = quietMatch(t)
	across := vec{X: 10 * Metre}.RotateZ(135)
	a, b = joinAt(m, laggy, Villages()[0].Add(across)), joinAt(m, laggy, Villages()[0].Sub(across))
	for _, e := range []game.Entity{b.Self(), b.Player().Entity} {
		game.Set(m.Server, b.OnServer(e), components.Group{Number: 2})
	}
	m.Run(time.Second)
	return m, a, b
}

var (
	firing = netsync.Hold(true)
	using  = Input{Use: netsync.Hold(true)}
)

func TestKillingTheLastEnemyWinsTheMatch(t *testing.T) {
	m, a, b := enemies(t)
	shot := Input{Aim: aimAt(a, chestOf(b)), Fire: firing}
	tap(m, a, shot)
	if health := soldierOf(m, b).Health; health != FullHealth-rifles[Carbine].damage {
		t.Fatalf("one shot leaves a health of %d", health)
	}
	a.Hold(shot)
	m.Run(3 * time.Second)
	match, loser := game.Single[Match](a), game.Get[Record](b, b.Player().Entity)
	if !match.Decided() || match.Winner != 1 || loser.Place != 2 || game.Get[Record](a, a.Player().Entity).Kills != 1 {
		t.Errorf("the match is %+v, and the loser %+v", match, loser)
	}
}

func TestAWallStopsBulletsUntilItBreaks(t *testing.T) {
	m, a, b := enemies(t)
	shot := Input{Aim: aimAt(a, chestOf(b)), Fire: firing}
	tap(m, b, Input{Aim: aimAt(b, chestOf(a)), Build: netsync.Hold(true)})
	a.Hold(shot)
	m.Run(1500 * time.Millisecond)
	if got := soldierOf(m, b); got.Health != FullHealth || got.Walls != 2 {
		t.Fatalf("behind a wall, the builder is %+v", got)
	}
	m.Run(time.Second)
	if soldierOf(m, b).Health == FullHealth {
		t.Error("the wall has not broken")
	}
}

func TestABystanderDrawsABulletWhereItsShooterDoes(t *testing.T) {
	m, a, b := enemies(t)
	aim := physics.Angles{Pitch: 3, Yaw: -40}
	ends := map[*testClient][]vec{}
	pulled := false
	for _, c := range []*testClient{a, b} {
		c.Script(func() Input {
			for bullet := range c.Bullets() {
				if bullet.Ended && bullet.HitWall {
					ends[c] = append(ends[c], bullet.To)
				}
			}
			for range game.Each[components.Missile](b) {
				t.Fatal("the bystander was sent the bullet's entity")
			}
			return Input{Aim: aim, Fire: netsync.Hold(c == a && pulled)}
		})
	}
	for _, pulled = range []bool{false, true} {
		m.Run(100 * time.Millisecond)
	}
	pulled = false
	m.Run(2 * time.Second)
	if len(ends[a]) != 1 || len(ends[b]) != 1 || ends[a][0].Dist(ends[b][0]) > 0.5*Metre {
		t.Errorf("the shooter saw it end at %v, and the bystander at %v", ends[a], ends[b])
	}
}

func TestLootIsInEveryHouseAndIsPickedUpOnce(t *testing.T) {
	m := quietMatch(t)
	items := m.Server.Map().Items
	for _, item := range items {
		if _, found := m.Server.FindPath(NearestVillage(item.Origin), item.Origin, 0); !found {
			t.Errorf("there is no way to %v", item.Origin)
		}
	}
	c := joinAt(m, laggy, items[0].Origin)
	m.Run(time.Second)
	soldierOf(m, c).Health-- // or a medical kit would not count
	loot, inReach := LootInReach(m.Server.World, c.OnServer(c.Self()))
	if !inReach || len(items) != 2*housesPerVillage*villageCount {
		t.Fatalf("of %d pieces of loot, none is in reach", len(items))
	}
	game.Get[Loot](m.Server, loot).Kind = Planks
	m.Run(time.Second)
	tap(m, c, using)
	tap(m, c, using)
	if walls := soldierOf(m, c).Walls; walls != 6 {
		t.Errorf("the soldier has %d walls", walls)
	}
}

func TestAJeepCarriesADriverAndAPassengerAndStaysWhenTheyLeave(t *testing.T) {
	m := quietMatch(t)
	jeep := jeepsOf(m.Server)[0]
	start, _ := m.Server.Pose(jeep)
	beside := vec{Y: 1.6 * Metre}.RotateZ(start.Angles.Yaw)
	driver, passenger := joinAt(m, laggy, start.Origin.Add(beside)), joinAt(m, laggy, start.Origin.Sub(beside))
	m.Run(time.Second)
	tap(m, driver, using)
	tap(m, passenger, using)

	driver.Hold(Input{Forward: 1})
	m.Run(3 * time.Second)
	if metres := passenger.Eye(passenger.Self()).Dist(start.Origin) / Metre; metres < 25 {
		t.Fatalf("the passenger has gone %.0f m", metres)
	}
	tap(m, passenger, using)
	driver.Close()
	m.Run(5 * time.Second)
	_, seated := JeepOf(passenger.World, passenger.Self())
	if end, present := m.Server.Pose(jeep); seated || !present || end.Velocity.Len() > 1 {
		t.Errorf("the passenger is seated: %v. The jeep is %+v", seated, end)
	}
}

func TestTheStormHurtsOnlyOutsideItsCircle(t *testing.T) {
	m, a, b := enemies(t)
	circle := Circle{Centre: a.Eye(a.Self()), Radius: 5 * Metre}
	*game.Single[Storm](m.Server) = Storm{From: circle, To: circle, StartTick: m.Server.Tick(), EndTick: math.MaxInt32}
	m.Run(5 * time.Second)
	if inside, outside := soldierOf(m, a).Health, soldierOf(m, b).Health; inside != FullHealth || outside != FullHealth-5 {
		t.Errorf("inside it leaves %d, and outside %d", inside, outside)
	}
}

func TestSentriesPatrolAndShootAVisitor(t *testing.T) {
	m := newMatch(t)
	started := map[game.Entity]vec{}
	for body := range game.Each[sentry](m.Server) {
		started[body] = game.Get[components.Transform](m.Server, body).Origin
	}
	m.Run(5 * time.Second)
	moved := 0
	for body, from := range started {
		if game.Get[components.Transform](m.Server, body).Origin.Dist(from) > 2*Metre {
			moved++
		}
	}
	c := joinAt(m, laggy, Villages()[0])
	m.Run(4 * time.Second)
	if health := soldierOf(m, c).Health; len(started) != 50 || moved < 45 || health == FullHealth {
		t.Errorf("%d of %d have moved, and the visitor's health is %d", moved, len(started), health)
	}
}

func TestAHillHidesAnEnemyButNotASquadMate(t *testing.T) {
	m, a, enemy := enemies(t)
	mate := joinAt(m, laggy, Villages()[0])
	sees := func(c *testClient) bool {
		body, _ := a.Entity(c.ID(c.Self()))
		_, shown := a.Pose(body)
		return shown
	}
	for range 30 {
		at := dryPoint(m.Server.Rand(), Villages()[0], 400*Metre)
		place(m.Server, enemy.OnServer(enemy.Self()), at)
		place(m.Server, mate.OnServer(mate.Self()), at.Add(vec{X: Metre}))
		m.Run(1500 * time.Millisecond)
		if !sees(mate) {
			t.Fatalf("a squad-mate at %v is withheld", at)
		} else if !sees(enemy) {
			return
		}
	}
	t.Error("the enemy was never withheld")
}

func TestANewcomerWatchesOnceTheStormIsUnderWay(t *testing.T) {
	m, _, _ := enemies(t)
	game.Single[Storm](m.Server).Stage = 1
	late := m.Join(laggy)
	m.Run(2 * time.Second)
	if record := game.Get[Record](late, late.Player().Entity); !late.Self().IsZero() || record.Watched == 0 {
		t.Errorf("it has the body %v, and the record %+v", late.Self(), record)
	}
}

func TestALivingPlayerWhoseLinkFailsLandsAgain(t *testing.T) {
	m := quietMatch(t)
	joinAt(m, laggy, Villages()[1])
	lost := joinAt(m, laggy, Villages()[0])
	back := laggy
	back.RejoinKey = lost.RejoinKey()
	lost.SetLink(transport.Symmetric(transport.Conditions{Loss: 1}, 1))
	m.Run(20 * time.Second)
	again := m.Join(back)
	m.Run(2 * time.Second)
	if again.Player().ID != lost.Player().ID || again.Self().IsZero() {
		t.Errorf("%v came back as %v, with the body %v", lost.Player(), again.Player(), again.Self())
	}
}

func TestAWallIsNotBuiltInAJeep(t *testing.T) {
	m := quietMatch(t)
	jeep, _ := m.Server.Pose(jeepsOf(m.Server)[0])
	c := joinAt(m, laggy, jeep.Origin.Add(vec{Y: 2 * Metre}.RotateZ(jeep.Angles.Yaw)))
	m.Run(time.Second)
	tap(m, c, Input{Aim: physics.Angles{Yaw: jeep.Angles.Yaw - 90}, Build: netsync.Hold(true)})
	if walls := soldierOf(m, c).Walls; walls != 3 {
		t.Errorf("the soldier has %d walls", walls)
	}
}
