package physics_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

// arm64 fuses every form that any other target does.
func TestNoFusedInstructions(t *testing.T) {
	build := exec.Command("go", "build", "-gcflags=-S", "./...")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil || !strings.Contains(string(listing), "FMULD") {
		t.Fatalf("no assembly listing: %v\n%.2000s", err, listing)
	}
	fused := regexp.MustCompile(`\tFN?M(ADD|SUB)[SD]\t`)
	for line := range strings.Lines(string(listing)) {
		if strings.Contains(line, "\tF") && fused.MatchString(line) {
			t.Errorf("wrap the product in float64(...): %s", strings.TrimSpace(line))
		}
	}
}

// A change here makes older clients mispredict, so it needs a new protocol version.
func TestResultsKeepTheirBits(t *testing.T) {
	digest := sha256.New()
	r := NewRand(1, 0)
	wedge := mustBrush(t, []Plane{{Vec3{-0.6, 0, 0.8}, -20}, {Vec3{0, 0.8, 0.6}, 90}, {Vec3{X: 1}, 200}, {Vec3{Y: -1}, 300}, {Vec3{Z: -1}, 0}})
	world := NewWorld([]Brush{floor, wedge})
	s := standing()
	for range 2000 {
		in := randomInput(&r)
		in.Aim.Yaw = AnglesOf(Vec3{X: 100}.Sub(s.Origin)).Yaw
		config.Move(&s, in, tickSeconds, world)
		distance, normal, _ := testShapes[r.IntN(4)].Cast(Vec3{}, randomAngles(&r), Ray{s.Origin, s.Origin.Normalize().Scale(-1), 999}, 3)
		fmt.Fprintln(digest, s.Origin, s.Velocity, distance, normal)
	}
	if got, want := fmt.Sprintf("%.8x", digest.Sum(nil)), "a7ea0b3bf714e4ef"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}
