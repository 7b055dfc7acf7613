package player

// Counts is game.Counts.
type Counts struct {
	Commands, NeutralCommands                                      int64
	EarlyCommands, ReplayedPackets, ExcessPackets                  int64
	FutureStamps, OldStamps, BackwardStamps, UnsentStamps, BadEyes int64
	LimitedStamps                                                  int64
	Datagrams, BytesDown, BytesUp                                  int64
	Entries, DeferredEntries, DroppedEvents                        int64
	LateBursts                                                     int64
}

// Total returns the player's counts, with those kept by its inbox, link and sender.
func (p *Player) Total() Counts {
	total := p.Counts
	total.EarlyCommands = p.Inbox.Early
	total.ReplayedPackets = p.Inbox.Replayed
	if p.Link == nil {
		return total
	}
	traffic := p.Link.Traffic()
	sent := p.Link.Sender().Stats
	total.Add(Counts{
		ExcessPackets: traffic.ExcessPackets, UnsentStamps: traffic.UnsentAcks,
		Datagrams: sent.Datagrams, BytesDown: traffic.MessageBytesDown + sent.Bytes, BytesUp: traffic.BytesUp,
		Entries: sent.Entries, DeferredEntries: sent.Deferred, DroppedEvents: sent.EventsDropped,
	})
	return total
}

func (c *Counts) fields() [18]*int64 {
	return [...]*int64{
		&c.Commands, &c.NeutralCommands, &c.EarlyCommands, &c.ReplayedPackets, &c.ExcessPackets, &c.FutureStamps,
		&c.OldStamps, &c.BackwardStamps, &c.UnsentStamps, &c.BadEyes, &c.LimitedStamps, &c.Datagrams, &c.BytesDown,
		&c.BytesUp, &c.Entries, &c.DeferredEntries, &c.DroppedEvents, &c.LateBursts,
	}
}

// Add adds another's counts to c.
func (c *Counts) Add(other Counts) {
	theirs := other.fields()
	for i, mine := range c.fields() {
		*mine += *theirs[i]
	}
}
