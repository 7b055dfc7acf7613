package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	// rejoinFor is how long a server keeps a player by default.
	rejoinFor   = 2 * time.Minute
	rejoinPause = time.Second
)

// conn is a connection whose link can be made worse.
type conn interface {
	transport.Conn
	SetLink(transport.Link)
}

// attempt is the slow part of joining, on a goroutine of its own.
type attempt struct {
	cancel context.CancelFunc
	done   chan outcome
	// local is set if the attempt starts a server in this process.
	local bool
}

type outcome struct {
	conn  conn
	local *local
	err   error
}

func (h *Host[I]) begin(status string, work func(ctx context.Context, dial func(Target) (conn, error)) outcome) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan outcome, 1)
	link := h.link
	h.attempt = &attempt{cancel: cancel, done: done}
	h.Status = status
	go func() { done <- work(ctx, func(t Target) (conn, error) { return dial(ctx, t, link, h.Log) }) }()
}

// Play leaves the match, and starts a server in this process to join.
func (h *Host[I]) Play(config game.ServerConfig) {
	h.Leave()
	config.Logger = h.Log
	if !h.ownMap(config.Map) {
		config.Map = h.Library.Locate(config.Map)
	}
	h.begin("Starting a match", func(context.Context, func(Target) (conn, error)) (o outcome) {
		o.local, o.err = startLocal(h.Game, config)
		return o
	})
	h.attempt.local = true
}

// Join leaves the match, and starts to connect.
func (h *Host[I]) Join(target Target) {
	h.Leave()
	h.target = target
	h.begin("Connecting to "+target.Address, func(_ context.Context, dial func(Target) (conn, error)) (o outcome) {
		o.conn, o.err = dial(target)
		return o
	})
}

// outages are the ends of a connection after which the server may be back soon, with what the player is told meanwhile.
var outages = map[transport.Reason]struct{ cause, status string }{
	transport.ReasonTimeout:  {"the connection timed out", "Connection lost. Rejoining"},
	transport.ReasonShutdown: {"the server shut down", "The server has shut down. Waiting for it to return"},
}

// retries reports whether a rejoin should go on after an error: the server is out of reach, or full for now.
func retries(err error) bool {
	closed, refused := errors.AsType[*transport.Closed](err)
	if !refused {
		return !untrusted(err)
	}
	_, isOutage := outages[closed.Reason]
	return isOutage || closed.Reason == transport.ReasonFull
}

// rejoin starts another attempt after the client has ended with an error, if that is worth it.
func (h *Host[I]) rejoin(cause error) bool {
	pause := rejoinPause
	if key := h.Client.RejoinKey(); key != "" {
		closed, ok := errors.AsType[*transport.Closed](cause)
		if !ok {
			return false
		}
		if _, isOutage := outages[closed.Reason]; !isOutage {
			return false
		}
		h.rejoinKey = key
		h.rejoinUntil = time.Now().Add(rejoinFor)
		h.rejoinAfter = closed.Reason
		pause = 0
		h.Log.Warn(outages[closed.Reason].cause+": rejoining", "server", h.target.Address)
	} else if h.rejoinKey == "" || !retries(cause) || time.Now().After(h.rejoinUntil) {
		return false
	}
	h.dropClient()
	target := h.target
	local := h.local
	deadline := h.rejoinUntil
	outage := outages[h.rejoinAfter]
	h.begin(outage.status, func(ctx context.Context, dial func(Target) (conn, error)) outcome {
		if local != nil {
			return outcome{local: local}
		}
		for ; ; pause = rejoinPause {
			select {
			case <-ctx.Done():
				return outcome{err: ctx.Err()}
			case <-time.After(pause):
			}
			conn, err := dial(target)
			if err == nil {
				return outcome{conn: conn}
			}
			if !retries(err) || time.Now().After(deadline) {
				return outcome{err: fmt.Errorf("%s, and rejoining failed: %w", outage.cause, err)}
			}
		}
	})
	return true
}

// poll makes the client once an attempt has connected.
func (h *Host[I]) poll() (err error) {
	if h.attempt == nil || len(h.attempt.done) == 0 {
		return nil
	}
	result := <-h.attempt.done
	config := h.Config
	h.attempt.cancel()
	config.RejoinKey = cmp.Or(h.rejoinKey, h.target.RejoinKey)
	h.attempt = nil
	h.conn = result.conn
	if result.local != nil {
		h.local, h.conn = result.local, result.local.network.Dial(h.link)
	}
	if result.err != nil {
		return result.err
	}
	h.conn.SetLink(h.link)
	config.Token = h.Token
	config.Password = h.target.Password
	config.FindMap = h.Library.Find
	config.Logger = h.Log
	h.Client, err = game.NewClient(h.Game, h.conn, config)
	if err != nil {
		return err
	}
	state := (*engine.Handle)(h.Client.World).State().Client
	state.Session.Host.Downloads = &h.Downloads
	state.Session.Host.CanDraw = h.CanDraw
	state.Session.Host.Reloads = h.Reloads
	return h.startRecording()
}
