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
	// Rate is 1 if it is zero. A clip that is already playing takes up a new rate where it is. One that plays once
	// starts at its end if the rate is negative.
	Rate float64
	// Fade is how long the clip takes to cross-fade from the last one: at most 255 ticks. If three clips are still fading
	// into each other, it waits until the oldest has faded out. With no Fade it cuts in at once.
	Fade time.Duration
	// Restart starts a clip again if it is already playing.
	Restart bool
}

// Start changes an animation of this model at a tick, unless that is already as asked. It mostly rewrites just one
// components.Play, so little is sent.
func (m *Model) Start(a *components.Animation, play Play, tick int64, tickRate int) (err error) {
	layer, waiting := &a.Body, &a.NextBody
	if play.Upper {
		layer, waiting = &a.Upper, &a.NextUpper
	}

	plays, count := newestFirst(layer, waiting)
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
	c := m.clip(next.Clip)
	switch ticks := ticksOld(&newest, netsync.AtTick(tick)); {
	case continues && ticks < float64(newest.FadeTicks):
		// It keeps its start and its fade, and is given the start in the clip that takes it through where it is.
		ticks = max(ticks, 0)
		reached := c.within(secondsInto(&newest, ticks, tickRate))
		plays[0].Haste = next.Haste
		plays[0].FromSeconds += reached - secondsInto(plays[0], ticks, tickRate)
		return nil
	case continues:
		next.FromSeconds = c.within(secondsInto(&newest, ticks, tickRate))
	case c != nil && c.once && play.Rate < 0:
		next.FromSeconds = c.Seconds
	}
	place(layer, waiting, next)
	return nil
}

// place puts a play in a layer. If the three there all still show, it waits until the oldest does not.
func place(layer *components.Layer, waiting *components.Play, next components.Play) {
	var none components.Play
	plays, count := newestFirst(layer, &none)
	if *waiting != none {
		if count > 0 && next.StartTick-waiting.StartTick > 0 {
			*plays[count-1] = *waiting
			plays, count = newestFirst(layer, &none)
		}
		*waiting = none
	}

	switch {
	case count > 0 && next.StartTick-plays[0].StartTick <= 0: // the newest play has not been drawn yet, so is replaced
		next.StartTick = plays[0].StartTick
		*plays[0] = next
	case count < len(layer):
		layer[slices.Index(layer[:], none)] = next
	default:
		ticksLeft := func(p *components.Play) int32 { return p.StartTick + int32(p.FadeTicks) - next.StartTick }
		if wait := min(ticksLeft(plays[0]), ticksLeft(plays[1])); wait > 0 && next.FadeTicks > 0 {
			next.StartTick += wait
			*waiting = next
		} else {
			*plays[count-1] = next
		}
	}
}
