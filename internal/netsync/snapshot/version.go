package snapshot

import (
	"math/bits"

	"github.com/hindsight/hindsight/internal/netsync/schema"
)

// Version is an entity's state between two changes. It is shared, and never changes while anything refers to it.
type Version struct {
	schema.Record
	ID   uint32
	refs int32
	tick int64    // when the state began
	bulk *Version // whose Words are this one's Bulk
	next *Version // in a pool's free list
}

// pool reuses versions by size, so that a steady tick allocates nothing.
type pool struct {
	free      [26]*Version
	liveWords int
	versions  slab[Version]
	words     slab[int32]
}

const versionOverheadWords = 24

// sizeClass rounds up to a power of two, or to three quarters of one.
func sizeClass(words int) (class, capacity int) {
	power := max(bits.Len(uint(words)), 4)
	if capacity = 1 << power; words < capacity*3/4 {
		return 2 * (power - 4), capacity * 3 / 4
	}
	return 2*(power-4) + 1, capacity
}

// clone copies a record. sameBulk, if not nil, is a version whose Bulk is equal to the record's.
func (p *pool) clone(id uint32, tick int64, record *schema.Record, sameBulk *Version) *Version {
	v := p.take(record.Words)
	v.ID, v.tick, v.Mask, v.Bulk = id, tick, record.Mask, nil
	switch {
	case len(record.Bulk) == 0:
	case sameBulk != nil:
		v.bulk, v.Bulk = sameBulk.bulk, sameBulk.Bulk
		v.bulk.refs++
	default:
		v.bulk = p.take(record.Bulk)
		v.Bulk = v.bulk.Words
	}
	return v
}

func (p *pool) take(words []int32) *Version {
	class, capacity := sizeClass(len(words))
	v := p.free[class]
	if v != nil {
		p.free[class] = v.next
	} else {
		v = &p.versions.take(1)[:1][0]
		v.Words = p.words.take(capacity)
	}
	v.refs, v.Words = 1, append(v.Words[:0], words...)
	p.liveWords += capacity + versionOverheadWords
	return v
}

func (p *pool) release(v *Version) {
	if v == nil {
		return
	}
	if v.refs--; v.refs == 0 {
		class, capacity := sizeClass(len(v.Words))
		p.release(v.bulk)
		v.bulk, v.next, p.free[class] = nil, p.free[class], v
		p.liveWords -= capacity + versionOverheadWords
	}
}
