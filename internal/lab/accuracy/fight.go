package accuracy

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"unsafe"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/physics"
)

// In a fight the game's bot decides when to fire, and the game's own rules what that does. The lab only turns the aim,
// while a button is down, onto the nearest edge.

// keptPictures covers the frames between a click and its command.
const keptPictures = 64

// aimWords finds the pitch and the yaw in an input, as the first `aim` angles.
func aimWords(t *schema.Type) (first int, found bool) {
	first = slices.IndexFunc(t.Words, func(w schema.Word) bool { return w.Aim && w.AngleBits != 0 })
	return first, first >= 0 && strings.HasSuffix(t.Words[first].Name, ".Pitch")
}

// fightWith takes a bot's input for the picture just drawn, moves its aim, and keeps the picture.
func fightWith[I any](p *hand, c *game.Client[I], input *I) {
	t := p.client.World.Def.Input
	self := c.Self()
	words := make([]int32, len(t.Words))
	_ = t.Capture(unsafe.Pointer(input), words) // the client reports what is out of range
	held := false
	for i, word := range t.Words {
		held = held || word.Button && words[i] != 0
	}
	if !held || !p.shoots || !p.lab.open || !p.client.World.Alive(self) {
		return
	}
	first, _ := aimWords(t)
	aim := (*physics.Angles)(unsafe.Add(unsafe.Pointer(input), t.Words[first].Offset))
	eye := c.Eye(self)
	atEdge := false
	target := p.nearestTo(eye, aim.Forward())
	for try := 0; try < aimTries && !atEdge && !target.IsZero(); try++ {
		if edge, found := p.edge(eye, target, p.rand.IntN(2) == 0, c.Aim); found {
			*aim = edge
			atEdge = true
		}
	}
	picture := p.witness(self, target, rayOf(eye, c.Aim(*aim)))
	picture.atEdge = atEdge
	p.pictures = append(p.pictures[max(len(p.pictures)-keptPictures, 0):], picture)
}

// nearestTo returns the target that a ray points at most nearly, within a few degrees, or zero.
func (p *hand) nearestTo(eye, direction physics.Vec3) (nearest game.Entity) {
	best := physics.Cos(15)
	for _, e := range p.targets(eye) {
		pose, _ := p.world.Pose(e)
		if cosine := pose.Origin.Sub(eye).Normalize().Dot(direction); cosine > best {
			nearest = e
			best = cosine
		}
	}
	return nearest
}

// predictShot takes one of the game's shots as the client first runs it, and finds what it hit in its picture. One
// with a spread is cast again from the picture's camera, as only the game knows its direction.
func (p *hand) predictShot(shot predict.Fired) {
	c := p.client
	l := p.lab
	stamp := c.Commands.Last().Command.Stamp
	at := slices.IndexFunc(p.pictures, func(picture *click) bool { return picture.stamp.View == stamp.View && picture.stamp.Held == stamp.Held })
	if at < 0 || shot.Flown || int(l.fired) >= l.Shots {
		return
	}
	made := *p.pictures[at]
	l.fired++
	l.viewDelaySeconds += c.Timeline.ViewDelay().Seconds()
	made.serial = l.fired
	made.command = shot.Command
	made.index = shot.Index
	made.began = p.predicted.began
	ray := physics.Ray{From: made.ray.From, Dir: shot.Ray.Dir, Length: shot.Ray.Length + leastMarginUnits}
	hit, _ := shot.Query.Cast(&space.Cast{Ray: ray})
	inReach := made.hitUnits <= ray.Length || shot.Hit != 0
	if onAim := shot.Ray.Dir == made.ray.Dir; !onAim || !inReach {
		made.atEdge = made.atEdge && onAim
		made.ray = ray
		made.wallFraction = wallFraction(&shot.Query, ray)
		made.hit = shot.Hit
		made.zone = shot.Zone
		if c.Space.IsTarget(hit.Entity) {
			made.hit, made.zone = c.World.ID(hit.Entity), hit.Zone
		}
	}
	l.pending[made.serial] = &made
	p.clicks = append(p.clicks, &made)
}

// judgeFight takes one of the game's shots as the server runs it.
func (l *lab) judgeFight(shot predict.Fired) {
	p := l.playerOf(shot.Player)
	if p == nil || shot.Flown || !p.shoots || len(p.pictures) == 0 {
		return
	}
	if at := slices.IndexFunc(p.clicks, func(c *click) bool { return c.command == shot.Command && c.index == shot.Index }); at >= 0 {
		l.judge(p, p.clicks[at].serial, shot)
	} else if shot.Hit != 0 && shot.Command > p.firstCommand && int(l.fired) < l.Shots { // the client did not foresee it
		l.fired++
		l.settle(&click{shooter: p}, shot.Hit, &l.report.Causes.ShooterMispredicted)
	}
}

// unfired returns the cause of a shot that the game's rules did not fire on the server, though its command ran.
func (l *lab) unfired(p *hand, made *click) *int64 {
	s := l.state
	causes := &l.report.Causes
	self, _ := s.World.Entity(made.self)
	switch own, placed := l.present(self); {
	case !placed || own.Life != made.life || s.Space.Layers(self) == 0:
		return &causes.ShooterDead
	case p.actual.at(made.command).began != made.began:
		return &causes.ShooterMispredicted
	}
	return &causes.Unexplained
}

// digest sums up the predicted state that the running command starts from.
func digest(q *space.Query) uint32 {
	w := q.Space.World
	var record schema.Record
	w.Capture(q.Asker, w.MaskOf(q.Asker)&w.Def.Schema.Predicted(), &record)
	sum := crc32.NewIEEE()
	_ = binary.Write(sum, binary.LittleEndian, slices.Concat(record.Words, record.Bulk)) // a hash never fails
	return sum.Sum32()
}
