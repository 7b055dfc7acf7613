package replay

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/physics"
)

// raysPerThing is the budget for proving that walls hid one entity in one picture.
const raysPerThing = 16

// Send gives a player the pictures of another's present body, newest first.
func (r *Recorder) Send(to, of *server.Player) {
	ring := r.rings[of.ID]
	newest := of.Inbox.Last.Number
	if ring == nil || to.Conn == nil {
		return
	}
	var out bitio.Writer
	coder := newCoder(r.Def)
	censor := censor{Server: r.Server, to: to}
	var self components.ID
	for number := newest; number > newest-r.ticks && out.Len() < 8*maxBytes; number-- {
		picture := ring[number%r.ticks]
		if picture.Command != number {
			continue
		}
		self = cmp.Or(self, picture.Self)
		if picture.Self != self {
			break
		}
		picture.things = slices.DeleteFunc(slices.Clone(picture.things), func(t thing) bool { return censor.withholds(&picture, &t) })
		out.Bool(true)
		coder.write(&out, &picture)
	}
	out.Bool(false)
	for chunk := range slices.Chunk(out.AppendTo(nil), control.ChunkBytes) {
		to.SendMessage(append([]byte{byte(control.KindReplay)}, chunk...))
	}
	to.SendMessage([]byte{byte(control.KindReplay)})
}

// censor keeps a replay from telling a player of more than could be seen in it.
type censor struct {
	*server.Server
	to     *server.Player
	viewer sight.Viewer
	target sight.Volume
}

func (c *censor) withholds(picture *Picture, t *thing) bool {
	if t.id == picture.Self || t.id == picture.Hit {
		return false
	}
	if !t.sent {
		return true
	}
	if t.controller == c.to.ID {
		return false
	}
	if e, alive := c.Entity(t.id); alive && c.Visible != nil && !c.Visible(c.to, e) {
		return true
	}
	if t.radiusUnits == 0 || t.group != 0 && t.group == c.Subject(c.to.ID).Group {
		return false
	}
	scene := c.Scene
	scene.Doors = nil // they may have been elsewhere
	c.viewer.Reset(raysPerThing)
	c.viewer.Fill(&scene, &sight.Reach{From: picture.Eye, Overhang: physics.Box{}.Grow(1)}, c.Tick())
	c.target.Fill(&scene, &sight.Reach{From: t.pose.Origin, Overhang: physics.Box{}.Grow(t.radiusUnits)}, c.Tick())
	return c.viewer.Hidden(&scene, &c.target)
}
