package lab

import (
	"fmt"
	"io"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/internal/lab/picture"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	// samePlaceUnits covers the rounding of a demo's places.
	samePlaceUnits = 0.02
	// A target that has gone further than this many times its size would shrink the rest of a picture to dots.
	framedReaches = 12
)

type shotReport struct {
	Number  int     `json:"number"`
	Seconds float64 `json:"seconds"`
	Shooter string  `json:"shooter"`
	// Target is what was hit, or else what the ray came nearest to.
	Target  string     `json:"target"`
	From    [3]float64 `json:"from"`
	To      [3]float64 `json:"to"`
	SeenHit bool       `json:"seen_hit"`
	Hit     bool       `json:"hit"`
	Zone    string     `json:"zone,omitempty"`
	// Each is nil if the demo does not hold it.
	Seen    *placeReport `json:"seen"`
	Tested  *placeReport `json:"tested"`
	Present *placeReport `json:"present"`

	ClaimedMillis float64 `json:"claimed_ms"`
	RewindMillis  float64 `json:"rewind_ms"`
	Clamped       bool    `json:"clamped"`
	Verdict       string  `json:"verdict"`
}

type placeReport struct {
	Origin [3]float64 `json:"origin"`
	Yaw    float64    `json:"yaw"`
	Size   [3]float64 `json:"size"`
	// OffUnits is the distance from where it was seen.
	OffUnits float64 `json:"off_units"`
}

func triple(v physics.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func describeShot(file *demo.File, number int) shotReport {
	shot := &file.Shots[number]
	ago := func(at netsync.Time) float64 { return 1000 * (netsync.AtTick(shot.Tick) - at).Seconds(file.TickRate) }
	r := shotReport{
		Number: number, Seconds: float64(shot.Tick-file.FirstTick) / float64(file.TickRate), From: triple(shot.Ray.From), To: triple(shot.Ray.End()),
		Shooter: nameOr(shot.ShooterName, shot.Player), Target: nameOr(shot.TargetName, shot.Target), SeenHit: shot.SeenHit != 0, Hit: shot.Hit != 0,
		Zone: printable(shot.Zone.String()), ClaimedMillis: ago(shot.Claimed), RewindMillis: ago(shot.Rewound), Clamped: shot.Clamped,
	}
	place := func(pose components.Pose, known bool) *placeReport {
		if !known {
			return nil
		}
		bounds := pose.Shape.Bounds(physics.Vec3{}, pose.Angles)
		return &placeReport{triple(pose.Origin), pose.Angles.Yaw, triple(bounds.Max.Sub(bounds.Min)), pose.Origin.Dist(shot.Seen.Origin)}
	}
	r.Seen, r.Tested = place(shot.Seen, shot.SeenOK), place(shot.Tested, shot.TestedOK)
	r.Present = place(shot.Present, shot.Target != 0 && (file.Player == 0 || shot.TestedOK))
	r.Verdict = outcome(shot, &r) + " " + reason(shot, &r, file.Rules.Mode)
	if _, _, met := shot.Tested.Shape.Cast(shot.Tested.Origin, shot.Tested.Angles, shot.Ray, 0); met && shot.TestedOK && r.SeenHit && !r.Hit {
		r.Verdict += " The ray crossed the tested box, but none of the parts that it could hit."
	}
	return r
}

func nameOr(name string, id components.ID) string {
	switch {
	case name != "":
		return printable(name)
	case id == 0:
		return "nothing"
	}
	return fmt.Sprint("entity ", id)
}

func outcome(shot *demo.Shot, r *shotReport) string {
	switch {
	case shot.Hit == shot.SeenHit && r.Hit:
		return "It hit, as it did on screen."
	case shot.Hit == shot.SeenHit:
		return "It missed, as it did on screen."
	case r.Hit && r.SeenHit:
		return "It hit something else than it did on screen."
	case r.Hit:
		return "It missed on screen, but hit on the server."
	}
	return "It hit on screen, but missed on the server."
}

func reason(shot *demo.Shot, r *shotReport, mode netsync.Mode) string {
	agreed := shot.Hit == shot.SeenHit
	off := shot.Tested.Origin.Dist(shot.Seen.Origin)
	moved := shot.SeenOK && shot.TestedOK && (off > samePlaceUnits || shot.Tested.Shape != shot.Seen.Shape)
	switch {
	case !shot.Judged:
		return "The server never answered: the command was lost, or the shooter was out of play when it arrived."
	case shot.Target == 0:
		return "Nothing that can be hit was in the picture."
	case agreed && !r.Hit && shot.SeenOK:
		return missReason(shot, r.Target)
	case shot.SeenOK && shot.Present.Life != shot.Seen.Life:
		return r.Target + " had begun another life, which a shot at the last one cannot touch."
	case moved && shot.Clamped:
		return fmt.Sprintf("The picture was %.0f ms old, but the server would go back only %.0f ms: it tested a box %.1f units from the drawn one.", r.ClaimedMillis, r.RewindMillis, off)
	case moved && mode != netsync.ModeExact:
		return fmt.Sprintf("With lag compensation set to %s, the server tested a box %.2f units from the drawn one.", mode, off)
	case moved:
		return fmt.Sprintf("The server tested a box %.2f units from the drawn one: the shooter gave up some of the rewind, or the target is not shiftable.", off)
	case agreed && r.Present != nil && r.Present.OffUnits >= 1:
		return fmt.Sprintf("%s had since moved %.0f units, and the server put it back where it was drawn.", r.Target, r.Present.OffUnits)
	case agreed:
		return r.Target + " was where it was drawn."
	case !shot.SeenOK:
		return r.Target + " was not in the shooter's picture."
	case !shot.TestedOK:
		return "The server did not test " + r.Target + ": it had gone, or something else was nearer to the ray."
	case shot.Blocker != 0:
		return "A door or lift was in the way."
	}
	return "The server tested " + r.Target + " where it was drawn, so the ray differed or was blocked: most likely the shooter was mispredicted, as after a push that it had not yet heard of."
}

// missReason explains a shot that missed the drawn target.
func missReason(shot *demo.Shot, target string) string {
	pose := shot.Seen
	onward := shot.Ray
	onward.Length = pose.Origin.Dist(onward.From) + pose.Shape.Reach()
	if distance, _, met := pose.Shape.Cast(pose.Origin, pose.Angles, onward, 0); met && distance > shot.Ray.Length {
		stopped := "met a wall, or the end of its range,"
		if shot.Blocker != 0 {
			stopped = "met a door or lift"
		}
		return fmt.Sprintf("The ray %s %.0f units short of %s.", stopped, distance-shot.Ray.Length, target)
	} else if met {
		return "The ray crossed the box of " + target + ", but none of the parts that it could hit."
	}
	// The distance from a convex shape is convex along a line.
	distance := func(along float64) float64 { return pose.Shape.Distance(pose.Origin, pose.Angles, shot.Ray.At(along)) }
	near, far := 0.0, shot.Ray.Length
	for range 60 {
		if third := (far - near) / 3; distance(near+third) < distance(far-third) {
			far -= third
		} else {
			near += third
		}
	}
	return fmt.Sprintf("The ray passed %.1f units from %s as drawn.", distance(near), target)
}

func (r *shotReport) text(out io.Writer) {
	fmt.Fprintf(out, "Shot %d, at %.2f s: %s fired at %s\n\n%s\n\n", r.Number, r.Seconds, r.Shooter, r.Target, r.Verdict)
	t := table{layout: "ll"}
	t.add("ray\tfrom %.2f to %.2f", r.From, r.To)
	for _, row := range []struct {
		label string
		*placeReport
	}{{"the shooter saw", r.Seen}, {"the server tested", r.Tested}, {"it really was", r.Present}} {
		if row.placeReport == nil {
			t.add("%s\t(not in the demo)", row.label)
		} else {
			t.add("%s\t%.2f, yaw %.0f°, size %.0f: %.2f units from the picture", row.label, row.Origin, row.Yaw, row.Size, row.OffUnits)
		}
	}
	if r.Clamped {
		t.add("rewind\t%.0f ms, clamped from %.0f ms", r.RewindMillis, r.ClaimedMillis)
	} else {
		t.add("rewind\t%.0f ms", r.RewindMillis)
	}
	if r.Zone != "" {
		t.add("zone\t%s", r.Zone)
	}
	t.write(out)
}

func plotShot(shot *demo.Shot, r *shotReport, path string) error {
	drawing := picture.Shot{
		Title: fmt.Sprintf("Shot %d: %s at %s, rewound %.0f ms", r.Number, r.Shooter, r.Target, r.RewindMillis), Caption: r.Verdict, Ray: shot.Ray,
	}
	if r.Seen != nil {
		drawing.Seen = &shot.Seen
	}
	if r.Tested != nil {
		drawing.Tested = &shot.Tested
	}
	if r.Present != nil && r.Present.OffUnits > framedReaches*shot.Seen.Shape.Reach() {
		drawing.Caption += fmt.Sprintf(" It really was %.0f units away, outside the picture.", r.Present.OffUnits)
	} else if r.Present != nil {
		drawing.Present = &shot.Present
	}
	return drawing.Save(path)
}
