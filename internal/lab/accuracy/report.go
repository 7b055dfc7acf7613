package accuracy

import (
	"errors"
	"fmt"
	"strings"
)

// Report is what one run measured. Figures of the client's are the shooters' alone.
type Report struct {
	Shots      int64 `json:"shots"`
	SeenHits   int64 `json:"seen_hits"`
	SeenMisses int64 `json:"seen_misses"`
	// FalseMisses hit on screen, and on the server hit nothing or something else. FalseHits hit only on the server.
	FalseMisses int64 `json:"false_misses"`
	FalseHits   int64 `json:"false_hits"`
	// EdgeShots went along an aim at an edge, as all do but those of a fight with a spread or with no edge in view.
	EdgeShots      int64 `json:"edge_shots"`
	WrongEdgeShots int64 `json:"wrong_edge_shots"`
	// CorrectedShots were fired while the shooter's screen still showed a correction of its own entity, as after a bump.
	CorrectedShots      int64 `json:"corrected_shots"`
	WrongCorrectedShots int64 `json:"wrong_corrected_shots"`
	// MissilesFired counts all, of which Shots passed an edge.
	MissilesFired int64 `json:"missiles_fired,omitempty"`
	// LateHits met what was on screen, but that was no longer a target.
	LateHits int64 `json:"late_hits"`
	// MaxErrorUnits is the largest difference between a drawn and a rewound hitbox or limb, in origin, shape or turn, over
	// the shots that were not clamped.
	MaxErrorUnits  float64 `json:"max_error_units"`
	MeanErrorUnits float64 `json:"mean_error_units"`
	// MaxEyeErrorUnits is likewise for the ray's start, leaving out shooters who were mispredicted.
	MaxEyeErrorUnits float64 `json:"max_eye_error_units"`
	// StateMismatches are unclamped shots at a target whose other state differed: a zone, a field, or being there.
	StateMismatches int64  `json:"state_mismatches"`
	Causes          Causes `json:"causes"`
	ClampedShots    int64  `json:"clamped_shots"`
	// LostShots never ran on the server, whatever they hit on screen.
	LostShots int64 `json:"lost_shots"`

	// ViewDelayMillis is how far drawing stayed behind arriving snapshots; RewindMillis, how far back shots went.
	ViewDelayMillis  float64 `json:"view_delay_ms"`
	RewindMillis     float64 `json:"rewind_ms"`
	FrozenFrameShare float64 `json:"frozen_frame_share"`
	// These leave out the moments in which the lab itself has just moved a shooter.
	Commands       int64 `json:"commands"`
	MovesRun       int64 `json:"moves_run"`
	Mispredictions int64 `json:"mispredictions"`
	// DeferredShare is of the entries due to shooters, which waited for lack of room.
	DeferredShare float64 `json:"deferred_share"`

	*Pixels
	Cover   Cover   `json:"behind_cover"`
	Targets Targets `json:"targets"`
	Seconds float64 `json:"match_seconds"`
	// Evidence describes the first few shots that exact compensation cannot account for.
	Evidence []string `json:"evidence,omitempty"`
}

// Causes gives every false miss and false hit one cause.
type Causes struct {
	// Clamped: the stamp was beyond the server's limits.
	Clamped int64 `json:"clamped"`
	// ShooterMispredicted: the ray started elsewhere, and the two sides' records of the shooter differ.
	ShooterMispredicted int64 `json:"shooter_mispredicted"`
	// ShooterDead: the shooter had gone, or begun another life.
	ShooterDead int64 `json:"shooter_dead"`
	// TargetGone: so had what it hit on screen.
	TargetGone int64 `json:"target_gone"`
	// TargetMispredicted: the shooter predicted a prop that it aimed at or hit, or that carried that, and wrongly.
	TargetMispredicted int64 `json:"target_mispredicted"`
	// TargetWithheld: it met someone whom the level had hidden until just then.
	TargetWithheld int64 `json:"target_withheld"`
	// Mover: something that is not rewound, such as a door, was elsewhere.
	Mover int64 `json:"mover"`
	// PictureRevised: a snapshot changed the picture of a missile's crossing, before the next command was made.
	PictureRevised int64 `json:"picture_revised"`
	// CommandLost: the click never reached the server in time.
	CommandLost int64 `json:"command_lost"`
	// InexactRewind: in a mode other than exact, the server tested another pose than was drawn.
	InexactRewind int64 `json:"inexact_rewind"`
	Unexplained   int64 `json:"unexplained"`
}

// Cover is about the hits that landed when the level already hid the whole target from the shooter.
type Cover struct {
	Hits int64 `json:"hits"`
	// How long it had been hidden.
	MedianMillis float64 `json:"median_late_ms"`
	MaxMillis    float64 `json:"max_late_ms"`
}

// Targets counts the shots at a target that was drawn doing each thing. One may do several.
type Targets struct {
	Moving   int64 `json:"moving"`
	Airborne int64 `json:"airborne"`
	Crouched int64 `json:"crouched"`
	// Teleporting had done so between the picture and the shot's arrival.
	Teleporting int64 `json:"teleporting"`
	Riding      int64 `json:"riding"`
}

// Disagreements counts the shots on which the two sides differed.
func (r *Report) Disagreements() int64 { return r.FalseMisses + r.FalseHits }

// Share returns a count as a share of the shots.
func (r *Report) Share(count int64) float64 { return float64(count) / float64(max(r.Shots, 1)) }

// Exact returns nil if the run kept the promise of exact compensation, and otherwise says how it did not.
func (r *Report) Exact() error {
	if r.Causes.Unexplained == 0 && r.MaxErrorUnits == 0 && r.MaxEyeErrorUnits == 0 && r.StateMismatches == 0 {
		return nil
	}
	summary := fmt.Sprintf("the rewind is not exact: of %d shots, %d disagreed for no known cause and %d met other state than was drawn; "+
		"hitboxes were up to %g units off, and eyes %g", r.Shots, r.Causes.Unexplained, r.StateMismatches, r.MaxErrorUnits, r.MaxEyeErrorUnits)
	return errors.New(strings.Join(append([]string{summary}, r.Evidence...), "\n  "))
}

// Within returns an error if more than a share of the shots disagreed, whatever the causes.
func (r *Report) Within(share float64) error {
	if wrong := r.Share(r.Disagreements()); wrong > share {
		return fmt.Errorf("%d of %d shots (%.3g%%) were judged otherwise than on screen, and the limit is %.3g%%: %s", r.Disagreements(), r.Shots, 100*wrong, 100*share, r.Causes)
	}
	return nil
}

// String lists the causes that occurred.
func (c Causes) String() string {
	var parts []string
	for _, cause := range []struct {
		name  string
		count int64
	}{
		{"clamped", c.Clamped}, {"shooter mispredicted", c.ShooterMispredicted}, {"shooter dead", c.ShooterDead}, {"target gone", c.TargetGone},
		{"target mispredicted", c.TargetMispredicted}, {"picture revised", c.PictureRevised},
		{"target withheld", c.TargetWithheld}, {"mover", c.Mover}, {"command lost", c.CommandLost}, {"inexact rewind", c.InexactRewind}, {"UNEXPLAINED", c.Unexplained},
	} {
		if cause.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", cause.count, cause.name))
		}
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// Sum adds up runs. Its means weigh each run by its shots, and its median is the largest of theirs.
func Sum(reports []Report) (sum Report) {
	for _, r := range reports {
		sum.Shots += r.Shots
	}
	for _, r := range reports {
		totals := sum.counts()
		for i, count := range r.counts() {
			*totals[i] += *count
		}
		weight := sum.Share(r.Shots)
		sum.MeanErrorUnits += weight * r.MeanErrorUnits
		sum.ViewDelayMillis += weight * r.ViewDelayMillis
		sum.RewindMillis += weight * r.RewindMillis
		sum.FrozenFrameShare += weight * r.FrozenFrameShare
		sum.DeferredShare += weight * r.DeferredShare
		sum.MaxErrorUnits = max(sum.MaxErrorUnits, r.MaxErrorUnits)
		sum.MaxEyeErrorUnits = max(sum.MaxEyeErrorUnits, r.MaxEyeErrorUnits)
		sum.Cover.MedianMillis = max(sum.Cover.MedianMillis, r.Cover.MedianMillis)
		sum.Cover.MaxMillis = max(sum.Cover.MaxMillis, r.Cover.MaxMillis)
		sum.Seconds += r.Seconds
	}
	return sum
}

func (r *Report) counts() []*int64 {
	c := &r.Causes
	t := &r.Targets
	return []*int64{
		&r.SeenHits, &r.SeenMisses, &r.FalseMisses, &r.FalseHits, &r.StateMismatches, &r.ClampedShots, &r.LostShots,
		&r.EdgeShots, &r.WrongEdgeShots, &r.LateHits, &c.TargetWithheld, &c.PictureRevised,
		&r.CorrectedShots, &r.WrongCorrectedShots, &r.MissilesFired,
		&r.Commands, &r.MovesRun, &r.Mispredictions, &r.Cover.Hits, &t.Moving, &t.Airborne, &t.Crouched, &t.Teleporting, &t.Riding,
		&c.Clamped, &c.ShooterMispredicted, &c.ShooterDead, &c.TargetGone, &c.TargetMispredicted, &c.Mover, &c.CommandLost, &c.InexactRewind, &c.Unexplained,
	}
}
