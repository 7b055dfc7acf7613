package world

import "time"

// The spans of time that shape the netcode. docs/netcode.md gives the reason for each.
const (
	// MaxExtrapolation is how far past its newest sample an entity is drawn.
	MaxExtrapolation = 50 * time.Millisecond
	// MaxBlendGap is the longest gap between two samples that is blended; across a longer one the older is held.
	MaxBlendGap = 500 * time.Millisecond
	// MaxSkipCorrection is how far a late player's published pose is extrapolated.
	MaxSkipCorrection = 100 * time.Millisecond
	// MaxEyeAge is how far before its command a shot's eye may lie, or three ticks if that is longer.
	MaxEyeAge = 100 * time.Millisecond
	// MaxSilence is how late a command may be, unless the rewind limit is shorter: see World.SilenceTicks.
	MaxSilence = 500 * time.Millisecond
	// MaxGapWait is how long a missing command is awaited once a later one has arrived.
	MaxGapWait = 70 * time.Millisecond
	// LagAllowance is how much older than the view a drawn sample can be and still be found by the broad phase.
	LagAllowance = 250 * time.Millisecond
)

const (
	// MaxControlled bounds the entities that one player controls.
	MaxControlled = 8
	// MaxPredicted is how many unacknowledged commands a client predicts before it holds.
	MaxPredicted = 256
	// MaxParents bounds a chain of attachments.
	MaxParents = 4
)

// PublishedStep is the precision of a published origin.
const PublishedStep = 0.125
