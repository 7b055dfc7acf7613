package snapshot

// slab hands out storage from blocks, each half as large as all before it, or in a large pool an eighth. A pool that creeps up to its high-water
// mark so allocates a few times, early, rather than a little in every tick.
type slab[T any] struct {
	rest  []T
	total int
}

// take returns an empty slice with room for count elements.
func (s *slab[T]) take(count int) []T {
	if len(s.rest) < count {
		s.rest = make([]T, max(16*count, s.total/8, min(s.total/2, 1024*count)))
		s.total += len(s.rest)
	}
	taken := s.rest[:0:count]
	s.rest = s.rest[count:]
	return taken
}

func (s *slab[T]) one() *T { return &s.take(1)[:1][0] }
