package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/lab/accuracy"
)

// asNetlab makes the test binary the command itself, for the tests and for the clients that a load test starts.
const asNetlab = "HINDSIGHT_TEST_AS_NETLAB"

func TestMain(m *testing.M) {
	if os.Getenv(asNetlab) != "" {
		main()
	}
	m.Run()
}

func netlab[T any](t *testing.T, arguments string) (report T) {
	t.Helper()
	var errs strings.Builder
	command := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(arguments+" --json")...)
	command.Env = append(os.Environ(), asNetlab+"=1")
	command.Stderr = &errs
	out, err := command.Output()
	if err == nil {
		err = json.Unmarshal(out, &report)
	}
	if err != nil {
		t.Fatalf("netlab %s: %v\n%s%s", arguments, err, out, errs.String())
	}
	return report
}

// These are the corners of what accuracy --sweep covers. The command itself fails unless the rewind is exact.
func TestTheArenaIsExact(t *testing.T) {
	var reports []accuracy.Report
	for _, conditions := range []string{
		"--rtt 150ms --jitter 20ms --loss 0.05 --fps 60 --shots 1000",
		"--rtt 300ms --jitter 40ms --loss 0.2 --burst 3 --tick-rate 128 --snapshot-rate 32 --fps 30 --shots 300",
		"--tick-rate 20 --fps 240 --shots 200 --map skyline",
		"--rtt 100ms --loss 0.1 --budget 64 --fps 60 --shots 300",
	} {
		r := netlab[accuracy.Report](t, "accuracy --max-rewind 1s --max-wrong 0.01 "+conditions)
		if seen := r.Share(r.SeenHits); seen < 0.4 || seen > 0.6 || r.Share(r.ClampedShots) >= 0.01 {
			t.Errorf("%s: %+v", conditions, r)
		}
		reports = append(reports, r)
	}
	if reports[0].Disagreements() != 0 || reports[3].DeferredShare < 0.05 {
		t.Errorf("on a fair link: %+v\nwith a tight budget: %+v", reports[0], reports[3])
	}
	if seen := accuracy.Sum(reports).Targets; min(seen.Moving, seen.Airborne, seen.Crouched, seen.Teleporting, seen.Riding) == 0 {
		t.Errorf("the targets did not do everything: %+v", seen)
	}
}

func TestAFightIsJudgedAsItWasSeen(t *testing.T) {
	r := netlab[accuracy.Report](t, "accuracy --fight --loadout all --rtt 150ms --jitter 20ms --loss 0.05 --fps 60 --shots 800 --max-wrong 0.004")
	if r.Shots != 800 || r.EdgeShots < 400 || r.LateHits == 0 {
		t.Errorf("got %+v", r)
	}
}

func TestMaxWrongFailsWhateverTheCause(t *testing.T) {
	command := exec.CommandContext(t.Context(), os.Args[0], strings.Fields("accuracy --fight --trades off --rtt 250ms --fps 60 --shots 1500 --max-wrong 0")...)
	command.Env = append(os.Environ(), asNetlab+"=1")
	if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "the limit is 0%") || !strings.Contains(string(out), "shooter dead") {
		t.Errorf("it exits with %d:\n%s", command.ProcessState.ExitCode(), out)
	}
}

func TestOverQUIC(t *testing.T) {
	t.Run("accuracy", func(t *testing.T) {
		t.Parallel()
		if r := netlab[accuracy.Report](t, "accuracy --transport quic --players 4 --rtt 60ms --loss 0.05 --fps 60 --shots 40"); r.Shots != 40 || r.RewindMillis < 60 {
			t.Errorf("got %+v", r)
		}
	})
	t.Run("load", func(t *testing.T) {
		t.Parallel()
		r := netlab[map[string]float64](t, "load --transport quic --players 3 --duration 1s")
		if r["players"] != 3 || r["disconnects"] != 0 || min(r["ticks"], r["tick_p50_us"], r["down_bytes_per_client_s"], r["quic_down_bytes_per_client_s"]) <= 0 {
			t.Errorf("got %v", r)
		}
	})
}

func TestMap(t *testing.T) {
	r := netlab[struct {
		Brushes, Spawns, Movers int
		InSolid                 int `json:"spawns_in_solid"`
	}](t, "map ../../game/arena/maps/foundry.map")
	if r.Brushes < 100 || r.Spawns < 8 || r.Movers == 0 || r.InSolid != 0 {
		t.Errorf("got %+v", r)
	}
}
