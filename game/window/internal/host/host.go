// Package host gives a loop a client to draw: of a server in this process, of a remote one, or of a demo. It
// connects, rejoins and records, and opens no window.
package host

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hindsight/hindsight/physics/maps"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Host has at most one match at a time. One goroutine owns it.
type Host[I any] struct {
	Game      *game.Game[I]
	Config    game.ClientConfig
	Library   Library
	Downloads level.Downloads
	// CanDraw, if set, keeps the player out of a level until it reports true.
	CanDraw func(*maps.Map) bool
	// Reloads is set in a web page. A server then keeps the player for a while after it leaves.
	Reloads bool
	// Token goes to every server that is joined.
	Token string
	// RecordTo, if set, names the demo of the first connection. Later ones get a number.
	RecordTo string
	Log      *slog.Logger

	// Client is nil between matches and while connecting.
	Client *game.Client[I]
	// Demo is nil unless one is playing.
	Demo *Demo[I]
	// Paused stops a match in this process, and a demo.
	Paused bool
	// Status says what the host is waiting for.
	Status string

	link           transport.Link
	target         Target
	conn           conn
	local          *local
	attempt        *attempt
	rejoinKey      string
	rejoinAfter    transport.Reason
	rejoinUntil    time.Time
	recorder       *demo.Recorder
	recordings     int
	recordErr      error
	now, pausedFor time.Duration
	totals         Report
	leaving        sync.WaitGroup
}

// Active reports whether there is a match, or an attempt to join one.
func (h *Host[I]) Active() bool { return h.Client != nil || h.attempt != nil }

// Address returns the server's address, or "" for a match in this process.
func (h *Host[I]) Address() string {
	if h.local != nil {
		return ""
	}
	return h.target.Address
}

// Solo reports whether the server is in this process.
func (h *Host[I]) Solo() bool { return h.local != nil }

// Recording reports whether a demo is being written.
func (h *Host[I]) Recording() bool { return h.recorder != nil }

// Record starts a demo of this connection, from now on. There must be a Client.
func (h *Host[I]) Record(path string) (err error) {
	h.StopRecording()
	h.recorder, err = demo.Record(path, h.Client.World)
	return err
}

// Link returns the simulated link.
func (h *Host[I]) Link() transport.Link { return h.link }

// SetLink changes the simulated link of this connection and of later ones.
func (h *Host[I]) SetLink(link transport.Link) error {
	if err := link.Validate(); err != nil {
		return err
	}
	h.link = link
	if h.conn != nil {
		h.conn.SetLink(link)
	}
	return nil
}

// Between runs a call between two ticks of the server in this process, once that has started. If there is no such
// server, the call gets nil.
func (h *Host[I]) Between(call func(*game.Server)) {
	if h.attempt != nil && h.attempt.local {
		result := <-h.attempt.done
		h.attempt.done <- result // put back for poll
		h.local = result.local
	}
	if h.local == nil {
		call(nil)
	} else {
		call(h.local.server)
	}
}

// Advance runs one frame, and returns how much of the match's time it covered. An error ends the match.
func (h *Host[I]) Advance(now, elapsed time.Duration, input I) (time.Duration, error) {
	if h.Paused && (h.local != nil || h.Demo != nil) {
		h.pausedFor += now - h.now
		elapsed = 0
	}
	h.now = now
	now -= h.pausedFor

	if h.Demo != nil {
		covered, err := h.Demo.advance(elapsed)
		h.Client = h.Demo.Client()
		if err != nil {
			h.Leave()
		}
		return covered, err
	}

	if h.local != nil {
		h.local.advance(now)
	}
	if err := h.poll(); err != nil {
		h.Leave()
		return 0, err
	}
	if h.Client == nil {
		return elapsed, nil
	}

	h.Client.Advance(now, input)
	elapsed = time.Duration(float64(elapsed) * h.Client.Speed())
	if h.recorder != nil && h.recorder.Err() != nil {
		h.StopRecording()
	}
	err := h.Client.Err()
	if err == nil || h.rejoin(err) {
		return elapsed, nil
	}
	h.Leave()
	return 0, err
}

func (h *Host[I]) startRecording() error {
	path := h.RecordTo
	if path == "" {
		return nil
	}
	h.recordings++
	if h.recordings > 1 {
		extension := filepath.Ext(path)
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), h.recordings, extension)
		h.Log.Info("recording to another file", "file", path)
	}
	return h.Record(path)
}

// StopRecording finishes the demo, if there is one.
func (h *Host[I]) StopRecording() {
	if h.recorder == nil {
		return
	}
	if err := h.recorder.Close(); err != nil {
		h.recordErr = fmt.Errorf("the recording is incomplete: %w", err)
		h.Log.Warn("the recording has stopped", "error", err)
	}
	h.recorder = nil
}

func (h *Host[I]) dropClient() {
	h.StopRecording()
	if h.Client != nil {
		h.totals.add(h.Client.Stats())
		h.Client.Close()
	}
	if conn := h.conn; conn != nil {
		conn.Close(transport.ReasonLeft, "")
		if socket, ok := conn.(interface{ Done() <-chan struct{} }); ok {
			h.leaving.Go(func() { <-socket.Done() })
		}
	}
	h.Client = nil
	h.conn = nil
	h.Demo = nil
}

// Leave ends the match or the attempt, and the server in this process.
func (h *Host[I]) Leave() {
	if h.attempt != nil {
		h.attempt.cancel()
		result := <-h.attempt.done
		h.conn = result.conn
		h.attempt = nil
	}
	h.dropClient()
	h.local = nil
	h.target = Target{}
	h.Status = ""
	h.rejoinKey = ""
}

// Close leaves, waits until the server has heard, and returns the totals and any failure of a recording.
func (h *Host[I]) Close() (Report, error) {
	h.Leave()
	h.leaving.Wait()
	return h.totals, h.recordErr
}

// Report returns the totals so far.
func (h *Host[I]) Report() Report {
	totals := h.totals
	if h.Client != nil {
		totals.add(h.Client.Stats())
	}
	return totals
}
