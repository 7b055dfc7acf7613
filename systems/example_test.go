package systems_test

import (
	"fmt"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/systems"
)

func Example() {
	g := game.New[struct{}]("order")
	g.Server.Add("Rules", func(*game.Server) {})
	g.Server.Add("Patrol", func(*game.Server) {}, ecs.Before(systems.MissileThink))
	order, _ := g.Server.Order()
	for _, system := range order {
		fmt.Print(system.Name, " ")
	}
	// Output: ReceiveCommands ThinkBots RunCommands MoveMovers Patrol MissileThink Rules SmoothClients StoreHistory SendSnapshots
}
