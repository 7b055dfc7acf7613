package gltf

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

type accessorJSON struct {
	spanJSON
	Count      int
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           int
		Indices, Values spanJSON
	}
}

// spanJSON is where some numbers lie.
type spanJSON struct {
	BufferView                *int
	ByteOffset, ComponentType int
}

var widths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// encodings are the component types. A float32 holds every index below the limits exactly.
var encodings = map[int]struct {
	bytes int
	full  float32 // what a normalised number is divided by
	read  func([]byte) float32
}{
	5120: {1, math.MaxInt8, func(b []byte) float32 { return float32(int8(b[0])) }},
	5121: {1, math.MaxUint8, func(b []byte) float32 { return float32(b[0]) }},
	5122: {2, math.MaxInt16, func(b []byte) float32 { return float32(int16(binary.LittleEndian.Uint16(b))) }},
	5123: {2, math.MaxUint16, func(b []byte) float32 { return float32(binary.LittleEndian.Uint16(b)) }},
	5125: {4, 0, func(b []byte) float32 { return float32(binary.LittleEndian.Uint32(b)) }},
	5126: {4, 0, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
}

// accessor returns the numbers of an accessor, whose elements must have one of some widths.
func (r *reader) accessor(index int, allowedWidths ...int) (numbers []float32, width int, err error) {
	a, err := at(r.doc.Accessors, index, "accessor")
	if err != nil {
		return nil, 0, err
	}
	width = widths[a.Type]
	if !slices.Contains(allowedWidths, width) {
		return nil, 0, fmt.Errorf("accessor %d has the type %.16q, which does not suit its use", index, a.Type)
	}

	numbers, err = r.span(a.spanJSON, a.Count, width, a.Normalized)
	if err == nil && a.Sparse != nil {
		err = r.patch(a, numbers, width)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("accessor %d: %w", index, err)
	}
	return numbers, width, nil
}

// span decodes count elements. Without a buffer view they are zero.
func (r *reader) span(s spanJSON, count, width int, normalised bool) ([]float32, error) {
	encoding, known := encodings[s.ComponentType]
	switch {
	case !known:
		return nil, fmt.Errorf("its component type %d is unknown", s.ComponentType)
	case count < 1:
		return nil, fmt.Errorf("its count is %d", count)
	case count > (maxNumbers-r.numbers)/width:
		return nil, overLimit("numbers", maxNumbers)
	}

	r.numbers += count * width
	if s.BufferView == nil {
		return make([]float32, count*width), nil
	}

	data, stride, err := r.view(*s.BufferView)
	if err != nil {
		return nil, err
	}
	elementBytes := width * encoding.bytes
	stride = cmp.Or(stride, elementBytes)
	spanBytes := int64(count-1)*int64(stride) + int64(elementBytes)
	if s.ByteOffset < 0 || spanBytes > int64(len(data)-s.ByteOffset) {
		return nil, fmt.Errorf("its %d elements do not fit in buffer view %d", count, *s.BufferView)
	}

	numbers := make([]float32, count*width)
	for i := range numbers {
		element := i / width
		component := i % width
		numbers[i] = encoding.read(data[s.ByteOffset+element*stride+component*encoding.bytes:])
		if normalised && encoding.full != 0 {
			numbers[i] = max(numbers[i]/encoding.full, -1)
		}
	}
	return numbers, checkNumbers(numbers)
}

// patch writes the sparse elements of an accessor.
func (r *reader) patch(a *accessorJSON, numbers []float32, width int) error {
	places, err := r.span(a.Sparse.Indices, a.Sparse.Count, 1, false)
	if err != nil {
		return err
	}

	a.Sparse.Values.ComponentType = a.ComponentType
	values, err := r.span(a.Sparse.Values, a.Sparse.Count, width, a.Normalized)
	if err != nil {
		return err
	}
	for i, place := range places {
		if place < 0 || int(place) >= a.Count {
			return fmt.Errorf("sparse element %.0f does not exist: there are %d", place, a.Count)
		}
		copy(numbers[int(place)*width:], values[i*width:][:width])
	}
	return nil
}
