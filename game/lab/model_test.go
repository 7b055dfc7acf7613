package lab

import (
	"math"
	"strings"
	"testing"
)

func TestModelListsJointsInTheFilesOwnAxes(t *testing.T) {
	const file = "../arena/trooper.glb"
	head := func(args ...string) [3]float64 {
		r := report[modelReport](t, pucks(), "clips joints", append([]string{"model", file}, args...)...)
		if r.Clips[5] != (clipReport{"die", 1}) || r.Joints[3].Name != "head" || r.Joints[3].Node != 3 || r.Fitted {
			t.Fatalf("%+v", r)
		}
		return r.Joints[3].Position
	}
	if rest, dead := head(), head("--clip", "5", "--time", "7"); math.Abs(rest[1]-47.0/32) > 1e-6 || dead[1] > 0.4 || dead[2] > -0.5 {
		t.Errorf("the head is at %v at rest, and at %v past the end of the fall", rest, dead)
	}
	for status, args := range map[int][]string{1: {"model", "model.go"}, 2: {"model", file, "--clip", "99"}} {
		if _, errs, got := execute(t, pucks(), args...); got != status {
			t.Errorf("%v ended with %d: %s", args, got, errs)
		}
	}
}

func TestPixelsNeedAModel(t *testing.T) {
	if _, errs, _ := execute(t, pucks(), "accuracy", "--pixels", "--shots", "20"); !strings.Contains(errs, "no target had a model") {
		t.Error(errs)
	}
}
