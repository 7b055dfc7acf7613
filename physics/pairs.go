package physics

import (
	"slices"
)

// maxNeighbours bounds the pairs of a crowd that shares one place: two bodies that both have so many are not paired.
const maxNeighbours = 96

// pairs lists the solids whose bounds overlap.
type pairs struct {
	order []uint64
	sweep []extent
	// list has each pair both ways round, in order: one solid's index in the high half, and the other's in the low.
	list, unsorted []uint64
}

// sweepUnits is how far from the origin the sweep tells places apart.
const sweepUnits = 1 << 29

// extent is a solid's bounds, and where those start along the sweep.
type extent struct {
	start  int32
	bounds Box
	solid  *solid
}

// find sweeps along the axis on which the bodies are most spread out. It reports whether it left any pair out.
func (p *pairs) find(solids []solid) (crowded bool) {
	axis := widestAxis(solids)
	wholeUnits := func(point Vec3) int32 { return int32(clampTo(point.Dot(axis), sweepUnits) + sweepUnits) }
	p.order = p.order[:0]
	for i := range solids {
		if d := &solids[i]; d.collides() {
			p.order = append(p.order, pairOf(wholeUnits(d.bounds.Min), d.index))
		}
	}
	slices.Sort(p.order)
	p.sweep = p.sweep[:0]
	for _, key := range p.order {
		d := &solids[int32(key)]
		p.sweep = append(p.sweep, extent{int32(key >> 32), d.bounds, d})
	}

	p.unsorted = p.unsorted[:0]
	for i := range p.sweep {
		first := &p.sweep[i]
		end := wholeUnits(first.bounds.Max)
		for j := i + 1; j < len(p.sweep) && p.sweep[j].start <= end; j++ {
			if second := &p.sweep[j]; overlap(&first.bounds, &second.bounds) && !p.add(first.solid, second.solid) {
				crowded = true
			}
		}
	}
	p.sort(solids)
	return crowded
}

// widestAxis returns the one along which the bodies' places vary most.
func widestAxis(solids []solid) Vec3 {
	var sum, squares Vec3
	count := 0.0
	for i := range solids {
		if d := &solids[i]; d.body != nil {
			sum = sum.Add(d.center)
			squares = squares.Add(squared(d.center))
			count++
		}
	}
	switch spread := squares.Scale(count).Sub(squared(sum)); {
	case spread.Z > spread.X && spread.Z > spread.Y:
		return unitAxes[2]
	case spread.Y > spread.X:
		return unitAxes[1]
	default:
		return unitAxes[0]
	}
}

func squared(v Vec3) Vec3 { return Vec3{float64(v.X * v.X), float64(v.Y * v.Y), float64(v.Z * v.Z)} }

// add is false if the pair is one too many.
func (p *pairs) add(a, b *solid) bool {
	if a.body == nil && b.body == nil {
		return true
	}
	if a.body != nil && b.body != nil && a.neighbours >= maxNeighbours && b.neighbours >= maxNeighbours {
		return false
	}
	a.neighbours++
	b.neighbours++
	p.unsorted = append(p.unsorted, pairOf(a.index, b.index), pairOf(b.index, a.index))
	return true
}

func pairOf(high, low int32) uint64 { return uint64(high)<<32 | uint64(low) }

// sort puts each solid's pairs together by counting, and then each of those short lists in order.
func (p *pairs) sort(solids []solid) {
	end := int32(0)
	for i := range solids {
		end += solids[i].neighbours
		solids[i].firstPair = end
	}
	p.list = slices.Grow(p.list[:0], len(p.unsorted))[:len(p.unsorted)]
	for _, pair := range p.unsorted {
		d := &solids[pair>>32]
		d.firstPair--
		p.list[d.firstPair] = pair
	}
	for i := range solids {
		slices.Sort(p.of(&solids[i]))
	}
}

// of returns the pairs that name a solid first. The low half of each is its neighbour.
func (p *pairs) of(d *solid) []uint64 { return p.list[d.firstPair:][:d.neighbours] }
