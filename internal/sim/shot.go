package sim

import (
	"math"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Shot is the evidence of one Rewind that cast a ray or found an overlap, as one side saw it.
type Shot struct {
	Player  components.ID
	Command int64
	Index   uint8 // among the rewinds of its command
	// Ray is the first cast, cut off where it ended. Hit is the first entity that any cast hit.
	Ray  physics.Ray
	Hit  components.ID
	Zone components.ZoneName
	// Blocker is the mover that stopped the first cast.
	Blocker components.ID

	// The rest is filled in only for someone who asks.

	Tick             int64 // when it ran
	Claimed, Rewound netsync.Time
	Clamped          bool
	Target           components.ID   // Hit, or else the entity that the ray came nearest to
	Seen             components.Pose // the target as the shooter drew it, by the shooter's own stamp
	Tested, Present  components.Pose
	SeenOK, TestedOK bool

	open, cast bool
}

// Verdict is the server's word on a shot, for its shooter. It is sent for hits, and for every shot to a player
// who is debugging, who also gets the numbers.
type Verdict struct {
	Index           uint8
	Hit, Target     components.ID
	Clamped         bool
	RewindMillis    uint16
	Origin, Present physics.Vec3 `net:"step=0.001"`
	Angles          physics.Angles
	Shape           physics.Shape `net:"step=0.001"`
}

func (w *World) noteShot(cast *Cast, hit Hit, id components.ID) {
	shot := &w.Run.shot
	if !shot.open {
		return
	}
	if !shot.cast {
		shot.cast, shot.Ray = true, cast.Ray
		shot.Ray.Length = hit.Distance
		if id == 0 {
			shot.Blocker = w.ID(hit.Entity)
		}
	}
	if shot.Hit == 0 {
		shot.Hit, shot.Zone = id, hit.Zone
	}
}

// reportShot runs while the world is still shifted.
func (w *World) reportShot() {
	run, shot := &w.Run, &w.Run.shot
	if !shot.cast || run.Replay {
		return
	}
	detailed := w.OnShot != nil || run.Pilot.DebugShots
	if detailed {
		w.describeShot(shot)
	}
	if w.OnShot != nil {
		w.OnShot(shot)
	}
	if w.Client != nil {
		w.Client.Shots.fired(shot)
		return
	}
	if run.Instant || shot.Hit == 0 && !run.Pilot.DebugShots {
		return
	}
	verdict := Verdict{Index: shot.Index, Hit: shot.Hit}
	// The numbers of a target that has since left the player's view would say where it went.
	if run.Pilot.DebugShots && w.Server.PlayerByID(shot.Player).Sender.Shows(uint32(shot.Target)) {
		verdict.Target, verdict.Clamped, verdict.Present = shot.Target, shot.Clamped, shot.Present.Origin
		verdict.RewindMillis = uint16((netsync.AtTick(shot.Tick) - shot.Rewound).Duration(w.TickRate).Milliseconds())
		verdict.Origin, verdict.Angles, verdict.Shape = shot.Tested.Origin, shot.Tested.Angles, shot.Tested.Shape
	}
	w.Server.Post(VerdictEvent, unsafe.Pointer(&verdict), Audience{Kind: ToPlayer, ID: shot.Player})
}

func (w *World) describeShot(shot *Shot) {
	run := &w.Run
	shot.Tick, shot.Claimed, shot.Rewound = w.Tick, netsync.AtTick(w.Tick), netsync.AtTick(w.Tick)
	claimed := View{World: w, Stamp: run.Command.Stamp, Viewer: run.Pilot}
	if !run.Instant {
		shot.Claimed, shot.Rewound = claimed.View, run.view.View
	}
	if w.Server != nil {
		shot.Tick, claimed.Sender = w.Server.Tick(), w.Server.PlayerByID(shot.Player).Sender
	}
	seen := func(e Entity, id components.ID) (components.Pose, bool) {
		if run.Instant {
			return w.Present(e)
		}
		drawn := claimed.Draw(id)
		return drawn.Pose, drawn.Visible
	}
	shot.Target = shot.Hit
	nearest := math.Inf(1)
	for _, slot := range w.Slots {
		e, alive := w.Entity(slot.ID)
		if shot.Hit != 0 || !alive || e == w.Self || !w.Hitbox.Has(e) || w.Mover.Has(e) {
			continue
		}
		if pose, shown := seen(e, slot.ID); shown {
			along := min(max(pose.Origin.Sub(shot.Ray.From).Dot(shot.Ray.Dir), 0), shot.Ray.Length)
			if distance := pose.Shape.Distance(pose.Origin, pose.Angles, shot.Ray.At(along)); distance < nearest {
				nearest, shot.Target = distance, slot.ID
			}
		}
	}
	if e, alive := w.Entity(shot.Target); alive {
		shot.Seen, shot.SeenOK = seen(e, shot.Target)
		shot.Tested, shot.TestedOK = w.Pose(e)
		shot.Present, _ = w.Present(e)
	}
	shot.Clamped = !run.Instant && run.view.Clamped
}

// ShotLog compares what a client saw of its shots with what the server said.
type ShotLog struct {
	// Recent is a ring of the last shots; Fired counts all of them.
	Recent                         [64]JudgedShot
	Fired, Seen, Confirmed, Unseen int64
}

// JudgedShot is a shot as the client saw it, with the server's verdict once that has come.
type JudgedShot struct {
	Shot
	Verdict Verdict
	Judged  bool
}

func (l *ShotLog) fired(shot *Shot) {
	l.Recent[l.Fired%int64(len(l.Recent))] = JudgedShot{Shot: *shot}
	l.Fired++
	if shot.Hit != 0 {
		l.Seen++
	}
}

// Judge takes the server's verdict on a shot of a command.
func (l *ShotLog) Judge(command int64, verdict Verdict) {
	var seen components.ID
	for i := range l.Recent {
		if shot := &l.Recent[i]; shot.Command == command && shot.Index == verdict.Index && !shot.Judged {
			shot.Verdict, shot.Judged, seen = verdict, true, shot.Hit
		}
	}
	switch verdict.Hit {
	case 0:
	case seen:
		l.Confirmed++
	default:
		l.Unseen++
	}
}
