// Package level holds the part of a world that never changes, and finds and reads the maps that it comes from.
package level

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/internal/sim/nav"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Level is the part of the world that never changes.
type Level struct {
	// SpawnsFound is set if the map had no spawn, and the engine chose some.
	SpawnsFound bool
	Name        string
	Assets      fs.FS
	// Bytes and SHA256 are those of the map's file.
	Bytes     int
	SHA256    string
	Map       *maps.Map // nil in a game without maps
	Collision physics.Tracer
	// Packed returns the file deflated, as downloads and demos carry it. From then on only that is kept.
	Packed func() []byte

	hash      func() uint64 // of a bare level
	mapping   sync.Mutex
	graph     *nav.Graph
	graphMove physics.MoveConfig
}

// Graph returns the ways through the level. The first call builds them, and the worlds that share the level share those.
func (l *Level) Graph(move physics.MoveConfig) *nav.Graph {
	l.mapping.Lock()
	defer l.mapping.Unlock()
	if l.graph == nil || l.graphMove != move {
		l.graph = nav.Build(l.Collision, l.Map, move)
		l.graphMove = move
	}
	return l.graph
}

func pack(data []byte) []byte {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed) // fails only for a bad level of compression
	_, _ = packer.Write(data)                              // nor can a buffer fail
	_ = packer.Close()
	return bytes.Clone(packed.Bytes())
}

// Unpack undoes Level.Packed, for a map of at most limitBytes.
func Unpack(packed []byte, limitBytes int) ([]byte, error) {
	return files.ReadAll(flate.NewReader(bytes.NewReader(packed)), limitBytes)
}

// Bare returns the level of a game without maps.
func Bare(collision physics.Tracer) *Level {
	l := &Level{Collision: collision, Packed: sync.OnceValue(func() []byte { return pack(nil) })}
	l.hash = sync.OnceValue(l.measureHash)
	return l
}

// Hash identifies all that prediction takes from a level that is made in code. It is zero for a game's own tracer, unless
// that has a method Hash.
func (l *Level) Hash() uint64 { return l.hash() }

func (l *Level) measureHash() (sum uint64) {
	if hashed, ok := l.Collision.(interface{ Hash() uint64 }); ok {
		sum = hashed.Hash()
	}
	if l.Map == nil {
		return sum
	}
	rest := fnv.New64a()
	for i := range l.Map.Movers {
		mover := &l.Map.Movers[i]
		fmt.Fprintf(rest, "%d %v %.3f", mover.Collision.Hash(), mover.Route, mover.Pivot)
	}
	for _, pad := range l.Map.Pads {
		fmt.Fprintf(rest, "%.3f %.3f %.3f", pad.Volume.Bounds, pad.Target, pad.Velocity)
	}
	for _, gate := range l.Map.Teleporters {
		fmt.Fprintf(rest, "%.3f %.3f", gate.Volume.Bounds, gate.Destination)
	}
	for _, hurt := range l.Map.Hurts {
		fmt.Fprintf(rest, "%.3f", hurt.Volume.Bounds)
	}
	return sum ^ rest.Sum64()
}

// Trace sweeps through the level alone.
func (l *Level) Trace(sweep physics.Sweep) physics.Hit {
	if l.Collision == nil {
		return physics.Hit{Fraction: 1, End: sweep.To}
	}
	return l.Collision.Trace(sweep)
}

// Digest names a map's bytes.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Cast sweeps a sphere, or a point, through the level alone. A game's own tracer knows only boxes.
func (l *Level) Cast(from, to physics.Vec3, radius float64, layers physics.Layers) physics.Hit {
	if brushes, ok := l.Collision.(*physics.World); ok {
		return brushes.TraceSphere(from, to, radius, layers)
	}
	return l.Trace(physics.Sweep{From: from, To: to, Box: physics.Box{}.Grow(radius), Layers: layers})
}

// Mover returns the part of the map that a components.Mover names, or nil.
func (l *Level) Mover(model uint16) *maps.Mover {
	if model == 0 || l.Map == nil || int(model) > len(l.Map.Movers) {
		return nil
	}
	return &l.Map.Movers[model-1]
}

// Skipped says in one line what the map has that is not played, or is "". With no item classes, any is played.
func (l *Level) Skipped(itemClasses []string) string {
	const shownClasses, shownWarnings = 12, 3
	unplaced := map[string]int{}
	for _, item := range l.Map.Items {
		if itemClasses != nil && !slices.Contains(itemClasses, item.Class) {
			unplaced[item.Class]++
		}
	}

	var parts []string
	for _, counts := range []map[string]int{l.Map.Unsupported, unplaced} {
		for class, count := range counts {
			parts = append(parts, fmt.Sprintf("%.40s (%d)", class, count))
		}
	}

	slices.Sort(parts)
	shown := slices.Concat(parts[:min(len(parts), shownClasses)], l.Map.Warnings[:min(len(l.Map.Warnings), shownWarnings)])
	if more := len(parts) + len(l.Map.Warnings) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more, which netlab map lists", more))
	}
	return strings.Join(shown, "; ")
}
