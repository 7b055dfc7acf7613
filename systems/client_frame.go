package systems

import (
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/systems/internal/frame"
)

// clientFrame is the order of a client's systems. Each line also says all that its system is given.
var clientFrame = []engine.System[*client.Client]{
	{Name: ReceiveSnapshots, Make: func(c *client.Client) func() {
		return frame.ReceiveSnapshots(frame.Receiving{
			World: c.World, Session: c.Session, Timeline: c.Timeline, Controls: c.Controls, Replica: c.Replica,
			Predicted: c.Predicted, Predictor: c.Predictor, Events: c.Events, Shots: c.Shots, Bullets: c.Bullets, Tuning: c.Tuning,
		})
	}},
	{Name: SampleInput, Options: after(ReceiveSnapshots, "the clocks follow the newest snapshot"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.SampleInput(c.Controls, c.Timeline, c.Screen))
	}},
	{Name: PredictReplay, Options: shifting(after(SampleInput, "it runs the new commands")), Make: func(c *client.Client) func() {
		jumps := smoothing.NewJumps(c.Screen.View(), c.Predicted, c.Smoother)
		return inPlay(c, frame.PredictReplay(c.Predictor, c.Replica, c.Controls, c.Screen.View(), jumps))
	}},
	{Name: SendCommands, Options: after(PredictReplay, "only a command that fires carries its camera"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.SendCommands(c.Session, c.Controls, c.Timeline, c.Replica))
	}},
	{Name: Interpolate, Options: after(PredictReplay, "one's own entities are drawn from prediction"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.Interpolate(c.World, c.Screen, c.Predicted, c.Sweeper))
	}},
	{Name: DrawMissiles, Options: after(Interpolate, "it needs the frame's stamp"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.DrawMissiles(c.World, c.Screen.View(), c.Bullets, c.Smoother, c.Tuning))
	}},
	{Name: DropDeparted, Options: after(DrawMissiles, "what is still drawn stays"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.DropDeparted(c.World, c.Screen.View()))
	}},
	{Name: FireEvents, Options: after(Interpolate, "it needs the frame's stamp"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.FireEvents(c.Events, c.Screen.View()))
	}},
	{Name: SmoothErrors, Options: after(DrawMissiles, "it adds to the drawn pose"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.SmoothErrors(c.Screen.View(), c.Predicted, c.Smoother, c.Timeline))
	}},
	{Name: FollowGround, Options: after(SmoothErrors, "it goes by the drawn pose"), Make: func(c *client.Client) func() {
		return frame.FollowGround(c.Space, c.Walkers, c.Predicted, c.Screen)
	}},
	{Name: FlyBullets, Options: after(SmoothErrors, "a bullet leaves its shooter's drawn eye"), Make: func(c *client.Client) func() {
		return inPlay(c, frame.FlyBullets(c.Bullets, c.Events, c.Screen))
	}},

	// A game's own systems go here.
}

// inPlay keeps a system from running until the client has the level and a snapshot of it.
func inPlay(c *client.Client, run func()) func() {
	return func() {
		if c.Session.Playing() {
			run()
		}
	}
}
