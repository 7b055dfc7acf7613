package accuracy

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/lab/pixels"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const maxEvidence = 5

// tally is what the report's means are made from.
type tally struct {
	sightings, frozen               int64
	viewDelaySeconds, rewindSeconds float64
	errorUnits                      float64
	ran, compared                   int64
	lateMillis                      []float64
	pixels                          pixels.Tally
}

// finding is how the server's rewind differed from a click's picture.
type finding struct {
	clamped, otherLife     bool
	mispredicted           bool
	eyeUnits, poseUnits    float64
	hitGone, obstacleMoved bool
	otherState             bool
	propMispredicted       bool
	// offEye is set if the ray started from a camera that was not at the eye, and occluded if it met what the level hid.
	offEye, occluded bool
}

// shoot is the lab's per-command system, written as a game would write it. It knows only the command.
func (l *lab) shoot(q *space.Query, running rewinder, p *hand, input probe) {
	// The lab shoots as a game would, but ahead of the game's systems, so no one has yet given the game its query.
	state := (*engine.Handle)(l.server.World).State()
	before := state.Give(*q)
	defer state.Give(before)
	defer l.state.Commands.Shots.Listen(func(shot predict.Fired) { l.judge(p, input.Shot, shot) })()
	ray := rayOf(running.Camera(), input.Aim)
	running.Rewind(func() { l.server.Cast(game.Cast{Ray: ray}) })
}

// judge compares the two verdicts, while the world is still rewound.
func (l *lab) judge(p *hand, serial uint32, shot predict.Fired) {
	made := l.pending[serial]
	r := &l.report
	if made == nil || made.shooter != p {
		return // the press came without the aim of its picture, and judgeDropped finds no cause for that
	}
	found := l.examine(made, shot)
	l.ran++
	l.rewindSeconds += (netsync.AtTick(shot.Tick) - shot.Rewound).Seconds(l.state.World.TickRate)
	if found.clamped {
		r.ClampedShots++
	} else {
		l.compared = l.compared + 1
		l.errorUnits = l.errorUnits + found.poseUnits
		r.MaxErrorUnits = max(r.MaxErrorUnits, found.poseUnits)
		if found.otherState {
			r.StateMismatches++
		}
		if !found.mispredicted && !found.otherLife {
			r.MaxEyeErrorUnits = max(r.MaxEyeErrorUnits, found.eyeUnits)
		}
	}
	l.noteTarget(made)
	if shot.Late {
		r.LateHits++
	}
	if shot.Hit != 0 {
		l.noteCover(shot.Shot)
	}
	cause := l.cause(found)
	strayEye := found.eyeUnits > 0 && !found.mispredicted && !found.otherLife
	odd := !found.clamped && (found.poseUnits > 0 || found.otherState || strayEye) || cause == &r.Causes.Unexplained && shot.Hit != made.hit
	if odd && l.state.World.Mode == netsync.ModeExact {
		l.testify("%s: hit %d on screen and %d on the server, aiming at %d: %+v", made, made.hit, shot.Hit, made.target, found)
	}
	l.settle(made, shot.Hit, cause)
}

func (c *click) String() string {
	return fmt.Sprintf("shot %d, in command %d of player %d", c.serial, c.command, c.shooter.client.Predicted.PlayerID())
}

func (l *lab) testify(format string, values ...any) {
	if len(l.report.Evidence) < maxEvidence {
		l.report.Evidence = append(l.report.Evidence, fmt.Sprintf(format, values...))
	}
}

func (l *lab) examine(made *click, shot predict.Fired) finding {
	s := l.state
	q := &shot.Query
	own, _ := q.Present(q.Asker)
	found := finding{
		clamped:   shot.Clamped || rewind.EyeWithinLimit(s.World, made.stamp.Eye, shot.Command) != made.stamp.Eye,
		otherLife: s.World.ID(q.Asker) != made.self || own.Life != made.life, eyeUnits: shot.Ray.From.Dist(made.ray.From),
		mispredicted:  made.corrected || l.props.wrong(made, made.self) || made.predicted != made.shooter.actual.around(made.stamp.Eye),
		obstacleMoved: wallFraction(q, made.ray) != made.wallFraction && (shot.Blocker != 0 || made.hit == 0),
	}
	found.offEye = shot.Ray.From.Dist(s.Commands.Eye()) > command.CameraStep
	for _, id := range [...]components.ID{made.target, made.hit, shot.Hit} {
		if id == 0 {
			continue
		}
		drawn, wasDrawn := made.drawn[id]
		e, alive := s.World.Entity(id)
		if present, _ := q.Present(e); !alive || wasDrawn && present.Life != drawn.Life {
			found.hitGone = found.hitGone || id == made.hit
			found.otherState = found.otherState || id == shot.Hit // a life that was not on screen
			continue
		}
		switch tested, wasTested := q.Pose(e); {
		case !s.World.Shiftable.Has(e):
			found.obstacleMoved = found.obstacleMoved || wasDrawn != wasTested || apart(drawn, tested) > 0
		case l.props.wrong(made, id):
			found.propMispredicted = true
		case wasTested && !wasDrawn && s.Relevancy.Occlusions(s.Roster.ByID(shot.Player)).OccludedSince(id, shot.Rewound.Tick()):
			found.occluded = true
		case wasDrawn != wasTested:
			found.otherState = true
		case wasDrawn:
			found.poseUnits = max(found.poseUnits, apart(drawn, tested))
			if id == made.target {
				found.poseUnits = max(found.poseUnits, limbsApart(made.limbs, limbsOf(q, e)))
			}
			found.otherState = found.otherState || id == made.target && !slices.Equal(made.state, seenState(q, e))
		}
	}
	if found.eyeUnits == 0 && !found.propMispredicted && shot.Hit == made.hit && shot.Zone != made.zone && !found.offEye {
		found.otherState = true
	}
	return found
}

// apart returns how far the hitboxes of two poses differ, and exactly 0 if they do not. A turn counts as the arc that
// it would move the shape's farthest point along.
func apart(a, b components.Pose) float64 {
	turn := func(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 360)) * math.Pi / 180 }
	radians := max(turn(a.Angles.Pitch, b.Angles.Pitch), turn(a.Angles.Yaw, b.Angles.Yaw), turn(a.Angles.Roll, b.Angles.Roll))
	if a.Shape.Kind != b.Shape.Kind {
		return a.Origin.Dist(b.Origin) + max(a.Shape.Reach(), b.Shape.Reach())
	}
	shape := max(a.Shape.A.Dist(b.Shape.A), a.Shape.B.Dist(b.Shape.B)) + math.Abs(a.Shape.Radius-b.Shape.Radius)
	return max(a.Origin.Dist(b.Origin)+shape, radians*a.Shape.Reach())
}

// cause returns the count that a disagreement would go to.
func (l *lab) cause(found finding) *int64 {
	switch causes := &l.report.Causes; {
	case found.clamped:
		return &causes.Clamped
	case found.hitGone:
		return &causes.TargetGone
	case found.eyeUnits > 0 && found.otherLife:
		return &causes.ShooterDead
	case found.occluded:
		return &causes.TargetWithheld
	case (found.eyeUnits > 0 || found.offEye) && found.mispredicted:
		return &causes.ShooterMispredicted
	case found.eyeUnits > 0:
		return &causes.Unexplained
	case (found.poseUnits > 0 || found.otherState) && l.state.World.Mode != netsync.ModeExact:
		return &causes.InexactRewind
	case found.propMispredicted && found.poseUnits == 0:
		return &causes.TargetMispredicted
	case found.obstacleMoved && found.poseUnits == 0:
		return &causes.Mover
	default:
		return &causes.Unexplained
	}
}

// judgeDropped settles the clicks whose command the server has passed without a shot.
func (l *lab) judgeDropped() {
	for _, p := range l.players {
		known := l.state.Roster.ByID(p.client.Predicted.PlayerID())
		for known != nil && len(p.clicks) > 0 && p.clicks[0].command != 0 && p.clicks[0].command <= known.Inbox.Last.Number {
			made := p.clicks[0]
			if made.bullet != nil { // it is settled once it has ended on screen
				p.clicks = p.clicks[1:]
				continue
			}
			cause := &l.report.Causes.CommandLost
			if ran := p.ran[made.command%int64(len(p.ran))] == made.command; ran && l.Fight {
				cause = l.unfired(p, made)
			} else if ran {
				cause = &l.report.Causes.Unexplained
				l.testify("%s: the command ran, but not with the click", made)
			} else if known.Predicted.Controlling(made.self) == nil {
				cause = &l.report.Causes.ShooterDead
			}
			l.report.LostShots++
			l.settle(made, 0, cause)
		}
	}
}

func (l *lab) settle(made *click, serverHit components.ID, cause *int64) {
	delete(l.pending, made.serial)
	made.shooter.clicks = slices.DeleteFunc(made.shooter.clicks, func(c *click) bool { return c == made })
	r := &l.report
	seen := &r.SeenHits
	wrong := &r.FalseMisses
	if made.hit == 0 {
		seen = &r.SeenMisses
		wrong = &r.FalseHits
	}
	r.Shots++
	*seen++
	if made.atEdge {
		r.EdgeShots++
	}
	if made.corrected {
		r.CorrectedShots++
	}
	if serverHit != made.hit {
		if made.corrected {
			r.WrongCorrectedShots++
		}
		if made.atEdge {
			r.WrongEdgeShots++
		}
		*wrong++
		*cause++
	}
}

func (l *lab) noteTarget(made *click) {
	s := l.state
	drawn := made.drawn[made.target]
	counts := &l.report.Targets
	e, alive := s.World.Entity(made.target)
	present, _ := l.present(e)
	walker := alive && s.World.Walker.Has(e)
	count := func(count *int64, happened bool) {
		if happened {
			*count++
		}
	}
	count(&counts.Moving, !drawn.Velocity.IsZero())
	count(&counts.Airborne, walker && drawn.Velocity.Z != 0 && !made.riding)
	count(&counts.Crouched, walker && drawn.Shape.B.Z < s.World.Def.Move.Standing.Max.Z)
	count(&counts.Teleporting, alive && present.Teleports != drawn.Teleports)
	count(&counts.Riding, made.riding)
}

// noteCover finds for how long the level has hidden a target that has just been hit.
func (l *lab) noteCover(shot *predict.Shot) {
	s := l.state
	e, _ := s.World.Entity(shot.Hit)
	past := s.World.History.Get(e)
	hiddenTicks := int64(0)
	for tick := shot.Tick - 1; past != nil && tick > shot.Rewound.Tick(); tick-- {
		pose, shape, held := past.At(tick)
		if !held || pose.Parent != 0 || pose.Teleports != shot.Tested.Teleports || s.World.Trajectory.Has(e) {
			return // it did not run there
		}
		if l.exposed(shot.Ray.From, shape.Bounds(pose.Origin, pose.Angles)) {
			break
		}
		hiddenTicks++
	}
	if hiddenTicks > 0 {
		l.lateMillis = append(l.lateMillis, 1000*float64(hiddenTicks)/float64(s.World.TickRate))
	}
}

// exposed tests the middle and the corners of a box.
func (l *lab) exposed(eye physics.Vec3, box physics.Box) bool {
	if l.inSight(eye, box.Center()) {
		return true
	}
	ends := [2]physics.Vec3{box.Min, box.Max}
	for corner := range 8 {
		if l.inSight(eye, physics.Vec3{X: ends[corner&1].X, Y: ends[corner>>1&1].Y, Z: ends[corner>>2].Z}) {
			return true
		}
	}
	return false
}

func (l *lab) inSight(from, to physics.Vec3) bool {
	return l.state.World.Level.Trace(physics.Sweep{From: from, To: to, Layers: physics.LayerSolid}).Fraction == 1
}

func (l *lab) summarise() {
	r := &l.report
	r.ViewDelayMillis = 1000 * l.viewDelaySeconds / float64(max(l.fired, 1))
	r.RewindMillis = 1000 * l.rewindSeconds / float64(max(l.ran, 1))
	r.MeanErrorUnits = l.errorUnits / float64(max(l.compared, 1))
	r.FrozenFrameShare = float64(l.frozen) / float64(max(l.sightings, 1))
	var sent player.Counts
	for _, p := range l.players {
		if known := l.state.Roster.ByID(p.client.Predicted.PlayerID()); known != nil && p.shoots {
			sent.Add(known.Total())
		}
	}
	r.DeferredShare = float64(sent.DeferredEntries) / float64(max(sent.Entries+sent.DeferredEntries, 1))
	slices.Sort(l.lateMillis)
	if len(l.lateMillis) > 0 {
		r.Cover = Cover{int64(len(l.lateMillis)), l.lateMillis[len(l.lateMillis)/2], slices.Max(l.lateMillis)}
	}
}

// present returns where the server has an entity in this tick.
func (l *lab) present(e game.Entity) (components.Pose, bool) {
	now := l.state.Space.Now()
	return now.Present(e)
}
