package replay

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
)

// Send gives a player the pictures of another's present body, newest first.
func (r *Recorder) Send(to, of *player.Player) {
	ring := r.rings[of.ID]
	if ring == nil || to.Link == nil {
		return
	}
	var out bitio.Writer
	var self components.ID
	coder := newCoder(r.world.Def)
	filter := r.rules.ReplayFilter(to)
	newest := of.LastCommand()
	for number := newest; number > newest-r.ticks && out.Len() < 8*maxBytes; number-- {
		picture := ring[number%r.ticks]
		if picture.Command != number {
			continue
		}
		self = cmp.Or(self, picture.Self)
		if picture.Self != self {
			break
		}
		picture.things = slices.DeleteFunc(slices.Clone(picture.things), func(t thing) bool {
			return t.id != picture.Self && t.id != picture.Hit && filter.Withholds(picture.Eye, &t.sighting)
		})
		out.Bool(true)
		coder.write(&out, &picture)
	}
	out.Bool(false)

	for chunk := range slices.Chunk(out.AppendTo(nil), control.ChunkBytes) {
		to.Link.SendMessage(append([]byte{byte(control.KindReplay)}, chunk...))
	}
	to.Link.SendMessage([]byte{byte(control.KindReplay)})
}
