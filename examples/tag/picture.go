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
	PersonColor, BotColor, ItColor, SafeColor = 0xb06cff, 0x46d17a, 0xff4d4d, 0xffffff
	FloorColor, WallColor                     = 0x1d2433, 0x55627d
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
		// The newest state, not the one at view time, so that the ring moves with the announcement.
		if runner := game.Get[Runner](c, e); runner.It {
			figure.Ring = ItColor
		} else if c.Tick() < runner.SafeUntil {
			figure.Ring = SafeColor
		}
		figures = append(figures, figure)
	}
	return figures
}

// Arrow returns a triangle at the edge of a screen that points to a place on it, or false if a runner there is in view.
func Arrow(to, screen physics.Vec2) (corners [3]physics.Vec3, offScreen bool) {
	middle := physics.Vec3{X: screen.X / 2, Y: screen.Y / 2}
	offset := physics.Vec3{X: to.X, Y: to.Y}.Sub(middle)
	if math.Abs(offset.X) <= middle.X && math.Abs(offset.Y) <= middle.Y {
		return corners, false
	}
	tip := middle.AddScaled(offset, min((middle.X-14)/math.Abs(offset.X), (middle.Y-14)/math.Abs(offset.Y)))
	back := offset.Normalize().Scale(-28)
	return [3]physics.Vec3{tip, tip.Add(back.RotateZ(24)), tip.Add(back.RotateZ(-24))}, true
}

type news struct {
	text      string
	untilTick int64
}

func announce(c *game.Client[Input]) {
	for event := range game.Events[Tagged](c) {
		text := c.PlayerName(event.Value.By) + " tagged " + c.PlayerName(event.Value.Whom)
		*game.Local[news](c) = news{text, c.Tick() + c.Ticks(3*time.Second)}
	}
}

// Announcement says who tagged whom, for three seconds. After that it reminds the chaser, and is otherwise empty.
func Announcement(c *game.Client[Input]) string {
	if latest := game.Local[news](c); c.Tick() < latest.untilTick {
		return latest.text
	}
	if own := game.Get[Runner](c, c.Self()); own != nil && own.It {
		return "You are it"
	}
	return ""
}
