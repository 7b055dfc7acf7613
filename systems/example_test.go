package systems_test

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/systems"
)

func Example() {
	g := game.New[struct{}]("order")
	g.Server.Add("Rules", func(*game.Server) {})
	g.Server.Add("Patrol", func(*game.Server) {}, ecs.Before(systems.MissileThink))
	order, _ := g.Server.Order()
	fmt.Println(strings.Join(order, " "))
	// Output: ReceiveCommands ThinkBots RunCommands MoveMovers StepProps Patrol MissileThink Rules RetireMissiles MeasureLinks EquipEntities ShareProps SmoothClients StoreHistory IndexHistory PlotCourses KeepStates SurveyAudiences SendSnapshots
}
