// Package level holds the part of a world that never changes, and finds and reads the maps that it comes from.
package level

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Level is the part of the world that never changes.
type Level struct {
	Name   string
	Assets fs.FS
	// Bytes and SHA256 are those of the map's file.
	Bytes     int
	SHA256    string
	Map       *maps.Map // nil in a game without maps
	Collision physics.Tracer
	// Packed returns the file deflated, as downloads and demos carry it. From then on only that is kept.
	Packed func() []byte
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
	return &Level{Collision: collision, Packed: sync.OnceValue(func() []byte { return pack(nil) })}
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
