package events

import (
	"encoding/binary"

	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
)

// Prepare codes each unreliable event once, for all who will hear it. heard says whether any client is playing.
func (o *Outbox) Prepare(heard bool) {
	o.index.reset()
	if !heard {
		return
	}
	for i := range o.posted {
		event := &o.posted[i]
		if o.rules.NeedsVolume(&event.to) {
			if missing := len(o.posted) - len(o.volumes); missing > 0 {
				o.volumes = append(o.volumes, make([]sight.Volume, missing)...)
			}
			o.rules.Locate(&event.to, &o.volumes[i])
		}
		if o.world.Def.Timings[event.eventType] != world.Reliably {
			event.coded = o.store.Code(event.eventType, o.words[event.start:event.end])
			o.index.add(int32(i), event)
		}
	}
}

// Queue gives a client's sender the unreliable events that the client hears. Several workers may call it at once.
func (o *Outbox) Queue(worker int, p *player.Player) {
	sender := p.Link.Sender()
	o.candidates[worker] = o.index.candidates(p.ID, sender.ShownSlots(), o.candidates[worker])
	for _, i := range o.candidates[worker] {
		if event := &o.posted[i]; event.cause.Player == p.ID {
			sender.Queue(event.coded, event.cause.Command)
		} else if o.rules.Hears(p, &event.to) {
			sender.Queue(event.coded, 0)
		}
	}
}

// Finish sends the reliable events. It follows the update of the players' views, so that it goes by this tick's.
func (o *Outbox) Finish(players []*player.Player) {
	for i := range o.posted {
		if o.world.Def.Timings[o.posted[i].eventType] == world.Reliably {
			o.sendReliably(&o.posted[i], players)
		}
	}
	o.sent = len(o.posted)
}

func (o *Outbox) sendReliably(event *posted, players []*player.Player) {
	var body bitio.Writer
	o.store.WriteEvent(&body, event.eventType, o.words[event.start:event.end])
	message := body.AppendTo(binary.AppendVarint([]byte{byte(control.KindEvent)}, o.world.Tick()))
	for _, p := range players {
		if p.Link != nil && o.rules.Hears(p, &event.to) {
			p.Link.SendMessage(message)
		}
	}
}
