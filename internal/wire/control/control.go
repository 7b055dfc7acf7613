// Package control defines the reliable messages: a kind byte, then JSON or raw bytes.
package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/netsync"
)

// Protocol changes whenever two builds could no longer play together.
const Protocol = 4

// The limits of a message, and of the map that a server may offer.
const (
	MaxJSONBytes   = 32 << 10
	ChunkBytes     = 16 << 10
	MaxReplayBytes = 2 << 20
	MaxMapBytes    = 128 << 20
)

// MaxTick keeps a server's ticks, with their fractions, exact in a float64.
const MaxTick = 1 << 42

// Kind is the first byte of a message.
type Kind byte

// From the client, then from the server.
const (
	KindHello       Kind = 'H'
	KindPreferences Kind = 'P'
	KindRename      Kind = 'N'
	KindWantMap     Kind = 'w'
	KindReady       Kind = 'R'

	KindInfo    Kind = 'I'
	KindWelcome Kind = 'W'
	KindLevel   Kind = 'L'
	KindChunk   Kind = 'c' // raw: the next bytes of the map
	KindReplay  Kind = 'r' // raw: the next bytes of a replay, or none to end it
	KindEvent   Kind = 'e' // raw: a tick and an event
)

// TypeHash identifies one component, input, event or request.
type TypeHash struct {
	Name string
	Hash uint64 `json:",string"`
}

// Hello opens a connection.
type Hello struct {
	Protocol int
	Game     string
	Query    bool `json:",omitempty"` // only ask for Info
	Types    []TypeHash
	Name     string
	Password string `json:",omitempty"`
	Token    string `json:",omitempty"` // the game's own
	Rejoin   string `json:",omitempty"` // from an earlier Welcome
	// Reloads marks a web page, which cannot tell a reload from leaving. Its player may rejoin after either.
	Reloads bool `json:",omitempty"`
	Preferences
}

// Rename asks for another name than the hello's.
type Rename struct{ Name string }

// Preferences are a player's own choices about compensation.
type Preferences struct {
	OptOut     uint32        `json:",omitempty"`
	GiveUp     time.Duration `json:",omitempty"`
	DebugShots bool          `json:",omitempty"`
}

// Rules are the server's settings that a client must share.
type Rules struct {
	TickRate     int
	SnapshotRate int
	Mode         netsync.Mode
	MaxRewind    time.Duration
	MaxViewDelay time.Duration
	Off          netsync.Techniques
}

// Info describes a server to someone who has not joined.
type Info struct {
	Protocol                  int
	Version, Game, Name, Map  string
	Players, Bots, MaxPlayers int
	Rules
	// Only the answer to a query has these.
	Draining, NeedsPassword bool `json:",omitempty"`
}

// Welcome admits a player.
type Welcome struct {
	Info
	Player   uint32
	Seed     uint64 `json:",string"`
	FirstSeq int64
	Rejoin   string
}

// Level names the map. The server sends no snapshots until the client is Ready for its epoch.
type Level struct {
	Epoch  int
	Tick   int64
	Name   string
	SHA256 string
	Bytes  int
	// PackedBytes is the length of the download, which is deflated.
	PackedBytes int
}

// Epoch is the body of KindWantMap and KindReady.
type Epoch struct {
	Epoch int
	// Offset is how much of the download the client already has.
	Offset int `json:",omitempty"`
}

// Body is the JSON of some message.
type Body interface {
	Hello | Preferences | Rename | Info | Welcome | Level | Epoch
}

// Encode returns a message.
func Encode[T Body](kind Kind, body T) []byte {
	text, err := json.Marshal(body)
	if err != nil {
		panic(err) // every Body is plain data
	}
	return append([]byte{byte(kind)}, text...)
}

// KindOf returns a message's kind, or zero for an empty one.
func KindOf(message []byte) Kind {
	if len(message) == 0 {
		return 0
	}
	return Kind(message[0])
}

// Decode reads the body of a message.
func Decode[T Body](message []byte) (body T, err error) {
	if len(message) == 0 || len(message) > MaxJSONBytes {
		return body, errors.New("a control message is empty or over 32 KiB")
	}
	if err := json.Unmarshal(message[1:], &body); err != nil {
		return body, fmt.Errorf("control message %q: %w", message[0], err)
	}
	return body, nil
}

// Validate names the first rule that is out of range.
func (r Rules) Validate() error {
	const (
		minTickRate, maxTickRate = 10, 128
		minSnapshotRate          = 5
	)
	switch {
	case r.TickRate < minTickRate || r.TickRate > maxTickRate:
		return fmt.Errorf("the tick rate is %d: use %d to %d", r.TickRate, minTickRate, maxTickRate)
	case r.SnapshotRate < minSnapshotRate || r.TickRate%r.SnapshotRate != 0:
		return fmt.Errorf("the snapshot rate is %d: use at least %d, and a divisor of the tick rate, %d",
			r.SnapshotRate, minSnapshotRate, r.TickRate)
	case r.Mode > netsync.ModeOff:
		return errors.New("the compensation mode is unknown: use exact, timestamp or off")
	case r.MaxRewind < time.Millisecond || r.MaxRewind > time.Second:
		return fmt.Errorf("the rewind limit is %v: use 1ms to 1s", r.MaxRewind)
	case r.MaxViewDelay < time.Second/time.Duration(r.SnapshotRate) || r.MaxViewDelay > time.Second:
		return fmt.Errorf("the view delay limit is %v: use from one snapshot interval to 1s", r.MaxViewDelay)
	}
	return nil
}

// CollisionName names the hash of a level that is made in code.
const CollisionName = "Game.Level or the level in Game.Collision"

// Mismatch names the first type on which two ends differ, or returns "".
func Mismatch(server, client []TypeHash) string {
	for i := range max(len(server), len(client)) {
		switch {
		case i >= len(client):
			return "the client lacks " + server[i].Name
		case i >= len(server):
			return "the server lacks " + netsync.NewText(client[i].Name).String()
		case server[i].Name != client[i].Name:
			return fmt.Sprintf("the server declares %s where the client declares %s", server[i].Name, netsync.NewText(client[i].Name))
		case server[i].Hash != client[i].Hash && server[i].Name == CollisionName:
			return CollisionName + " differs"
		case server[i].Hash != client[i].Hash && strings.HasPrefix(server[i].Name, "model "):
			return server[i].Name + " has other data or another config"
		case server[i].Hash != client[i].Hash:
			return server[i].Name + " has other fields or tags"
		}
	}
	return ""
}
