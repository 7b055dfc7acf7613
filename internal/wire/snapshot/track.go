package snapshot

import "github.com/hindsight/hindsight/internal/wire/schema"

// trackNumber names one of a sender's tracks, for as long as its log may mention that. Zero is none.
type trackNumber uint16

// track is how far one client is with one slot. It fills one cache line.
type track struct {
	id uint32
	// waiting gains priority for each snapshot that the track is left out of.
	priority, waiting float32
	intervalTicks     int32
	trackFlags
	class   schema.Class
	refresh uint8
	watched bool // it is in the sender's list

	lastSeq   int64 // of the newest sample, or zero
	baseSeq   int64 // of the newest acknowledged sample that showed this entity to this class, or zero
	ackedTick int64 // of the newest acknowledged sample, or zero
	flipTick  int64 // when its entity or class changed, or it was shown or hidden
	restTick  int64 // the last snapshot that had nothing to say
}

type trackFlags struct {
	shown, essential, lagging bool
	// goneSinceBase is set if the client has acknowledged that the entity left view, since its baseline.
	goneSinceBase bool
}

// trackHistory is the part of a track that an entity in steady motion never touches.
type trackHistory struct {
	anchor anchor
	// tenantSeq is the first datagram since the track's entity or class changed.
	tenantSeq int64
	// baseTick is the baseline's while the track is goneSinceBase. Otherwise that is ackedTick.
	baseTick    int64
	laggingTick int64 // the last tick at which the acknowledged state was over LagTicks out of date
	sentTick    int64 // of the newest sample, if the track has an interval
}

// anchor is the newest sample that arrived and has left the log. A client may draw it for as long as no other follows.
type anchor struct {
	seq, tick int64
	entry     sentEntry
	// missedTick is that of the first lost sample since, that showed something else. It may be zero.
	missedTick int64
	// pinned is the state of the newest such sample that showed an entity, which was in the datagram pinnedSeq. The
	// store may have let it go.
	pinned    *Version
	pinnedSeq int64
}

// watched is a track that each snapshot looks at: one that is shown, or whose hiding is not yet acknowledged.
type watched struct {
	slot  uint16
	track trackNumber
	class schema.Class
	// idle is set while the client is up to date. The track is then left alone until the entity changes.
	idle bool
	// ended is set once the client knows that the entity has gone, just before the track leaves the list.
	ended bool
}
