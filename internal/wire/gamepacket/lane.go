package gamepacket

import (
	"sync"
	"time"

	"github.com/hindsight/hindsight/internal/wire/pace"
)

const (
	// A report rides with a datagram this often, or goes in a probe if none has by probeInterval.
	reportInterval = 190 * time.Millisecond
	probeInterval  = 320 * time.Millisecond

	// A lane is shut once nothing has come for maxSilence, or no report of progress for maxUnconfirmed. Datagrams then
	// go by QUIC, which is also how a server learns of a client's new address.
	maxSilence     = 450 * time.Millisecond
	maxUnconfirmed = time.Second
	// Further ahead of the peer than this, a short counter could be misread.
	maxUnreported = 1 << (counterBits - 1)

	// A steady stream is overdue after twice its usual gap and overdueMargin. From then until maxSilence, a report goes
	// every alarmInterval, to tell the peer.
	overdueMargin = 30 * time.Millisecond
	alarmInterval = 50 * time.Millisecond
	// gapMemory is about how long the longest gap between arrivals counts as usual.
	gapMemory = 500 * time.Millisecond
	// A report shuts the lane if it shows that nothing came for leastMissed, and that missedPackets in a row were late by
	// lateMargin.
	leastMissed   = 80 * time.Millisecond
	missedPackets = 4
	lateMargin    = 20 * time.Millisecond

	// timedPackets is how many of the latest packets have their time of sending kept.
	timedPackets = 1024
)

// Lane is one end of a connection's game packets. It is open while reports show that they get through both ways.
// Its methods are safe for concurrent use.
type Lane struct {
	mutex    sync.Mutex
	number   uint16 // to write in each packet; zero on a server
	out, in  keys
	limit    pace.Limit
	reportAt time.Duration // when the last report left
	urgent   bool          // a probe is due at once

	sent, reported  uint64 // counters
	reportedArrived uint16
	confirmedAt     time.Duration
	missed          bool // the newest report says that packets have stopped arriving
	sentMillis      [timedPackets]uint16

	window   window
	arrived  uint16
	newestAt time.Duration
	usualGap time.Duration
}

// NewServerLane takes SecretBytes that were exported under ExporterLabel, and keeps them.
func NewServerLane(secret []byte) *Lane {
	return &Lane{out: newKeys(secret[:SecretBytes/2]), in: newKeys(secret[SecretBytes/2:])}
}

// NewClientLane also takes the number that the server gave the connection, which is not zero.
func NewClientLane(secret []byte, number uint16) *Lane {
	return &Lane{number: number, in: newKeys(secret[:SecretBytes/2]), out: newKeys(secret[SecretBytes/2:]), urgent: true}
}

func (l *Lane) isOpen(now time.Duration) bool {
	confirmed := l.reported > 0 && !l.missed && now-l.confirmedAt < maxUnconfirmed
	return confirmed && now-l.newestAt < maxSilence && l.sent-l.reported < maxUnreported
}

func (l *Lane) isOverdue(now time.Duration) bool {
	silence := now - l.newestAt
	return l.window.newest > 0 && silence > 2*l.usualGap+overdueMargin && silence < maxSilence
}

// alarmDue reports whether to tell the peer now that its packets are overdue.
func (l *Lane) alarmDue(now time.Duration) bool {
	return l.isOverdue(now) && now-l.reportAt >= alarmInterval
}

// LastingLoss is as [pace.Limit.LastingLoss], for the packets that this end sends.
func (l *Lane) LastingLoss() float64 {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.limit.LastingLoss()
}

// Budget is as [pace.Limit.Budget], or false while the lane is shut.
func (l *Lane) Budget(now time.Duration, sendsPerSecond, leastBytes, mostBytes int) (bytes int, open bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.limit.Budget(sendsPerSecond, leastBytes, mostBytes), l.isOpen(now)
}

// Seal makes a datagram's packet in buffer, or returns nil while the lane is shut.
func (l *Lane) Seal(now time.Duration, buffer, datagram []byte) []byte {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case !l.isOpen(now):
		return nil
	case now-l.reportAt >= reportInterval || l.alarmDue(now):
		return l.seal(now, buffer, reporting, datagram)
	}
	return l.seal(now, buffer, plain, datagram)
}

// Overdue reports whether the peer's packets have stopped coming, well before that shuts the lane. A client should
// then send by QUIC, as that is how a server learns of a new address.
func (l *Lane) Overdue(now time.Duration) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.isOverdue(now)
}

// Probe makes a packet with a report alone, or returns nil if none is due. Call it often, open or shut.
func (l *Lane) Probe(now time.Duration, buffer []byte) []byte {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	// A server waits for its client, which may know nothing of game packets.
	unasked := l.number == 0 && l.window.newest == 0
	due := l.urgent || now-l.reportAt >= probeInterval || l.alarmDue(now)
	if unasked || !due {
		return nil
	}
	return l.seal(now, buffer, probe, nil)
}

func (l *Lane) seal(now time.Duration, buffer []byte, kind int, datagram []byte) []byte {
	l.sent++
	l.limit.Sent(now, len(datagram))
	l.sentMillis[l.sent%timedPackets] = uint16(now.Milliseconds())
	packet := header{kind, l.sent}.appendTo(buffer[:0], l.number)
	headerBytes := len(packet)

	if kind != plain {
		held := min(max(now-l.newestAt, 0).Milliseconds(), heldTooLong)
		packet = report{uint16(l.window.newest), l.arrived, uint8(held)}.appendTo(packet)
		l.reportAt = now
		l.urgent = false
	}
	return l.out.seal(append(packet, datagram...), headerBytes, l.sent)
}

// Open takes a packet and its time of arrival, and returns its datagram if it has one, in the packet's own memory.
// A packet that is forged, damaged, repeated or too old changes nothing.
func (l *Lane) Open(at time.Duration, packet []byte) (datagram []byte, ok bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	h, headerBytes, ok := readHeader(packet, l.number == 0, l.window.oldest())
	if !ok || !l.window.fresh(h.counter) {
		return nil, false
	}
	body, ok := l.in.open(packet, headerBytes, h.counter)
	if !ok {
		return nil, false
	}

	if h.counter > l.window.newest {
		l.urgent = l.urgent || l.window.newest == 0 || at-l.newestAt > maxSilence
		l.noteGap(at - l.newestAt)
		l.newestAt = at
	}
	l.window.add(h.counter)
	l.arrived++
	if h.kind != plain {
		l.takeReport(at, readReport(body))
		body = body[reportBytes:]
	}
	return body, h.kind != probe
}

func (l *Lane) noteGap(gap time.Duration) {
	gap = min(max(gap, 0), gapMemory)
	forgotten := l.usualGap * gap / gapMemory
	l.usualGap = max(l.usualGap-forgotten, gap)
}

// showsMissed needs no round trip: packets that left soon after the newest to arrive should have come as soon after it.
func (l *Lane) showsMissed(behind uint64, heldMillis uint8) bool {
	if behind < missedPackets || behind >= timedPackets {
		return false
	}
	newest := l.sent - behind
	laterMillis := l.sentMillis[(newest+missedPackets)%timedPackets] - l.sentMillis[newest%timedPackets]
	later := time.Duration(laterMillis) * time.Millisecond
	held := time.Duration(heldMillis) * time.Millisecond
	return held >= max(later+lateMargin, leastMissed)
}

func (l *Lane) takeReport(at time.Duration, r report) {
	behind := uint64(uint16(l.sent) - r.newest)
	if behind <= l.sent-l.reported { // or else a later report has overtaken it
		l.missed = l.showsMissed(behind, r.heldMillis)
	}
	arrived := r.arrived - l.reportedArrived
	if arrived == 0 || behind >= l.sent-l.reported {
		return
	}
	newest := l.sent - behind
	l.limit.Delivered(int(min(uint64(arrived), newest-l.reported+windowPackets)), int(newest-l.reported))
	if behind < timedPackets && r.heldMillis != heldTooLong {
		millis := int(uint16(at.Milliseconds())-l.sentMillis[newest%timedPackets]) - int(r.heldMillis)
		l.limit.RoundTrip(at, time.Duration(millis)*time.Millisecond)
	}
	l.reported = newest
	l.reportedArrived = r.arrived
	l.confirmedAt = at
}
