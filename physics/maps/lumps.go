package maps

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/physics"
)

const (
	bspMagic     = "IBSP"
	lightmapSide = 128
)

// lump numbers a section of a .bsp.
type lump int

const (
	lumpEntities   lump = 0
	lumpShaders    lump = 1
	lumpPlanes     lump = 2
	lumpNodes      lump = 3
	lumpLeaves     lump = 4
	lumpModels     lump = 7
	lumpBrushes    lump = 8
	lumpSides      lump = 9
	lumpVertices   lump = 10
	lumpIndices    lump = 11
	lumpFaces      lump = 13
	lumpLightmaps  lump = 14
	lumpVisibility lump = 16
	lumpCount           = 17
)

// lumpFormats leaves out the lumps that are not read.
var lumpFormats = [lumpCount]struct {
	name        string
	recordBytes int
}{
	lumpEntities: {"entities", 1}, lumpShaders: {"shaders", 72}, lumpPlanes: {"planes", 16},
	lumpNodes: {"nodes", 36}, lumpLeaves: {"leaves", 48}, lumpModels: {"models", 40},
	lumpBrushes: {"brushes", 12}, lumpSides: {"brush sides", 8}, lumpVertices: {"vertices", 44},
	lumpIndices: {"indices", 4}, lumpFaces: {"faces", 104},
	lumpLightmaps: {"lightmaps", lightmapSide * lightmapSide * 3}, lumpVisibility: {"visibility", 1},
}

func (l lump) String() string { return fmt.Sprintf("lump %d (%s)", int(l), lumpFormats[l].name) }

func (l lump) place(number int) place { return place{l.String() + ", record", number} }

// lumps is a .bsp cut into its sections.
type lumps [lumpCount][]byte

func splitLumps(data []byte) (*lumps, error) {
	const headerBytes = 8 + 8*lumpCount // the magic and the version, then each lump's start and length
	if len(data) < headerBytes {
		return nil, fmt.Errorf("the header is cut short at %d bytes", len(data))
	}
	header := record(data)
	const quake3, quakeLive = 46, 47 // Quake Live's version only adds a lump at the end
	if version := header.int(1); version != quake3 && version != quakeLive {
		return nil, fmt.Errorf("the header gives version %d; only Quake III's 46 and 47 can be read, so use the map's .map", version)
	}

	var file lumps
	for l := range lump(lumpCount) {
		start := header.int(2 + 2*int(l))
		length := header.int(3 + 2*int(l))
		size := lumpFormats[l].recordBytes
		switch {
		case size == 0 || length == 0:
		case !within(start, length, len(data)):
			return nil, fmt.Errorf("%v: %d bytes at %d lie outside the file's %d; is it cut short?", l, length, start, len(data))
		case length%size != 0:
			return nil, fmt.Errorf("%v: %d bytes are not a whole number of %d-byte records", l, length, size)
		default:
			file[l] = data[start:][:length]
		}
	}
	return &file, nil
}

func within(first, count, total int) bool { return first >= 0 && count >= 0 && count <= total-first }

func (f *lumps) count(l lump) int { return len(f[l]) / lumpFormats[l].recordBytes }

func (f *lumps) record(l lump, number int) record {
	size := lumpFormats[l].recordBytes
	return record(f[l][number*size:][:size])
}

// check fails unless lump l has count records starting at first. The error blames the record that asks for them,
// which is record number of lump from.
func (f *lumps) check(from lump, number int, l lump, first, count int) error {
	if count != 0 && !within(first, count, f.count(l)) {
		return fmt.Errorf("%v: wants %d records from %d of %v, which has %d", from.place(number), count, first, l, f.count(l))
	}
	return nil
}

func (f *lumps) plane(number int) physics.Plane {
	r := f.record(lumpPlanes, number)
	return physics.Plane{Normal: double([3]float32{r.float(0), r.float(1), r.float(2)}), Dist: float64(r.float(3))}
}

// record is read in little-endian words of four bytes.
type record []byte

func (r record) int(word int) int { return int(int32(binary.LittleEndian.Uint32(r[4*word:]))) }

// float reads what is not finite as 0: compilers leave such values in unused fields.
func (r record) float(word int) float32 {
	if value := math.Float32frombits(uint32(r.int(word))); math.Abs(float64(value)) <= math.MaxFloat32 {
		return value
	}
	return 0
}
