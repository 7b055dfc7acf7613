package snapshot

import (
	"math/bits"
	"unsafe"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/schema"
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
	free      [12]*Version
	liveWords int
	small     slab[sized[[24]int32]]
	medium    slab[sized[[48]int32]]
	wide      slab[sized[[72]int32]]
	large     slab[sized[[96]int32]]
	headers   slab[Version]
	words     slab[int32]
}

// sized puts a version's words right behind it, which spares its readers a cache miss.
type sized[Words any] struct {
	Version
	storage Words
}

const versionOverheadWords = 24

// sizeClass rounds up to a multiple of 24 words, and beyond 96 to that times a power of two.
func sizeClass(words int) (class, capacity int) {
	units := max(words-1, 0) / 24
	if units < 4 {
		return units, 24 * (units + 1)
	}
	doublings := bits.Len(uint(units))
	return doublings + 1, 24 << doublings
}

// clone copies a record. sameBulk, if not nil, is a version whose Bulk is equal to the record's.
func (p *pool) clone(id uint32, tick int64, record *schema.Record, sameBulk *Version) *Version {
	v := p.take(record.Words)
	v.ID = id
	v.tick = tick
	v.Mask = record.Mask
	v.Bulk = nil
	switch {
	case len(record.Bulk) == 0:
	case sameBulk != nil:
		v.bulk = sameBulk.bulk
		v.Bulk = sameBulk.Bulk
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
		v.next.prefetch()
	} else {
		v = p.make(capacity)
	}
	v.refs = 1
	v.Words = append(v.Words[:0], words...)
	p.liveWords += capacity + versionOverheadWords
	return v
}

func (p *pool) make(capacity int) *Version {
	var v *Version
	var storage []int32
	switch capacity {
	case 24:
		both := p.small.one()
		v = &both.Version
		storage = both.storage[:]
	case 48:
		both := p.medium.one()
		v = &both.Version
		storage = both.storage[:]
	case 72:
		both := p.wide.one()
		v = &both.Version
		storage = both.storage[:]
	case 96:
		both := p.large.one()
		v = &both.Version
		storage = both.storage[:]
	default:
		v, storage = p.headers.one(), p.words.take(capacity)
	}
	v.Words = storage
	return v
}

func (p *pool) release(v *Version) {
	if v == nil {
		return
	}
	v.refs--
	if v.refs == 0 {
		class, capacity := sizeClass(len(v.Words))
		p.release(v.bulk)
		v.bulk = nil
		v.next = p.free[class]
		p.free[class] = v
		p.liveWords -= capacity + versionOverheadWords
	}
}

// prefetch asks for a version, which may be nil, and for the words that usually lie behind it.
func (v *Version) prefetch() {
	prefetch.Value((*[unsafe.Sizeof(sized[[48]int32]{})]byte)(unsafe.Pointer(v)))
}
