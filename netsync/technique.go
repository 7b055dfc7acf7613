package netsync

import (
	"fmt"
	"slices"
	"strings"
)

// Techniques is a set of netcode techniques. Configs use it to switch some off, which shows what each is for.
type Techniques uint32

// The techniques that only a server can switch off. It announces them, and its clients follow.
const (
	History         Techniques = 1 << iota // off: targets are tested where they are now
	Breaks                                 // off: poses blend across teleports and lives
	HitZones                               // off: the whole hitbox is one zone
	MissileShift                           // off: missiles meet targets where they are now
	MissileLead                            // off: missiles start at the muzzle, with no catch-up
	SkipCorrection                         // off: a late player freezes, then jumps
	NeutralCommands                        // off: a silent player hangs in the air
	TruePing                               // off: ping includes the wait for ticks and frames
	Trajectories                           // off: missiles are sent as a position in every snapshot
	Extrapolation                          // off: entities stop at their newest sample
	SharedSeed                             // off: the server's random numbers differ from the client's

	// The techniques that a client can also switch off for itself.

	Interpolation   // off: entities are drawn at the newest snapshot
	Prediction      // off: one's own entities wait for the server
	ReplayReuse     // off: every snapshot replays all unacknowledged commands
	ErrorSmoothing  // off: every correction snaps
	PredictedEvents // off: one's own events wait for the server
	ProjectileNudge // off: other players' missiles are drawn at view time
	EarlyTransition // off: new missiles and their events wait for view time
	AdaptiveDelay   // off: the view delay is one snapshot interval
	ClockSlew       // off: the clocks keep their first estimate
)

var techniqueNames = []string{
	"history", "breaks", "hit-zones", "missile-shift", "missile-lead", "skip-correction", "neutral-commands",
	"true-ping", "trajectories", "extrapolation", "shared-seed", "interpolation", "prediction", "replay-reuse",
	"error-smoothing", "predicted-events", "projectile-nudge", "early-transition", "adaptive-delay", "clock-slew",
}

// Has reports whether the set holds any of the given techniques.
func (t Techniques) Has(some Techniques) bool { return t&some != 0 }

// String returns the names that [Techniques.UnmarshalText] reads.
func (t Techniques) String() string {
	var names []string
	for i, name := range techniqueNames {
		if t.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// MarshalText writes the names, separated by commas.
func (t Techniques) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads names separated by commas, such as "skip-correction,true-ping".
func (t *Techniques) UnmarshalText(text []byte) error {
	var set Techniques
	for _, name := range strings.Fields(strings.ReplaceAll(strings.ToLower(string(text)), ",", " ")) {
		i := slices.Index(techniqueNames, name)
		if i < 0 {
			return fmt.Errorf("%q is not a technique: use %s", name, strings.Join(techniqueNames, ", "))
		}
		set |= 1 << i
	}
	*t = set
	return nil
}
