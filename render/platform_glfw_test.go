//go:build !js

package render

import (
	"image"
	"testing"
	"time"
)

func TestAScaledWindowFitsTheDesktop(t *testing.T) {
	desktop := image.Pt(1920, 990)
	for size, want := range map[image.Point]image.Point{{1920, 1080}: {1760, 990}, {1280, 720}: {1280, 720}} {
		if got := shrinkInto(size, desktop); got != want {
			t.Errorf("%v became %v", size, got)
		}
	}
}

func TestASlowNotchIsAWholeOne(t *testing.T) {
	if slow, swipe := notches(-0.1, time.Second), notches(0.1, 8*time.Millisecond); slow != -1 || swipe != 0.1 {
		t.Errorf("a slow notch is %v, and part of a swipe %v", slow, swipe)
	}
}
