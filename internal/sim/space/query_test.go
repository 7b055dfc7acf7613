package space_test

import (
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/physics"
)

func TestQueriesThatInterleaveEachKeepTheirOwnAskerAndTick(t *testing.T) {
	s := bare.Server(server.Config{})
	near := bare.Ball(s, physics.Vec3{X: 100, Z: 50}, 10)
	far := bare.Ball(s, physics.Vec3{}, 10)
	*s.World.Trajectory.Ensure(far) = components.Trajectory{
		Kind: physics.PathLinear, Base: physics.Vec3{X: 200, Z: 50}, Rate: physics.Vec3{X: 60}, StartTick: bare.FirstTick,
	}
	ray := physics.Ray{From: physics.Vec3{Z: 50}, Dir: physics.Vec3{X: 1}, Length: 1000}

	byNoOne := s.Space.Now()
	byNearLater := s.Space.Ask(near, bare.FirstTick+60)
	var inner space.Hit
	outer, _ := byNoOne.Cast(&space.Cast{Ray: ray, Filter: func(space.Entity) bool {
		inner, _ = byNearLater.Cast(&space.Cast{Ray: ray})
		return true
	}})
	if outer.Entity != near || outer.Distance != 90 {
		t.Errorf("the outer cast ends after %v units", outer.Distance)
	}
	if inner.Entity != far || inner.Distance != 250 {
		t.Errorf("the inner cast ends after %v units", inner.Distance)
	}
}

func TestNewMountNamesEachWayOfHanging(t *testing.T) {
	const parent = 7
	attached := &components.Attached{Parent: parent}
	for want, mount := range map[space.MountKind]space.Mount{
		space.Yawed:   space.NewMount(parent, physics.Vec3{}, attached, nil),
		space.Turned:  space.NewMount(parent, physics.Vec3{}, &components.Attached{Parent: parent, Turns: true}, nil),
		space.Jointed: space.NewMount(parent, physics.Vec3{}, attached, &components.OnJoint{}),
		space.Ridden:  space.NewMount(parent+1, physics.Vec3{}, attached, &components.OnJoint{}),
	} {
		if mount.Kind != want {
			t.Errorf("got kind %d, want %d", mount.Kind, want)
		}
	}
}
