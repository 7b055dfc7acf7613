package demo

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics/maps"
)

// File is an opened demo.
type File struct {
	Version  int
	Game     string
	TickRate int
	Rules    control.Rules
	// Player recorded it, or is zero if the server did.
	Player components.ID
	// Truncated says that the recording was cut off. Everything up to the cut is here.
	Truncated           bool
	FirstTick, LastTick int64
	Shots               []Shot
	// FindMap, if set before Play, finds the textures that a demo does not carry.
	FindMap func(name string) (maps.Source, bool)

	head   header
	chunks []frameChunk
}

type frameChunk struct {
	keyframe           bool
	baseTick, lastTick int64
	frames             []byte
	level              *levelData
}

type levelData struct {
	name   string
	packed []byte
}

// Ticks returns the length of the demo.
func (f *File) Ticks() int64 { return f.LastTick - f.FirstTick }

// Open reads a demo and checks all of it.
func Open(path string) (*File, error) {
	data, err := files.Read(path, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	file, err := Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Read is Open for bytes, which it keeps.
func Read(data []byte) (*File, error) {
	f := &File{Version: Version, Truncated: true}
	rest, isDemo := bytes.CutPrefix(data, []byte(magic))
	switch {
	case len(data) > MaxFileBytes:
		return nil, fmt.Errorf("a demo holds at most %d MiB", MaxFileBytes>>20)
	case strings.HasPrefix(magic, string(data)): // cut off as it was made
		return f, nil
	case !isDemo || rest[0] == 0:
		return nil, errors.New("this is not a Hindsight demo")
	case rest[0] > Version:
		return nil, fmt.Errorf("the demo has format version %d, and this build reads up to %d: update to play it", rest[0], Version)
	}
	f.Version = int(rest[0])
	rest = rest[1:]
	var level *levelData
	for f.Truncated && len(rest) >= chunkHeadBytes {
		damaged := func(err error) error {
			return fmt.Errorf("the demo is damaged at byte %d: %w", len(data)-len(rest), err)
		}
		if crc32.ChecksumIEEE(rest[:9]) != binary.LittleEndian.Uint32(rest[9:]) {
			if len(bytes.TrimLeft(rest, "\x00")) == 0 { // a crash can leave a file's last blocks unwritten
				break
			}
			return nil, damaged(errors.New("a chunk's head fails its checksum"))
		}
		end := chunkHeadBytes + int64(binary.LittleEndian.Uint32(rest[1:]))
		if end > int64(len(rest)) {
			break
		}
		payload := rest[chunkHeadBytes:end]
		if crc32.ChecksumIEEE(payload) != binary.LittleEndian.Uint32(rest[5:]) {
			return nil, damaged(errors.New("a chunk fails its checksum"))
		}
		if err := f.take(rest[0], payload, &level); err != nil {
			return nil, damaged(err)
		}
		rest = rest[end:]
	}
	return f, nil
}

func (f *File) take(kind byte, payload []byte, level **levelData) (err error) {
	if (kind == headerChunk) != (f.TickRate == 0) {
		return errors.New("the header is missing or repeated")
	}
	switch kind {
	case headerChunk:
		return f.takeHeader(payload)
	case levelChunk:
		name, packed, _ := bytes.Cut(payload, []byte{0})
		*level = &levelData{netsync.NewText(string(name)).String(), packed}
	case keyframeChunk, framesChunk:
		return f.takeFrames(kind == keyframeChunk, payload, *level)
	case shotsChunk:
		f.Shots, err = decodeShots(payload, f.Shots)
	case endChunk:
		f.Truncated = false
	default:
		err = fmt.Errorf("unknown chunk %q", kind)
	}
	return err
}

func (f *File) takeHeader(payload []byte) error {
	const maxHeaderBytes, maxEventTypes = 8 << 20, 1024
	if len(payload) > maxHeaderBytes {
		return errors.New("the header is over 8 MiB")
	}
	if err := json.Unmarshal(payload, &f.head); err != nil {
		return err
	}
	if len(f.head.Components) > schema.MaxComponents || len(f.head.Events) > maxEventTypes {
		return errors.New("the schema has too many types")
	}
	for _, t := range append(f.head.Components[:len(f.head.Components):len(f.head.Components)], f.head.Events...) {
		if err := t.Validate(); err != nil {
			return err
		}
	}
	f.Game, f.Rules, f.Player = netsync.NewName(f.head.Game).String(), f.head.Rules, components.ID(f.head.Player)
	f.TickRate = f.Rules.TickRate
	return f.Rules.Validate()
}

func (f *File) takeFrames(keyframe bool, payload []byte, level *levelData) error {
	base, n := binary.Uvarint(payload)
	last, m := binary.Uvarint(payload[max(n, 0):])
	if n <= 0 || m <= 0 || base < 2 || last < base || last > control.MaxTick || int64(base) < f.LastTick {
		return errors.New("frames are out of order")
	}
	if level == nil || !keyframe && (len(f.chunks) == 0 || f.chunks[len(f.chunks)-1].level != level) {
		return errors.New("frames come before their level or keyframe")
	}
	if len(f.chunks) == 0 {
		f.FirstTick = int64(base)
	}
	f.LastTick = int64(last)
	f.chunks = append(f.chunks, frameChunk{keyframe, int64(base), int64(last), payload[n+m:], level})
	return nil
}
