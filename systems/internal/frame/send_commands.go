package frame

import (
	"github.com/hindsight/hindsight/internal/client/input"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/client/session"
	"github.com/hindsight/hindsight/internal/client/timeline"
)

// SendCommands sends one packet, once prediction has found which of its commands need their camera.
func SendCommands(connection *session.Session, controls *input.Controls, times *timeline.Timeline, states *replica.Replica) func() {
	return func() {
		if times.PlayingBack() {
			return
		}
		if packet := controls.Packet(times, connection.Conn(), states.Receiver().Held(), states.Receipt().Acked); packet != nil {
			connection.SendDatagram(packet)
		}
	}
}
