package systems

import (
	"slices"

	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/proppredict"
	"github.com/hindsight/hindsight/systems/internal/tick"
)

// serverTick is the order of a server's systems. Each line also says all that its system is given.
var serverTick = []engine.System[*server.Server]{
	{Name: ReceiveCommands, Make: func(s *server.Server) func() {
		return tick.ReceiveCommands(s.Gate, s.Roster, s.Workers)
	}},
	{Name: ThinkBots, Options: after(ReceiveCommands, "bots see who has joined"), Make: func(s *server.Server) func() {
		return tick.ThinkBots(s.Space, s.Roster)
	}},
	{Name: RunCommands, Options: shifting(after(ThinkBots, "it needs every player's input")), Make: func(s *server.Server) func() {
		return tick.RunCommands(s.World, s.Roster, s.Judge, s.Views, s.Commands, s.Entities)
	}},
	{Name: MoveMovers, Options: after(RunCommands, "players set off doors and lifts"), Make: func(s *server.Server) func() {
		return tick.MoveMovers(s.Space, s.Roster)
	}},
	{Name: StepProps, Options: after(MoveMovers, "movers push props"), Make: func(s *server.Server) func() {
		return tick.StepProps(s.World, s.Props)
	}},
	{Name: MissileThink, Options: shifting(after(MoveMovers, "missiles fly after all other movement")), Make: func(s *server.Server) func() {
		return tick.MissileThink(tick.Flying{
			Space: s.Space, Flights: s.Missiles, Shifter: s.Shifter, Views: s.Views, Roster: s.Roster, Relevancy: s.Relevancy, Commands: s.Commands,
		})
	}},

	// A game's own systems go here.

	{Name: RetireMissiles, Options: after(MissileThink, "the game has read the impacts"), Make: func(s *server.Server) func() {
		return tick.RetireMissiles(s.World, s.Missiles, s.Events)
	}},
	{Name: MeasureLinks, Options: after(RunCommands, "it flags the players whose commands are late"), Make: func(s *server.Server) func() {
		return tick.MeasureLinks(s.World, s.Roster)
	}},
	{Name: EquipEntities, Options: after(RetireMissiles, "the tick's entities are all there"), Make: func(s *server.Server) func() {
		return tick.EquipEntities(s.World, s.Walkers, s.Extents)
	}},
	{Name: ShareProps, Options: after(EquipEntities, "it rounds the tick's final states"), Make: func(s *server.Server) func() {
		return tick.ShareProps(s.World, s.Props, proppredict.NewChooser(s.Space, s.Props, s.PropFader), s.Entities, s.Roster, s.Relevancy)
	}},
	{Name: SmoothClients, Options: after(MissileThink, "it publishes the tick's final poses"), Make: func(s *server.Server) func() {
		return tick.SmoothClients(s.Space, s.Walkers, s.Entities, s.Roster, s.Relevancy, s.Coast)
	}},
	{Name: StoreHistory, Options: after(SmoothClients, "history must hold what is published"), Make: func(s *server.Server) func() {
		return tick.StoreHistory(s.World)
	}},
	{Name: IndexHistory, Options: after(StoreHistory, "it reads the history"), Make: func(s *server.Server) func() {
		return tick.IndexHistory(s.World, s.Extents)
	}},
	{Name: PlotCourses, Options: after(SmoothClients, "it goes by the tick's final poses"), Make: func(s *server.Server) func() {
		return tick.PlotCourses(s.World, s.Roster)
	}},
	{Name: KeepStates, Options: after(SmoothClients, "it copies the published poses"), Make: func(s *server.Server) func() {
		return tick.KeepStates(s.World, s.Entities, s.Workers)
	}},
	{Name: SurveyAudiences, Options: after(SmoothClients, "it goes by the tick's final poses"), Make: func(s *server.Server) func() {
		return tick.SurveyAudiences(s.Relevancy)
	}},
	{
		Name: SendSnapshots,
		Options: slices.Concat(
			after(StoreHistory, "a pose is stored before anyone can aim at it"),
			after(KeepStates, "it codes the stored states"),
			after(SurveyAudiences, "it must know who is sent what"),
		),
		Make: func(s *server.Server) func() {
			return tick.SendSnapshots(s.World, s.Entities.Store(), s.Roster, s.Relevancy, s.Events, s.Workers)
		},
	},
}
