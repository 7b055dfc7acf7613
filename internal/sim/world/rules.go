package world

import (
	"time"

	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// Ticks returns the nearest whole number of ticks.
func (w *World) Ticks(d time.Duration) int64 {
	return (int64(d)*int64(w.TickRate) + int64(time.Second)/2) / int64(time.Second)
}

// Span returns a duration of at most a few hours in ticks and fractions.
func (w *World) Span(d time.Duration) netsync.Time {
	return netsync.Time(d.Microseconds() * int64(w.TickRate) * int64(netsync.OneTick) / 1e6)
}

// IntervalTicks is the time between two snapshots.
func (w *World) IntervalTicks() int64 { return int64(w.TickRate / w.SnapshotRate) }

// Format is what the two halves of replication share.
func (w *World) Format() snapshot.Format {
	keep := w.Ticks(max(w.MaxRewind, w.MaxViewDelay) + LagAllowance)
	return snapshot.Format{Schema: &w.Def.Schema, Events: w.Def.Events, TickRate: w.TickRate, KeepTicks: keep}
}

// CommandFormat is what the two halves of input share.
func (w *World) CommandFormat() command.Format {
	return command.Format{Input: w.Def.Input, Requests: w.Def.Requests, TickRate: w.TickRate}
}

// SilenceTicks returns how late a command may be before a neutral one takes its number. A late command acts on a picture
// that is that much older, so the rewind limit bounds it too.
func (w *World) SilenceTicks() int64 { return max(w.Ticks(min(w.MaxRewind, MaxSilence)), 1) }
