package game

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/systems/frame"
	"github.com/hindsight/hindsight/internal/systems/tick"
	"github.com/hindsight/hindsight/systems"
)

// engineSystem is one of the engine's systems. ready makes it for one server or client.
type engineSystem[S any] struct {
	name    string
	ready   func(S) (run func())
	options []ecs.Option
}

var serverTick = []engineSystem[*server.Server]{
	{systems.ReceiveCommands, tick.ReceiveCommands, nil},
	{systems.ThinkBots, tick.ThinkBots, after(systems.ReceiveCommands, "bots see who has joined")},
	{systems.RunCommands, tick.RunCommands, shifting(after(systems.ThinkBots, "it needs every player's input"))},
	{systems.MoveMovers, tick.MoveMovers, after(systems.RunCommands, "players set off doors and lifts")},
	{systems.StepProps, tick.StepProps, after(systems.MoveMovers, "movers push props")},
	{systems.MissileThink, tick.MissileThink, shifting(after(systems.MoveMovers, "missiles fly after all other movement"))},
	// A game's own systems go here.
	{systems.RetireMissiles, tick.RetireMissiles, after(systems.MissileThink, "the game has read the impacts")},
	{systems.MeasureLinks, tick.MeasureLinks, after(systems.RunCommands, "it flags the players whose commands are late")},
	{systems.EquipEntities, tick.EquipEntities, after(systems.RetireMissiles, "the tick's entities are all there")},
	{systems.ShareProps, tick.ShareProps, after(systems.EquipEntities, "it rounds the tick's final states")},
	{systems.SmoothClients, tick.SmoothClients, after(systems.MissileThink, "it publishes the tick's final poses")},
	{systems.StoreHistory, tick.StoreHistory, after(systems.SmoothClients, "history must hold what is published")},
	{systems.IndexHistory, tick.IndexHistory, after(systems.StoreHistory, "it reads the history")},
	{systems.PlotCourses, tick.PlotCourses, after(systems.SmoothClients, "it goes by the tick's final poses")},
	{systems.KeepStates, tick.KeepStates, after(systems.SmoothClients, "it copies the published poses")},
	{systems.SurveyAudiences, tick.SurveyAudiences, after(systems.SmoothClients, "it goes by the tick's final poses")},
	{systems.SendSnapshots, tick.SendSnapshots, slices.Concat(
		after(systems.StoreHistory, "a pose is stored before anyone can aim at it"),
		after(systems.KeepStates, "it codes the stored states"),
		after(systems.SurveyAudiences, "it must know who is sent what"),
	)},
}

var clientFrame = []engineSystem[*client.Client]{
	{systems.ReceiveSnapshots, frame.ReceiveSnapshots, nil},
	{systems.SampleInput, frame.SampleInput, after(systems.ReceiveSnapshots, "the clocks follow the newest snapshot")},
	{systems.PredictReplay, frame.PredictReplay, shifting(after(systems.SampleInput, "it runs the new commands"))},
	{systems.SendCommands, frame.SendCommands, after(systems.PredictReplay, "only a command that fires carries its camera")},
	{systems.Interpolate, frame.Interpolate, after(systems.PredictReplay, "one's own entities are drawn from prediction")},
	{systems.DrawMissiles, frame.DrawMissiles, after(systems.Interpolate, "it needs the frame's stamp")},
	{systems.DropDeparted, frame.DropDeparted, after(systems.DrawMissiles, "what is still drawn stays")},
	{systems.FireEvents, frame.FireEvents, after(systems.Interpolate, "it needs the frame's stamp")},
	{systems.SmoothErrors, frame.SmoothErrors, after(systems.DrawMissiles, "it adds to the drawn pose")},
	{systems.FollowGround, frame.FollowGround, after(systems.SmoothErrors, "it goes by the drawn pose")},
	// A game's own systems go here.
}

func after(system, reason string) []ecs.Option {
	return []ecs.Option{ecs.After(system).Because(reason)}
}

func shifting(options []ecs.Option) []ecs.Option { return append(options, ecs.Shifts()) }

// addEngineSystems starts a game's schedules. Each server and client has its own copy of every system.
func addEngineSystems[I any](g *Game[I]) {
	for i, system := range serverTick {
		g.Server.Add(system.name, func(s *Server) { s.engineSystems[i]() }, system.options...)
		yieldIfNew(inner(g.Server), system.name)
	}
	for i, system := range clientFrame {
		g.Client.Add(system.name, func(c *Client[I]) { c.engineSystems[i]() }, system.options...)
		yieldIfNew(inner(g.Client), system.name)
	}
	inner(g.Server).Anchor(systems.RetireMissiles)
	inner(g.Client).Anchor("")
}

// firstSystems are the names that no game can have used for a system of its own.
var firstSystems = []string{
	systems.ReceiveCommands, systems.ThinkBots, systems.RunCommands, systems.MoveMovers, systems.MissileThink, systems.SmoothClients,
	systems.StoreHistory, systems.SendSnapshots, systems.ReceiveSnapshots, systems.SampleInput, systems.PredictReplay,
	systems.Interpolate, systems.SmoothErrors,
}

func yieldIfNew[C any](s *schedule.Schedule[C], name string) {
	if !slices.Contains(firstSystems, name) {
		s.Yield(name)
	}
}

func ready[S any](list []engineSystem[S], side S) (runs []func()) {
	for _, system := range list {
		runs = append(runs, system.ready(side))
	}
	return runs
}

// checkLateMoves returns what follows each system of a server. It reports one of the game's that runs after
// SmoothClients and moves an entity.
func checkLateMoves(order []string, s *server.Server) func(system string) {
	var late []string
	if published := slices.Index(order, systems.SmoothClients); published >= 0 {
		late = slices.DeleteFunc(order[published:], func(name string) bool {
			return slices.ContainsFunc(serverTick, func(system engineSystem[*server.Server]) bool {
				return system.name == strings.TrimPrefix(name, "engine ")
			})
		})
	}
	watch := tick.WatchForLateMoves(s)
	return func(system string) {
		s.EndSystem(system)
		if slices.Contains(late, system) {
			watch(system)
		}
	}
}
