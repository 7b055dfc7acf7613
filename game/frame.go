package game

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/systems"
)

var engineSystems = systems.Engine()

// addEngineSystems starts a game's schedules. Each server and client has its own copy of every system.
func addEngineSystems[I any](g *Game[I]) {
	for i, system := range engineSystems.Server {
		g.Server.Add(system.Name, func(s *Server) { s.engineSystems[i]() }, system.Options...)
		yieldIfNew(inner(g.Server), system.Name)
	}
	for i, system := range engineSystems.Client {
		g.Client.Add(system.Name, func(c *Client[I]) { c.engineSystems[i]() }, system.Options...)
		yieldIfNew(inner(g.Client), system.Name)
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

func isEngineSystem(name string) bool {
	name = strings.TrimPrefix(name, "engine ") // as one that has yielded its name is called
	return slices.ContainsFunc(engineSystems.Server, func(system engine.System[*server.Server]) bool { return system.Name == name })
}

// afterEachSystem returns what follows each system of a server. It reports one of the game's that runs after
// SmoothClients and moves an entity.
func afterEachSystem(order []string, s *server.Server) func(system string) {
	var late []string
	if published := slices.Index(order, systems.SmoothClients); published >= 0 {
		late = slices.DeleteFunc(order[published:], isEngineSystem)
	}
	watch := engineSystems.WatchForLateMoves(s.World)
	return func(system string) {
		s.EndSystem(system)
		if slices.Contains(late, system) {
			watch(system)
		}
		s.Pacer.EndSystem(system)
	}
}
