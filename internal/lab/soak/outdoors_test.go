package soak

import (
	"flag"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/lab/soak/outdoorgame"
)

var (
	outdoorSpan = flag.Duration("outdoors", 3*time.Minute, "how long TestOutdoors plays, in virtual time")
	outdoorSeed = flag.Uint64("seed", 1, "the seed of TestOutdoors")
)

// docs/server.md quotes what this logs with -outdoors 12h.
func TestOutdoors(t *testing.T) {
	var tally outdoorgame.Tally
	g, err := outdoorgame.New(&tally)
	if err != nil {
		t.Fatal(err)
	}
	config := short(*outdoorSeed, *outdoorSpan)
	config.Players = 4
	config.Overload = true
	config.Server.Uptime = 720 * time.Hour
	config.Progress = func(played time.Duration, _ int64, heapBytes uint64) {
		t.Logf("%v: a heap of %.1f MB", played.Round(time.Second), float64(heapBytes)/1e6)
	}
	report := mustPass(t, g, config)
	t.Logf("%+v\n%+v", report, tally)

	for what, count := range map[string]int{
		"bullet that hit": tally.BulletHits, "grenade": tally.Grenades, "player's death": tally.Deaths,
		"NPC's death": tally.NPCDeaths, "NPC's arrival": tally.NPCArrivals,
		"driver": tally.Drivers, "passenger": tally.Passengers, "driven metre": int(tally.DrivenMetres), "one run over": tally.RunOver,
		"broken joint": tally.BrokenJoints, "tick in slow motion": int(report.SlowTicks),
	} {
		if count == 0 {
			t.Errorf("there was no %s", what)
		}
	}
}
