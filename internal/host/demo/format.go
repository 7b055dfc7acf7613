// Package demo records a server's or a client's world to a file as the match goes, and plays it back through an
// ordinary client.
//
// A file is a magic string and a version, then chunks. A chunk is a kind, a length, a checksum of the payload and a
// checksum of those three, so a file that was cut off can be told from one that is damaged. The header chunk holds
// the schema that the frames are coded with, so a demo outlives changes to its game's components.
package demo

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Version is the format that this build writes. It reads every version up to it.
const Version = 1

const (
	magic = "HINDSIGHT DEMO\n"

	// MaxFileBytes bounds a demo, when recording and when opening: over a day of 16 players.
	MaxFileBytes = 1 << 30
	maxFrameRate = 30
	// A chunk of frames is written this often, and every so many of them starts with the whole world.
	chunkSeconds      = 1
	chunksPerKeyframe = 10
	maxShots          = 1 << 22

	chunkHeadBytes = 13
)

// The kinds of chunk.
const (
	headerChunk   = 'H' // JSON
	levelChunk    = 'L' // a name, a zero byte, and the map, deflated
	keyframeChunk = 'K' // a first and last tick, then frames, of which the first is coded against nothing
	framesChunk   = 'F'
	shotsChunk    = 'S'
	endChunk      = 'E'
)

type header struct {
	Game, Engine string
	Rules        control.Rules
	Player       uint32 // who recorded it, or zero for the server
	Components   []*schema.Type
	Events       []*schema.Type
}

func appendChunk(out []byte, kind byte, payload []byte) []byte {
	start := len(out)
	out = binary.LittleEndian.AppendUint32(append(out, kind), uint32(len(payload)))
	out = binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(payload))
	out = binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
	return append(out, payload...)
}
