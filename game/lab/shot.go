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
	millisAgo := func(at netsync.Time) float64 { return 1000 * (netsync.AtTick(shot.Tick) - at).Seconds(file.TickRate) }
	r := shotReport{
		Number:        number,
		Seconds:       float64(shot.Tick-file.FirstTick) / float64(file.TickRate),
		From:          triple(shot.Ray.From),
		To:            triple(shot.Ray.End()),
		Shooter:       nameOr(shot.ShooterName, shot.Player),
		Target:        nameOr(shot.TargetName, shot.Target),
		SeenHit:       shot.SeenHit != 0,
		Hit:           shot.Hit != 0,
		Zone:          printable(shot.Zone.String()),
		ClaimedMillis: millisAgo(shot.Claimed),
		RewindMillis:  millisAgo(shot.Rewound),
		Clamped:       shot.Clamped,
	}

	if shot.SeenOK {
		r.Seen = describePlace(shot.Seen, shot.Seen.Origin)
	}
	if shot.TestedOK {
		r.Tested = describePlace(shot.Tested, shot.Seen.Origin)
	}
	recordedByServer := file.Player == 0
	if shot.Target != 0 && (recordedByServer || shot.TestedOK) {
		r.Present = describePlace(shot.Present, shot.Seen.Origin)
	}

	r.Verdict = outcome(shot, &r) + " " + reason(shot, &r, file.Rules.Mode)
	_, _, crossedBox := shot.Tested.Shape.Cast(shot.Tested.Origin, shot.Tested.Angles, shot.Ray, 0)
	denied := r.SeenHit && !r.Hit
	if denied && shot.TestedOK && crossedBox {
		r.Verdict += " The ray crossed the tested box, but none of the parts that it could hit."
	}
	return r
}

func describePlace(pose components.Pose, seenAt physics.Vec3) *placeReport {
	bounds := pose.Shape.Bounds(physics.Vec3{}, pose.Angles)
	return &placeReport{
		Origin:   triple(pose.Origin),
		Yaw:      pose.Angles.Yaw,
		Size:     triple(bounds.Max.Sub(bounds.Min)),
		OffUnits: pose.Origin.Dist(seenAt),
	}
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
	differs := off > samePlaceUnits || shot.Tested.Shape != shot.Seen.Shape
	moved := shot.SeenOK && shot.TestedOK && differs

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
		return fmt.Sprintf("The picture was %.0f ms old, but the server would go back only %.0f ms: "+
			"it tested a box %.1f units from the drawn one.", r.ClaimedMillis, r.RewindMillis, off)
	case moved && mode != netsync.ModeExact:
		return fmt.Sprintf("With lag compensation set to %s, the server tested a box %.2f units from the drawn one.", mode, off)
	case moved:
		return fmt.Sprintf("The server tested a box %.2f units from the drawn one: "+
			"the shooter gave up some of the rewind, or the target is not shiftable.", off)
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
	return "The server tested " + r.Target + " where it was drawn, so the ray differed or was blocked: " +
		"most likely the shooter was mispredicted, as after a push that it had not yet heard of."
}

// missReason explains a shot that missed the drawn target.
func missReason(shot *demo.Shot, target string) string {
	pose := shot.Seen
	onward := shot.Ray
	onward.Length = pose.Origin.Dist(onward.From) + pose.Shape.Reach()
	distance, _, met := pose.Shape.Cast(pose.Origin, pose.Angles, onward, 0)

	switch {
	case met && distance > shot.Ray.Length:
		stopped := "met a wall, or the end of its range,"
		if shot.Blocker != 0 {
			stopped = "met a door or lift"
		}
		return fmt.Sprintf("The ray %s %.0f units short of %s.", stopped, distance-shot.Ray.Length, target)
	case met:
		return "The ray crossed the box of " + target + ", but none of the parts that it could hit."
	}
	return fmt.Sprintf("The ray passed %.1f units from %s as drawn.", closestApproach(shot.Ray, pose), target)
}

// closestApproach returns how near a ray comes to a hitbox. The distance from a convex shape has one minimum along a
// line, so a ternary search finds it.
func closestApproach(ray physics.Ray, pose components.Pose) float64 {
	const steps = 60
	distance := func(along float64) float64 { return pose.Shape.Distance(pose.Origin, pose.Angles, ray.At(along)) }
	near, far := 0.0, ray.Length
	for range steps {
		third := (far - near) / 3
		if distance(near+third) < distance(far-third) {
			far -= third
		} else {
			near += third
		}
	}
	return distance(near)
}

func (r *shotReport) text(out io.Writer) {
	fmt.Fprintf(out, "Shot %d, at %.2f s: %s fired at %s\n\n%s\n\n", r.Number, r.Seconds, r.Shooter, r.Target, r.Verdict)
	t := table{layout: "ll"}
	t.add("ray\tfrom %.2f to %.2f", r.From, r.To)
	addPlace := func(label string, place *placeReport) {
		if place == nil {
			t.add("%s\t(not in the demo)", label)
			return
		}
		t.add("%s\t%.2f, yaw %.0f°, size %.0f: %.2f units from the picture", label, place.Origin, place.Yaw, place.Size, place.OffUnits)
	}
	addPlace("the shooter saw", r.Seen)
	addPlace("the server tested", r.Tested)
	addPlace("it really was", r.Present)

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
		Title:   fmt.Sprintf("Shot %d: %s at %s, rewound %.0f ms", r.Number, r.Shooter, r.Target, r.RewindMillis),
		Caption: r.Verdict,
		Ray:     shot.Ray,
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
