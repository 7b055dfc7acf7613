package transport

import (
	"errors"
	"fmt"
	"time"
)

const (
	maxDelay = 10 * time.Second
	maxBurst = 1000
)

// Conditions describes one direction of a simulated link. The zero value is a
// perfect one.
type Conditions struct {
	// Delay is the mean time one way, at most 10 s.
	Delay time.Duration
	// Jitter varies each packet's delay uniformly by up to this much either
	// way, so packets sent close together can swap. No delay is below zero.
	Jitter time.Duration
	// Loss is the share of packets lost, from 0 to 1. 1 is an outage.
	Loss float64
	// Burst is the mean length, in packets, of a run of losses at the same
	// overall Loss. At 1 or less, losses are independent.
	Burst float64
	// Duplicate is the share of packets that arrive twice.
	Duplicate float64
	// Reorder is the share of packets held back 60 ms, for others to overtake.
	Reorder float64
	// BytesPerSecond is the rate above which packets are dropped. A quarter of
	// a second's worth may go at once. 0 is no limit.
	BytesPerSecond int
	// Queue, with BytesPerSecond, makes packets above the rate wait their turn,
	// as in a router, and drops only those that would wait longer than this, at
	// most 10 s. Each then counts with its headers.
	Queue time.Duration
	// OtherBytesPerSecond is someone else's traffic through that queue.
	OtherBytesPerSecond int
}

// Link describes a simulated link. The same Seed gives the same sequence of
// delays and losses.
type Link struct {
	Up   Conditions // client to server
	Down Conditions // server to client
	Seed uint64
}

// Symmetric returns a link with the same conditions each way, so its round trip is twice their Delay.
func Symmetric(eachWay Conditions, seed uint64) Link {
	return Link{Up: eachWay, Down: eachWay, Seed: seed}
}

// Validate names the first setting that is out of range.
func (l Link) Validate() error {
	if err := l.Up.validate(); err != nil {
		if l.Up == l.Down {
			return fmt.Errorf("link: %w", err)
		}
		return fmt.Errorf("link to the server: %w", err)
	}
	if err := l.Down.validate(); err != nil {
		return fmt.Errorf("link from the server: %w", err)
	}
	return nil
}

func (c Conditions) validate() error {
	switch {
	case c.Delay < 0 || c.Delay > maxDelay:
		return fmt.Errorf("the one-way delay is %v, and must be from 0 to %v", c.Delay, maxDelay)
	case c.Jitter < 0 || c.Jitter > maxDelay:
		return fmt.Errorf("jitter is %v, and must be from 0 to %v", c.Jitter, maxDelay)
	case !within(c.Loss, 1):
		return notAShare("loss", c.Loss)
	case !within(c.Duplicate, 1):
		return notAShare("duplicate", c.Duplicate)
	case !within(c.Reorder, 1):
		return notAShare("reorder", c.Reorder)
	case !within(c.Burst, maxBurst):
		return fmt.Errorf("burst is %v, and must be from 0 to %d packets", c.Burst, maxBurst)
	case c.BytesPerSecond < 0:
		return fmt.Errorf("bytes per second is %d, and must be positive, or 0 for no limit", c.BytesPerSecond)
	case c.Queue < 0 || c.Queue > maxDelay:
		return fmt.Errorf("the queue is %v, and must be from 0 to %v", c.Queue, maxDelay)
	case c.Queue > 0 && c.BytesPerSecond == 0:
		return errors.New("a queue needs a rate to drain at")
	case c.OtherBytesPerSecond < 0:
		return fmt.Errorf("other traffic is %d bytes a second, and must be 0 or more", c.OtherBytesPerSecond)
	case c.OtherBytesPerSecond > 0 && c.Queue == 0:
		return errors.New("other traffic needs a rate and a queue to fill")
	}
	return nil
}

// within is false for NaN.
func within(value, most float64) bool { return value >= 0 && value <= most }

func notAShare(name string, value float64) error {
	return fmt.Errorf("%s is %v, and must be a share from 0 to 1 (0.05 is 5%%)", name, value)
}
