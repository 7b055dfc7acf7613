package model

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
)

// Play asks for a clip: see game.World.Animate.
type Play struct {
	// Clip names a clip or a gait. "" is the rest pose or, with Upper, whatever the body does.
	Clip string
	// Upper plays it on the upper body alone, over what the body plays. There, a clip that plays once fades out as
	// it ends.
	Upper bool
	// Rate is 1 if it is zero. A clip that is already playing takes up a new rate where it is.
	Rate float64
	// Fade is how long it takes over from the last clip, for at most 255 ticks.
	Fade time.Duration
	// Restart starts a clip again if it is already playing.
	Restart bool
}

// Start changes an animation of this model at a tick, unless that is already as asked. It rewrites just one
// components.Play, so little is sent.
func (m *Model) Start(a *components.Animation, play Play, tick int64, tickRate int) (err error) {
	layer := &a.Body
	if play.Upper {
		layer = &a.Upper
	}

	plays, count := newestFirst(layer)
	var newest components.Play
	if count > 0 {
		newest = *plays[0]
	}

	next := components.Play{Clip: newest.Clip, StartTick: int32(tick)}
	if play.Clip == "" {
		next.Clip = 0
	} else if c := m.clip(newest.Clip); c == nil || c.Name != play.Clip { // most calls name the same clip, and need no search
		next.Clip, err = m.Clip(play.Clip)
		if err != nil {
			return fmt.Errorf("model %s: %w", m.name, err)
		}
	}
	if play.Rate != 0 {
		const hasteSteps = 64 // as on the wire, so that a rate is recognised afterwards
		next.Haste = math.Round((play.Rate-1)*hasteSteps) / hasteSteps
	}

	continues := newest.Clip == next.Clip && !play.Restart
	if continues && (newest.Haste == next.Haste || next.Clip == 0) {
		return nil
	}
	next.FadeTicks = uint8(min(max(math.Round(play.Fade.Seconds()*float64(tickRate)), 0), math.MaxUint8))
	if continues {
		ticks := max(ticksOld(&newest, netsync.AtTick(tick)), 0)
		next.FromSeconds = m.clip(next.Clip).within(secondsInto(&newest, ticks, tickRate))
	}

	switch {
	case count > 0 && next.StartTick-newest.StartTick <= 0: // the newest play has not been drawn yet, so is replaced
		next.StartTick = newest.StartTick
		*plays[0] = next
	case count < len(layer):
		layer[slices.Index(layer[:], components.Play{})] = next
	default:
		*plays[count-1] = next
	}
	return nil
}
