package server_test

import (
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

func TestALevelChangeKeepsThePlayersAndTakesWhatTheyControl(t *testing.T) {
	s := bare.Server(server.Config{})
	p := s.Roster.AddBot("bot")
	body := bare.Ball(s, physics.Vec3{}, 10)
	s.Roster.Control(p, body)
	s.SetLevel(level.Bare(nil))
	if s.Roster.ByID(p.ID) != p || s.World.Alive(body) || len(p.Predicted.Controlled) > 0 {
		t.Errorf("the player is %+v", s.Roster.ByID(p.ID))
	}
}

func TestASlotRestsAndComesBackUnderAnotherID(t *testing.T) {
	s := bare.Server(server.Config{})
	spawn := func() components.ID { return s.World.ID(s.Spawn(physics.Vec3{}, false)) }
	first := spawn()
	s.World.Unbind(first)
	if soon := spawn(); world.SlotOf(soon) == world.SlotOf(first) {
		t.Error("a slot was reused while clients may still draw its last entity")
	}
	for range s.Entities.Store().KeepTicks + 1 {
		s.BeginTick(0)
	}
	if later := spawn(); world.SlotOf(later) != world.SlotOf(first) || later == first {
		t.Errorf("entity %d follows %d", later, first)
	}
}

func TestAPlayerWhoTakesAnothersSeatStartsWithAnEmptyRow(t *testing.T) {
	s := bare.Server(server.Config{})
	table := player.NewTable[int](s.Roster)
	leaver := s.Roster.AddBot("leaver")
	stayer := s.Roster.AddBot("stayer")
	*table.Of(leaver) = 1
	*table.Of(stayer) = 2
	s.Roster.Remove(leaver, false)
	newcomer := s.Roster.AddBot("newcomer")
	if *table.Of(newcomer) != 0 || *table.Of(stayer) != 2 {
		t.Errorf("the newcomer has %d, and the one who stayed %d", *table.Of(newcomer), *table.Of(stayer))
	}
}
