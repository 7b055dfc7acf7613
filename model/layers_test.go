package model

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

var (
	legs = []string{"foot.L", "foot.R", "shin.L"}
	arms = []string{"hand.L", "hand.R", "head"}
	body = slices.Concat(legs, arms)
)

func playing(t *testing.T, m *Model, clip string) *Figure {
	return (&Figure{Model: m}).start(t, 10, Play{Clip: clip})
}

func TestAFadeIsSmoothEvenWhenItIsInterrupted(t *testing.T) {
	m := openTrooper(t)
	f := playing(t, m, "idle")
	before := *f
	f.start(t, 100, Play{Clip: "squat", Fade: 200 * time.Millisecond}).start(t, 106, Play{Clip: "jump", Fade: 200 * time.Millisecond})
	for ticks := 99.0; ticks < 120; ticks += 0.125 {
		if step := gap(f.at(ticks), f.at(ticks+0.125), body...); step > 0.4 {
			t.Errorf("a joint jumps %g units at tick %g", step, ticks)
		}
	}
	if gap(f.at(99.5), before.at(99.5), body...) != 0 || gap(f.at(106), before.at(106), "head") < 5 {
		t.Error("the clip counts before its start, or not after it")
	}
	if alone := (&Figure{Model: m}).start(t, 106, Play{Clip: "jump"}); gap(f.at(118), alone.at(118), body...) != 0 {
		t.Error("the fade does not end")
	}
}

func TestStartChangesOnePlayAndOnlyIfItMust(t *testing.T) {
	f := playing(t, openTrooper(t), "idle")
	for i, clip := range []string{"run", "jump", "squat", "idle", "run forward"} {
		was := f.Animation.Body
		tick := int64(20 + i)
		f.start(t, tick, Play{Clip: "die"}).start(t, tick, Play{Clip: clip}).start(t, tick+1, Play{Clip: clip})
		if changed := slices.DeleteFunc(slices.Clone(f.Animation.Body[:]), func(p components.Play) bool { return slices.Contains(was[:], p) }); len(changed) != 1 {
			t.Errorf("%s changed %v", clip, changed)
		}
	}
	steady := *f
	f.start(t, 50, Play{Clip: "run forward", Rate: 2})
	if gap(f.at(50), steady.at(50), body...) > 1e-9 || gap(f.at(55), steady.at(60), body...) > 1e-9 {
		t.Error("a new rate does not carry on from where the clip was")
	}
	if gap(steady.start(t, 60, Play{Clip: "run forward", Restart: true}).at(63), playing(t, f.Model, "run forward").at(13), body...) != 0 {
		t.Error("the clip did not restart")
	}
}

func TestClipsLoopOrHoldAndOutliveTheLowBitsOfATick(t *testing.T) {
	m := openTrooper(t)
	run, dead := playing(t, m, "run forward"), playing(t, m, "die")
	if gap(run.at(15), run.at(15+36*100), body...) > 0.01 || gap(dead.at(70), dead.at(1000), body...) != 0 {
		t.Error("the run does not loop, or the death does")
	}
	const late = 1<<31 - 5
	aged := (&Figure{Model: m}).start(t, late, Play{Clip: "idle"}).start(t, late+10, Play{Clip: "run forward"})
	if gap(aged.at(late+15), run.at(15), body...) != 0 {
		t.Error("the pose differs where a tick's low bits wrap")
	}
}

func TestTheUpperLayerLeavesTheLegsAndHandsBack(t *testing.T) {
	run := playing(t, openTrooper(t), "run forward")
	kicking := *run
	kicking.start(t, 20, Play{Clip: "kick", Upper: true, Fade: 50 * time.Millisecond})
	if gap(run.at(25), kicking.at(25), legs...) != 0 || gap(run.at(25), kicking.at(25), arms...) < 1 || gap(run.at(51), kicking.at(51), arms...) != 0 {
		t.Error("the kick moves the legs, does not move the arms, or does not end")
	}
}

func TestAGaitFollowsTheVelocity(t *testing.T) {
	m := openTrooper(t)
	for clip, velocity := range map[string]physics.Vec3{
		"idle": {Z: 500}, "run forward": {Y: 300}, "run back": {Y: -900}, "run left": {X: -300}, "run right": {X: 300},
	} {
		gait := playing(t, m, "run").at(21.5)
		alone := playing(t, m, clip).at(21.5)
		gait.Velocity = velocity
		gait.Angles.Yaw = 90
		alone.Angles.Yaw = 90
		if gap(gait, alone, body...) > 1e-6 {
			t.Errorf("at %v it does not play %s", velocity, clip)
		}
	}
}

func TestAimAndLeanBendTheChosenJoints(t *testing.T) {
	level := playing(t, openTrooper(t), "squat")
	_, straight := level.place("head")
	for _, test := range []struct{ entity, aim, want physics.Angles }{
		{entity: physics.Angles{Pitch: 330, Yaw: 70}, aim: physics.Angles{Pitch: -10}, want: physics.Angles{Pitch: -40, Yaw: 70}},
		{aim: physics.Angles{Yaw: 25}, want: physics.Angles{Yaw: 25}},
		{aim: physics.Angles{Roll: 20}, want: physics.Angles{Roll: 20}},
	} {
		bent := *level
		turned := *level
		bent.Angles = test.entity
		bent.Animation.Aim = test.aim
		turned.Angles.Yaw = test.entity.Yaw
		_, head := bent.place("head")
		if off := head.Quat().Mul(straight.Quat().Inverse()).Mul(test.want.Quat().Inverse()).Turn().Len(); off > 1e-6 || gap(&bent, &turned, legs...) != 0 {
			t.Errorf("%+v: the head is %g degrees off, or the legs moved", test, off)
		}
	}
}

// largestStep plays something in each of 120 ticks, and returns the most that a joint moves from one to the next.
func largestStep(t *testing.T, f *Figure, playAt func(tick int64) Play) (units float64) {
	for tick := int64(100); tick < 220; tick++ {
		before := f.at(float64(tick - 1))
		units = max(units, gap(before, f.start(t, tick, playAt(tick)).at(float64(tick)), "head"))
	}
	return units
}

func TestAFadeStaysSmoothUnderAnyNumberOfClipsAndRates(t *testing.T) {
	const fade = 500 * time.Millisecond
	m := openTrooper(t)
	calm := largestStep(t, playing(t, m, "idle"), func(int64) Play { return Play{Clip: "squat", Fade: fade} })
	hurried := largestStep(t, playing(t, m, "idle"), func(tick int64) Play { return Play{Clip: "squat", Fade: fade, Rate: float64(tick) / 100} })
	if hurried > 1.5*calm {
		t.Errorf("with a rising rate the head moves %.2f units in a tick, and with a steady one %.2f", hurried, calm)
	}
	for _, every := range []int64{1, 3, 8} {
		f := playing(t, m, "idle")
		changing := largestStep(t, f, func(tick int64) Play { return Play{Clip: []string{"idle", "squat"}[tick/every%2], Fade: fade} })
		f.start(t, 220, Play{Clip: "die", Fade: fade})
		if changing > 2*calm || gap(f.at(500), playing(t, m, "die").at(500), body...) != 0 {
			t.Errorf("with a new clip every %d ticks the head moves %.2f units in one, against %.2f; or the last clip is lost", every, changing, calm)
		}
	}
}

func TestAClipThatPlaysOnceStartsAtItsEndIfItRunsBackwards(t *testing.T) {
	m := openTrooper(t)
	forwards, backwards := playing(t, m, "die"), (&Figure{Model: m}).start(t, 10, Play{Clip: "die", Rate: -1})
	if gap(backwards.at(10), forwards.at(500), body...) > 1e-6 || gap(backwards.at(500), forwards.at(10), body...) > 1e-6 {
		t.Error("it does not go from the end to the start")
	}
	standing := playing(t, m, "idle")
	if kicking := playing(t, m, "idle").start(t, 20, Play{Clip: "kick", Upper: true, Rate: -1}); gap(kicking.at(500), standing.at(500), body...) != 0 {
		t.Error("on the upper body it does not hand back")
	}
}
