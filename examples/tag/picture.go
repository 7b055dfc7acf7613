package tag

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// The colours, as 0xRRGGBB.
const (
	PersonColor = 0xb06cff
	BotColor    = 0x46d17a
	ItColor     = 0xff4d4d
	SafeColor   = 0xffffff
	FloorColor  = 0x1d2433
	WallColor   = 0x55627d
)

// Figure is a runner as any renderer should draw it.
type Figure struct {
	Origin      physics.Vec3
	Name        string
	Color, Ring uint32 // Ring is zero for none
}

// Figures lists the runners in a client's picture.
func Figures(c *game.Client[Input]) (figures []Figure) {
	for e := range game.Each[Runner](c) {
		pose, shown := c.Pose(e)
		p, known := c.Controller(e)
		if !shown || !known {
			continue
		}

		figure := Figure{Origin: pose.Origin, Name: c.PlayerName(p.ID), Color: PersonColor}
		if game.Get[components.Connection](c, p.Entity).Bot {
			figure.Color = BotColor
		}

		// Get reads the newest state, and not the one at view time, so that the ring moves with the announcement.
		runner := game.Get[Runner](c, e)
		if runner.It {
			figure.Ring = ItColor
		} else if c.Tick() < runner.SafeUntil {
			figure.Ring = SafeColor
		}
		figures = append(figures, figure)
	}
	return figures
}

// Arrow returns a triangle at the edge of the screen that points to a runner, or false if the runner is in view.
// Both the runner's place and the screen's size are in pixels.
func Arrow(to, screen physics.Vec2) (corners [3]physics.Vec3, offScreen bool) {
	const (
		marginPixels     = 14
		lengthPixels     = 28
		halfAngleDegrees = 24
	)
	middle := physics.Vec3{X: screen.X / 2, Y: screen.Y / 2}
	offset := physics.Vec3{X: to.X, Y: to.Y}.Sub(middle)
	if math.Abs(offset.X) <= middle.X && math.Abs(offset.Y) <= middle.Y {
		return corners, false
	}

	// The tip is where the line from the middle to the runner first meets the margin.
	shareToSide := (middle.X - marginPixels) / math.Abs(offset.X)
	shareToTop := (middle.Y - marginPixels) / math.Abs(offset.Y)
	tip := middle.AddScaled(offset, min(shareToSide, shareToTop))

	back := offset.Normalize().Scale(-lengthPixels)
	left := tip.Add(back.RotateZ(halfAngleDegrees))
	right := tip.Add(back.RotateZ(-halfAngleDegrees))
	return [3]physics.Vec3{tip, left, right}, true
}

const announcementTime = 3 * time.Second

// latestTag keeps a Tagged event on screen for a while. The event itself lasts only one frame.
type latestTag struct {
	text      string
	untilTick int64
}

func announce(c *game.Client[Input]) {
	for event := range game.Events[Tagged](c) {
		latest := game.Local[latestTag](c)
		latest.text = c.PlayerName(event.Value.By) + " tagged " + c.PlayerName(event.Value.Whom)
		latest.untilTick = c.Tick() + c.Ticks(announcementTime)
	}
}

// Announcement says who has just tagged whom. After that it reminds the chaser, and is empty for everyone else.
func Announcement(c *game.Client[Input]) string {
	if latest := game.Local[latestTag](c); c.Tick() < latest.untilTick {
		return latest.text
	}
	if self := game.Get[Runner](c, c.Self()); self != nil && self.It {
		return "You are it"
	}
	return ""
}
