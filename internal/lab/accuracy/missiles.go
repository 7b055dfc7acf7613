package accuracy

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// With Config.MissileSpeed the lab's shots are Rewound missiles that drop. No one knows where an edge will be when a
// missile gets there, so shooters lead their targets as well as they can, and only the missiles that then do pass an edge
// are counted: as many inside it as outside.

const (
	missileGravity = 800
	// missileRangeUnits is how far away a target may be. A missile flies overshootUnits and spareTicks further.
	missileRangeUnits, overshootUnits = 1000, 100
	spareTicks                        = 2
	// verdictWait is how long after its end on screen the server has surely judged a missile.
	verdictWait = 2 * time.Second
)

// bullet is one of the lab's missiles.
type bullet struct {
	made *click
	// path is the shooter's, and serverPath the server's.
	path, serverPath components.Trajectory
	screen           screenFlight
	endedAt          time.Duration // on screen

	judged         bool
	serverHit      components.ID
	serverMetMover bool
	// before and after are the shooter's counts on the server, at either end of the flight.
	before, after player.Counts
}

// leadEdge returns an aim whose missile will pass where a ray along another aim passes a target now, if the target
// keeps its velocity.
func (p *hand) leadEdge(eye physics.Vec3, aim physics.Angles, target game.Entity) physics.Angles {
	pose, _ := p.world.Pose(target)
	edge := eye.AddScaled(aim.Forward(), pose.Origin.Dist(eye))
	ahead := edge
	for range 2 {
		seconds := ahead.Dist(eye) / p.lab.MissileSpeed
		ahead = edge.AddScaled(pose.Velocity, seconds).Add(physics.Vec3{Z: missileGravity * seconds * seconds / 2})
	}
	return quantised(physics.AnglesOf(ahead.Sub(eye)))
}

// launch fires the running command's missile, as game.World.SpawnMissile does.
func (l *lab) launch(side *core.Core, q *space.Query, aim physics.Angles) game.Entity {
	w := side.World
	base := side.Commands.Muzzle(q, side.Commands.Camera())
	path := physics.Path{Kind: physics.PathGravity, Base: base, Rate: aim.Forward().Scale(l.MissileSpeed), Gravity: missileGravity}
	e := side.Spawn(base, true)
	missile.Launch(w, e, path, components.Missile{
		Shooter: w.ID(q.Asker), Compensation: components.Rewound, MeetsParts: true, FromMuzzle: true,
		Seconds: (float64(l.flightTicks()) + 0.5) / float64(w.TickRate),
	}, side.Commands.Running().Firing())
	return e
}

func (l *lab) flightTicks() int64 {
	return int64((missileRangeUnits+overshootUnits)/l.MissileSpeed*float64(l.state.World.TickRate)) + spareTicks
}

// predictMissile is the client's half of a shot.
func (p *hand) predictMissile(q *space.Query, input probe) {
	c := p.client
	e := p.lab.launch(c.Core, q, input.Aim)
	made := p.lab.pending[input.Shot]
	if run := c.Commands.Running(); made != nil && made.bullet == nil && !run.Replay {
		b := &bullet{made: made, path: *c.World.Trajectory.Get(e)}
		b.screen.start(c, &b.path, run.Trusted, b.path.StartTick+p.lab.flightTicks())
		made.bullet = b
		p.bullets = append(p.bullets, b)
	}
}

// fireMissile is the server's half.
func (l *lab) fireMissile(q *space.Query, p *hand, input probe) {
	e := l.launch(l.state.Core, q, input.Aim)
	l.missiles[e] = nil
	if made := l.pending[input.Shot]; made != nil && made.bullet != nil {
		made.bullet.serverPath = *l.state.World.Trajectory.Get(e)
		made.bullet.before = p.countsBefore
		l.missiles[e] = made.bullet
	}
}

// claimImpact takes the end of one of the lab's missiles, which the game must not see.
func (l *lab) claimImpact(impact missile.Impact) bool {
	s := l.state
	b, ours := l.missiles[impact.Missile]
	if !ours {
		return false
	}
	delete(l.missiles, impact.Missile)
	s.World.Despawn(impact.Missile)
	if b == nil {
		return true
	}
	b.judged = true
	if s.Space.IsTarget(impact.Entity) {
		b.serverHit = s.World.ID(impact.Entity)
	} else {
		b.serverMetMover = !impact.Entity.IsZero()
	}
	if known := s.Roster.ByID(b.made.shooter.client.Predicted.PlayerID()); known != nil {
		b.after = known.Counts
	}
	return true
}

// followBullets takes a shooter's missiles on to the frame that has just been drawn, and settles those that both sides
// are done with.
func (p *hand) followBullets() {
	now := p.client.Timeline.Now()
	p.bullets = slices.DeleteFunc(p.bullets, func(b *bullet) bool {
		if !b.screen.ended {
			b.screen.advance(p.client.Screen.View().Stamp)
			b.endedAt = now
		}
		if !b.screen.ended || !b.judged && now-b.endedAt < verdictWait {
			return false
		}
		p.lab.settleBullet(b)
		return true
	})
}

func (l *lab) settleBullet(b *bullet) {
	r := &l.report
	made := b.made
	made.hit = b.screen.hit()
	side := &r.SeenMisses
	if made.hit != 0 {
		side = &r.SeenHits
	}
	r.MissilesFired++
	if !b.screen.atEdge() || *side >= int64(l.Shots+1)/2 || r.Shots >= int64(l.Shots) {
		delete(l.pending, made.serial)
		return
	}
	if b.judged && clamps(b.after) != clamps(b.before) {
		r.ClampedShots++
	}
	l.noteTarget(made)
	cause := l.bulletCause(b)
	if cause == &r.Causes.Unexplained && made.hit != b.serverHit {
		l.testify("%s: the missile hit %d on screen and %d on the server", made, made.hit, b.serverHit)
	}
	l.settle(made, b.serverHit, cause)
}

func clamps(c player.Counts) int64 {
	return c.FutureStamps + c.OldStamps + c.BackwardStamps + c.LimitedStamps + c.BadEyes
}

// bulletCause returns the count that a disagreement would go to.
func (l *lab) bulletCause(b *bullet) *int64 {
	causes := &l.report.Causes
	w := l.state.World
	hit, hitIsThere := w.Entity(b.made.hit)
	present, _ := l.present(hit)
	switch {
	case !b.judged || b.after.NeutralCommands != b.before.NeutralCommands:
		return &causes.CommandLost
	case clamps(b.after) != clamps(b.before):
		return &causes.Clamped
	case b.path != b.serverPath:
		return &causes.ShooterMispredicted
	case b.made.hit != 0 && (!hitIsThere || present.Life != b.screen.crossing.pose.Life):
		return &causes.TargetGone
	case b.screen.predictedProp:
		return &causes.TargetMispredicted
	case b.screen.metMover || b.serverMetMover:
		return &causes.Mover
	case w.Mode != netsync.ModeExact:
		return &causes.InexactRewind
	case b.screen.revised(b.made.shooter.stampFrom(b.screen.crossing.stamp.Eye)):
		return &causes.PictureRevised
	default:
		return &causes.Unexplained
	}
}

// stampFrom returns the first stamp that a shooter has sent of a picture from some time on.
func (p *hand) stampFrom(eye netsync.Time) (stamp command.Stamp) {
	outbox := p.client.Controls.Outbox()
	for number := eye.Tick(); number <= outbox.Newest(); number++ {
		if sent := outbox.Find(number); sent != nil && sent.Stamp.Eye >= eye {
			return sent.Stamp
		}
	}
	return stamp
}
