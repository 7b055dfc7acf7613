package systems_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

func TestABorrowedCrateIsPredictedDrawnAndShotWhereItWasPushed(t *testing.T) {
	g := newGame()
	g.Command.Add("Shove", func(c *command) {
		for e := range c.Overlap(game.Get[components.Transform](c, c.Self).Origin, 20, physics.LayerBody) {
			c.Borrow(e)
			if c.Input.Forward > 0 {
				game.Get[components.Transform](c, e).Origin.X += 3
			}
		}
	})
	r := start(t, g, game.ServerConfig{})
	crate := r.Server.Spawn(vec{X: 100, Z: 30})
	game.Set(r.Server, crate, components.Shiftable{})
	game.Set(r.Server, crate, components.Hitbox{Shape: physics.AlignedBox(vec{X: -30, Y: -30, Z: -30}, vec{X: 30, Y: 30, Z: 30}), Layers: physics.LayerBody | physics.LayerTarget})
	p := r.join(link(160*ms, 0, 0), 0, 0)
	shots := r.shots()
	var clicked []vec
	corrections := p.Stats().Mispredictions
	frames := 0
	p.Script = func() input {
		drawn, _ := p.drawn(r.Server.ID(crate))
		if self, _ := p.drawn(p.id); drawn.Origin.X-self.Origin.X < 44 {
			t.Fatalf("the player at %v is drawn inside the crate at %v", self.Origin, drawn.Origin)
		}
		frames++
		if frames%50 == 0 {
			clicked = append(clicked, drawn.Origin)
		}
		return input{Forward: 1, Fire: netsync.Hold(frames%50 == 0)}
	}
	r.Run(8 * second)
	if more := p.Stats().Mispredictions - corrections; more > 0 || r.transform(crate).Origin.X < 500 || len(*shots) < 20 {
		t.Errorf("%d corrections and %d shots, and the crate got to %v", more, len(*shots), r.transform(crate).Origin)
	}
	for i, shot := range *shots {
		if shot.Tested.Origin != clicked[i] {
			t.Errorf("shot %d meets it at %v, and it was drawn at %v", i, shot.Tested.Origin, clicked[i])
		}
	}
}

func TestAThingThatCommandsMakeAndRemoveIsDrawnOnce(t *testing.T) {
	type spark struct{ Age uint8 }
	g := newGame()
	game.Replicate[spark](g)
	g.Command.Replace("Shoot", func(c *command) {
		for e, s := range game.Each[spark](c) {
			c.Borrow(e)
			s.Age++
			if s.Age == 4 {
				c.Despawn(e)
			}
		}
		if c.Input.Fire.Pressed() {
			game.Set(c, c.Spawn(vec{Z: 90}), spark{})
		}
	})
	r := start(t, g, game.ServerConfig{})
	p := r.join(link(250*ms, 0, 0), 0, 0)
	flips := 0
	shown := false
	p.eachFrame(func() {
		was := shown
		shown = false
		for e := range game.Each[spark](p) {
			_, shown = p.Pose(e)
		}
		if shown != was {
			flips++
		}
	})
	r.tap(p, input{Fire: netsync.Hold(true)})
	r.Run(2 * second)
	if flips != 2 {
		t.Errorf("it came or went %d times", flips)
	}
}

func TestAWrongEventDoesNotDisturbTheNextOfItsType(t *testing.T) {
	type charged struct{}
	for _, foreseen := range []bool{true, false} {
		g := newGame()
		game.Replicate[charged](g)
		g.Command.Replace("Shoot", func(c *command) {
			if c.Input.Fire.Pressed() && game.Get[charged](c, c.Self) != nil {
				game.Emit(c, exploded{vec{X: 1}})
			}
			if c.Input.Fire.Pressed() {
				game.Emit(c, exploded{vec{X: 2}})
			}
		})
		r := start(t, g, game.ServerConfig{})
		p := r.join(link(200*ms, 0, 0), 0, 0)
		log := ""
		charge := func(on bool) {
			game.Remove[charged](r.Server, p.pawn)
			if on {
				game.Set(r.Server, p.pawn, charged{})
			}
		}
		charge(foreseen)
		r.Run(second)
		p.eachFrame(func() {
			for event := range game.Events[exploded](p) {
				log += map[bool]string{false: "+", true: "-"}[event.Withdrawn] + fmt.Sprint(event.Value.At.X)
			}
		})
		charge(!foreseen)
		r.tap(p, input{Fire: netsync.Hold(true)})
		r.Run(3 * second)
		if log != map[bool]string{true: "+1+2-1", false: "+2+1"}[foreseen] {
			t.Errorf("foreseen %v: the events are %s", foreseen, log)
		}
	}
}
