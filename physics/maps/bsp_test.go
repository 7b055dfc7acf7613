package maps_test

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

func ints(values ...int) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, uint32(value))
	}
	return data
}

func floats(values ...float32) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return data
}

func padded(data []byte, size int) []byte { return append(data, make([]byte, size-len(data))...) }

// smallBSP holds a cube with one triangle on top, a door made of the same, and
// two clusters of which only the upper sees the other.
func smallBSP() (lumps [17][]byte) {
	vertex := func(x, y float32) []byte { return padded(floats(x, y, 32, 0, 0, 0, 0, 0, 0, 1), 44) }
	model := slices.Concat(make([]byte, 24), ints(0, 1, 0, 1))
	lumps[0] = []byte(entity("worldspawn", "") + entity("func_door", "model,*1,origin,500 0 0") + entity("info_player_start", "origin,0 0 60") + "\x00")
	lumps[1] = append(padded([]byte("textures/Base/Wall"), 64), ints(0, 1)...)
	lumps[2] = floats(0, 0, 1, 32, 0, 0, -1, 32, 1, 0, 0, 32, -1, 0, 0, 32, 0, 1, 0, 32, 0, -1, 0, 32)
	lumps[3] = padded(ints(0, -1, -2), 36)
	lumps[4] = append(padded(ints(0), 48), padded(ints(1), 48)...)
	lumps[7] = slices.Concat(model, model)
	lumps[8] = ints(0, 6, 0)
	lumps[9] = ints(0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0)
	lumps[10] = slices.Concat(vertex(0, 0), vertex(0, 32), vertex(32, 0))
	lumps[11] = ints(0, 1, 2)
	lumps[13] = padded(ints(0, -1, 1, 0, 3, 0, 3, 0), 104)
	lumps[14] = padded([]byte{10, 20, 30}, 128*128*3)
	lumps[16] = append(ints(2, 1), 0b11, 0b10)
	return lumps
}

func joinLumps(lumps [17][]byte) []byte {
	header := append([]byte("IBSP"), ints(46)...)
	at := 8 + 8*len(lumps)
	for _, lump := range lumps {
		header = append(header, ints(at, len(lump))...)
		at = at + len(lump)
	}
	return append(header, slices.Concat(lumps[:]...)...)
}

func TestBSP(t *testing.T) {
	m := read(t, string(joinLumps(smallBSP())))
	equal(t, "world", m.Collision.Bounds(), physics.Box{}.Grow(32))
	equal(t, "door", m.Movers[0].Bounds, physics.Box{}.Grow(32).Translate(v(500, 0, 0)))
	equal(t, "door's first vertex", m.Movers[0].Surfaces[0].Vertices[0].Position, [3]float32{500, 0, 32})
	equal(t, "texture", m.Surfaces[0].Texture, "base/wall")
	equal(t, "lightmap", m.Lightmaps[m.Surfaces[0].Lightmap].Pix[:4], []byte{10, 20, 30, 255})
	if wrong, total := backwards(m); wrong != 0 || total != 1 {
		t.Errorf("%d of %d triangles are backwards", wrong, total)
	}
	above, below := m.Cluster(v(0, 0, 99)), m.Cluster(v(0, 0, -99))
	if above != 0 || below != 1 || !m.ClusterSees(above, below) || m.ClusterSees(below, above) || !m.ClusterSees(below, -1) {
		t.Errorf("clusters %d and %d, or what they see, are wrong", above, below)
	}
	equal(t, "cluster in a .map", read(t, world).Cluster(v(0, 0, 99)), -1)
}

func TestBrokenBSPNamesItsLump(t *testing.T) {
	for number, broken := range map[int]struct {
		data []byte
		want string
	}{
		0:  {[]byte("{ oops"), "lump 0 (entities): line 1"},
		2:  {make([]byte, 17), "lump 2 (planes): 17 bytes"},
		3:  {padded(ints(0, 0, -1), 36), "lump 3 (nodes), record 0"},
		7:  {nil, "lump 7 (models) is empty"},
		8:  {ints(3, 6, 0), "lump 8 (brushes), record 0"},
		9:  {slices.Repeat(ints(-1, 0), 6), "lump 9 (brush sides), record 0"},
		11: {ints(0, 1, 3), "lump 11 (indices), record 2"},
		13: {padded(ints(0, -1, 1, 0, -3), 104), "lump 13 (faces), record 0"},
		16: {append(ints(1<<30, 1<<30), 0), "lump 16 (visibility)"},
	} {
		lumps := smallBSP()
		lumps[number] = broken.data
		if _, err := maps.Read("test", joinLumps(lumps)); err == nil || !strings.Contains(err.Error(), broken.want) {
			t.Errorf("got %v, want an error with %q", err, broken.want)
		}
	}
	if _, err := maps.Read("test", joinLumps(smallBSP())[:2000]); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("a file that is cut short gives %v", err)
	}
}

func FuzzBSP(f *testing.F) {
	lumps := smallBSP()
	lumps[14] = nil
	f.Add(joinLumps(lumps))
	lumps[10] = slices.Repeat(lumps[10], 3)
	lumps[13] = append(padded(ints(0, -1, 2, 0, 9), 96), ints(3, 3)...)
	f.Add(joinLumps(lumps))
	f.Fuzz(exercise)
}
