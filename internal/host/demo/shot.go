package demo

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Shot is the evidence of one shot. Places are kept to 1/64 of a unit, and the differences between the seen pose
// and the tested one to 1/1024. Hit is the server's verdict.
type Shot struct {
	predict.Shot
	// SeenHit is what the shot hit on the shooter's screen. A server's demo infers it from the shooter's stamp.
	SeenHit components.ID
	// Judged is false in a client's demo if the server never answered: it dropped the shot, or never ran it.
	Judged bool
	// The names are printable text. A target that no player controls has none.
	ShooterName, TargetName string
}

// storedShot is part of the format: changing it needs a new Version. Each is coded against the one before.
type storedShot struct {
	Command                      int64
	Player                       components.ID
	From, End                    physics.Vec3 `net:"step=0.015625"`
	Target, Hit, SeenHit         components.ID
	Origin                       physics.Vec3   `net:"step=0.015625"`
	Angles                       physics.Angles `net:"bits=12"`
	PresentOffset                physics.Vec3   `net:"step=0.0625"`
	ClaimedAge, RewoundAge, Late int32
	Zone                         components.ZoneName
	Shape                        physics.Shape  `net:"step=0.0625"`
	TestedOffset                 physics.Vec3   `net:"step=0.0009765625"`
	TestedTurn                   physics.Angles `net:"bits=12"`
	TestedShape                  physics.Shape  `net:"step=0.0625"`
	Blocker                      components.ID
	Index, Life, PresentLife     uint8
	Clamped, Judged              bool
	SeenOK, TestedOK             bool
	ShooterName, TargetName      uint16 // indexes into the names of the chunk
}

var storedShotType = func() *schema.Type {
	t, err := schema.Compile(reflect.TypeFor[storedShot]())
	if err != nil {
		panic(err)
	}
	return t
}()

func store(s *Shot) storedShot {
	seen := s.Seen
	now := netsync.AtTick(s.Command)
	if !s.SeenOK {
		seen = s.Tested
	}
	stored := storedShot{
		Command: s.Command, Player: s.Player, From: s.Ray.From, End: s.Ray.End(), Target: s.Target, Hit: s.Hit, SeenHit: s.SeenHit,
		Origin: seen.Origin, Angles: seen.Angles, Shape: seen.Shape, PresentOffset: s.Present.Origin.Sub(seen.Origin),
		ClaimedAge: int32(now - s.Claimed), RewoundAge: int32(s.Rewound - s.Claimed), Late: int32(s.Tick - s.Command),
		Zone: s.Zone, TestedOffset: s.Tested.Origin.Sub(seen.Origin), Blocker: s.Blocker, Index: s.Index,
		TestedTurn: physics.Angles{Pitch: s.Tested.Angles.Pitch - seen.Angles.Pitch, Yaw: s.Tested.Angles.Yaw - seen.Angles.Yaw},
		Life:       seen.Life, PresentLife: s.Present.Life, Clamped: s.Clamped, Judged: s.Judged, SeenOK: s.SeenOK, TestedOK: s.TestedOK,
	}
	if s.Tested.Shape != seen.Shape {
		stored.TestedShape = s.Tested.Shape
	}
	return stored
}

func (s *storedShot) shot() (shot Shot) {
	shot.Player, shot.Command, shot.Index, shot.Tick = s.Player, s.Command, s.Index, s.Command+int64(s.Late)
	shot.Ray = physics.Ray{From: s.From, Dir: s.End.Sub(s.From).Normalize(), Length: s.End.Dist(s.From)}
	shot.Target = s.Target
	shot.Hit = s.Hit
	shot.SeenHit = s.SeenHit
	shot.Zone = s.Zone
	shot.Blocker = s.Blocker
	shot.Claimed = netsync.AtTick(s.Command) - netsync.Time(s.ClaimedAge)
	shot.Rewound = shot.Claimed + netsync.Time(s.RewoundAge)
	shot.Clamped = s.Clamped
	shot.Judged = s.Judged
	shot.SeenOK = s.SeenOK
	shot.TestedOK = s.TestedOK
	shot.Seen = components.Pose{Origin: s.Origin, Angles: s.Angles, Shape: s.Shape, Life: s.Life}
	shot.Tested = shot.Seen
	shot.Present = shot.Seen
	shot.Tested.Origin, shot.Present.Origin, shot.Present.Life = s.Origin.Add(s.TestedOffset), s.Origin.Add(s.PresentOffset), s.PresentLife
	shot.Tested.Angles.Pitch += s.TestedTurn.Pitch
	shot.Tested.Angles.Yaw += s.TestedTurn.Yaw
	if s.TestedShape.Kind != physics.ShapeNone {
		shot.Tested.Shape = s.TestedShape
	}
	return shot
}

// encodeShots writes a list of names, then the shots.
func encodeShots(shots []Shot) []byte {
	var names []string
	nameIndex := func(name string) uint16 {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		return uint16(slices.Index(names, name))
	}
	var body, out bitio.Writer
	previous := make([]int32, len(storedShotType.Words))
	words := make([]int32, len(storedShotType.Words))
	for i := range shots {
		stored := store(&shots[i])
		stored.ShooterName, stored.TargetName = nameIndex(shots[i].ShooterName), nameIndex(shots[i].TargetName)
		_ = storedShotType.Capture(unsafe.Pointer(&stored), words) // a place beyond the range is clamped, which is enough
		body.Bool(true)
		storedShotType.Write(&body, previous, words)
		previous, words = words, previous
	}
	body.Bool(false)
	out.Uint(uint64(len(names)), 3)
	for _, name := range names {
		out.Uint(uint64(len(name)), 3)
		for _, b := range []byte(name) {
			out.Bits(uint64(b), 8)
		}
	}
	out.Copy(&body, body.Since(0))
	return out.AppendTo(nil)
}

var errBadShots = errors.New("a shot names no one, or there are too many")

func decodeShots(payload []byte, shots []Shot) ([]Shot, error) {
	r := bitio.NewReader(payload)
	names := make([]string, r.Bounded(3, min(int64(len(payload))*2, 1<<16)))
	for i := range names {
		var name netsync.Name
		for at := range r.Bounded(3, int64(len(name))) {
			name[at] = byte(r.Bits(8))
		}
		names[i] = name.String()
	}
	previous := make([]int32, len(storedShotType.Words))
	words := make([]int32, len(storedShotType.Words))
	// No two shots are alike, so each takes some bytes: that bounds what a small file can make us allocate.
	for limit := min(len(shots)+len(payload)/2, maxShots); r.Bool(); previous, words = words, previous {
		var stored storedShot
		storedShotType.Read(&r, previous, words)
		storedShotType.Apply(unsafe.Pointer(&stored), words)
		if int(max(stored.ShooterName, stored.TargetName)) >= len(names) || len(shots) >= limit {
			r.Fail(errBadShots)
			break
		}
		shot := stored.shot()
		shot.ShooterName = names[stored.ShooterName]
		shot.TargetName = names[stored.TargetName]
		shots = append(shots, shot)
	}
	return shots, r.Err()
}
