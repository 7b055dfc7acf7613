package arena

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
)

func TestNoBodyWhileLoading(t *testing.T) {
	m := start(t, New(), game.ServerConfig{})
	p := enter(m, badLink)
	if err := m.Server.ChangeMap("skyline"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{false, true} {
		m.Run(50 * time.Millisecond)
		_, embodied := m.Server.Self(p.Player())
		equal(t, "has a body", embodied, want)
		m.Run(2 * time.Second)
	}
}

func TestTheCountdownWaitsForSomeoneToSeeItAndHoldsFire(t *testing.T) {
	m := start(t, NewWithCountdown(), game.ServerConfig{})
	p := enter(m, badLink)
	match := game.Single[Match](m.Server)
	if left := match.StartTick - m.Server.Tick(); left < 165 {
		t.Errorf("the first picture came with %d ticks of 180 left", left)
	}
	p.input.Fire = held
	m.Run(2500 * time.Millisecond)
	equal(t, "shots in the countdown", p.Stats().Shots, 0)
	m.Run(time.Second)
	equal(t, "fires after it", p.Stats().Shots > 0, true)
}

func TestTheScoreTellsAccuracyAndDamage(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "loadout=all")
	shooter := lineUp(m, Shotgun, 0, 400)[0]
	shooter.aimAt(400, 0, 24)
	click(m, 1200*time.Millisecond, shooter)
	shooter.aimAt(0, 400, 24)
	click(m, tallyPeriod+time.Second, shooter)
	if score := game.Get[Score](shooter, shooter.Player().Entity); score.AccuracyPercent != 50 || score.Damage < 10 || score.Damage > 100 {
		t.Errorf("a hit and a miss gave %+v", score)
	}
}

func TestTimesAsPeopleTypeThem(t *testing.T) {
	limit := setting(t, New(), "time-limit").Value
	for typed, shown := range map[string]string{"10": "10m", "15M": "15m", "90s": "1m30s", "60": "1h", "1.5": "1m30s", "0": "0s", "70m": "1h10m"} {
		if err := limit.Set(typed); err != nil || limit.String() != shown {
			t.Errorf("%q gave %q, %v", typed, limit, err)
		}
	}
}

func TestASpawnGivesItsItemsAndWhatIsSkippedIsSaidOnce(t *testing.T) {
	var log strings.Builder
	m := start(t, New(), game.ServerConfig{Map: "../../physics/maps/testdata/small/spawn_gives_weapon.map", Logger: slog.New(slog.NewTextHandler(&log, nil))})
	equal(t, "weapon", own[Fighter](enter(m, badLink)).Weapon, Railgun)
	for _, name := range []string{"../../physics/maps/testdata/small/func_geo_floor.map", "Skyline", "../../physics/maps/testdata/small/func_geo_floor.map"} {
		if err := m.Server.ChangeMap(name); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, "warnings", strings.Count(log.String(), "func_geo (1)"), 1)
}

func TestItemsThatTheArenaLacksAreNamed(t *testing.T) {
	var log strings.Builder
	g := yard(entity("item_quad", "origin=100 0 25"), entity("item_health", "origin=200 0 25"), entity("item_crate", "origin=300 0 16"))
	start(t, g, game.ServerConfig{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	equal(t, "warnings of just that item", strings.Count(log.String(), `skipped="item_quad (1)"`), 1)
}
