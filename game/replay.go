package game

import (
	"unsafe"

	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/engine/replay"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// ShowReplay sends a kill-cam to one player: what another player saw in the last Game.ReplayLength, up to the command that
// is running. It panics if Game.ReplayLength is not set. A bot has no screen, so its replay shows the server's present.
//
// A picture holds up to 128 entities, and a replay is at most 512 KiB. It has no events, no `owner` or `group` fields and
// no [Client.Bullets]. It leaves out the entities that the level hid from view, unless Game.ThroughWalls sends them, and
// those that Game.Visible withholds from the player who gets it. It always holds the player whose view it shows, and what
// that player hit.
func (s *Server) ShowReplay(to, of Player) {
	if s.replays == nil {
		panic("ShowReplay has nothing to show: set Game.ReplayLength")
	}
	if viewer, subject := s.side.Roster.ByID(to.ID), s.side.Roster.ByID(of.ID); viewer != nil && subject != nil {
		s.replays.Send(viewer, subject)
	}
}

// Replay is the picture in which another player made one command. Its World is apart from the client's, and is only
// to be read: [Each], [Seen], [World.Pose], [World.Figure] and [World.Cast] answer as that player's rewind did.
type Replay[I any] struct {
	*World
	// Self is what the player looked from, Eye is where from, and Input holds the aim.
	Self  Entity
	Eye   physics.Vec3
	Input I
	// Ray is the first cast of the command's shot, up to where it ended, and Hit is what the shot hit. Either may be zero.
	Ray physics.Ray
	Hit Entity
}

// Replay returns this frame's picture of what [Server.ShowReplay] has sent. That plays once from its arrival, and rests
// for a second on its last picture. It is false at any other time.
func (c *Client[I]) Replay() (shown Replay[I], playing bool) {
	if c.replay == nil {
		return shown, false
	}
	picture := c.replay.Show(c.side.Timeline.Now())
	if picture == nil {
		c.replay = nil
		c.stage = nil
		return shown, false
	}
	c.stage.state().Give(c.replay.Query())
	shown.World = c.stage
	shown.Eye = picture.Eye
	shown.Ray = picture.Ray
	shown.Self, _ = shown.Entity(picture.Self)
	shown.Hit, _ = shown.Entity(picture.Hit)
	c.entities().Def.Input.Apply(unsafe.Pointer(&shown.Input), picture.Input)
	return shown, true
}

func (c *Client[I]) startReplay(data []byte) {
	var err error
	c.replay, err = replay.Play(c.side, data)
	if err != nil {
		c.side.Session.Close(transport.ReasonProtocol, err.Error())
		return
	}
	c.stage = newWorld(&engine.State{Core: c.replay.Stage.Core, Client: c.replay.Stage}, false)
}
