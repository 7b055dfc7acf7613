package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

const (
	// rejoinFor is how long a server keeps a player by default.
	rejoinFor   = 2 * time.Minute
	rejoinPause = time.Second
)

// attempt is the slow part of joining, on a goroutine of its own.
type attempt struct {
	cancel    context.CancelFunc
	done      chan outcome
	rejoinKey string
	// starting, if not nil, gives the server in this process as soon as it runs, or nil if it failed.
	starting chan *local
}

type outcome struct {
	conn  *quic.Conn
	local *local
	err   error
}

func (h *Host[I]) begin(status string, work func(ctx context.Context, dial func(Target) (*quic.Conn, error)) outcome) {
	ctx, cancel := context.WithCancel(context.Background())
	done, link := make(chan outcome, 1), h.link
	h.attempt, h.Status = &attempt{cancel: cancel, done: done}, status
	go func() {
		done <- work(ctx, func(t Target) (*quic.Conn, error) {
			return quic.Dial(ctx, t.Address, quic.DialConfig{Fingerprint: t.Fingerprint, Link: link, Logger: h.Log})
		})
	}()
}

// Play leaves the match, and starts a server in this process to join.
func (h *Host[I]) Play(config game.ServerConfig) {
	h.Leave()
	if config.Logger = h.Log; !slices.Contains(h.Game.MapNames(), config.Map) {
		config.Map = h.Library.Locate(config.Map)
	}
	starting := make(chan *local, 1)
	h.begin("Starting a match", func(_ context.Context, dial func(Target) (*quic.Conn, error)) (o outcome) {
		o.local, o.err = startLocal(h.Game, config)
		if starting <- o.local; o.err == nil {
			o.conn, o.err = dial(o.local.target)
		}
		return o
	})
	h.attempt.starting = starting
}

// Join leaves the match, and starts to connect.
func (h *Host[I]) Join(target Target) {
	h.Leave()
	h.target = target
	h.begin("Connecting to "+target.Address, func(_ context.Context, dial func(Target) (*quic.Conn, error)) (o outcome) {
		o.conn, o.err = dial(target)
		return o
	})
}

func (h *Host[I]) rejoin(key string) {
	target := h.target
	h.Log.Warn("the connection timed out: rejoining", "server", target.Address)
	h.begin("Connection lost. Rejoining", func(ctx context.Context, dial func(Target) (*quic.Conn, error)) outcome {
		for deadline := time.Now().Add(rejoinFor); ; {
			conn, err := dial(target)
			if err == nil {
				return outcome{conn: conn}
			}
			_, refused := errors.AsType[*transport.Closed](err)
			if refused || errors.Is(err, quic.ErrUntrusted) || time.Now().After(deadline) {
				return outcome{err: fmt.Errorf("the connection timed out, and rejoining failed: %w", err)}
			}
			select {
			case <-ctx.Done():
				return outcome{err: ctx.Err()}
			case <-time.After(rejoinPause):
			}
		}
	})
	h.attempt.rejoinKey = key
}

// poll makes the client once an attempt has connected.
func (h *Host[I]) poll() (err error) {
	if h.attempt == nil || len(h.attempt.done) == 0 {
		return nil
	}
	result, config := <-h.attempt.done, h.Config
	h.attempt.cancel()
	config.RejoinKey, h.attempt, h.conn = h.attempt.rejoinKey, nil, result.conn
	if result.local != nil {
		h.local, h.target = result.local, result.local.target
	}
	if result.err != nil {
		return result.err
	}
	h.conn.SetLink(h.link)
	config.Password, config.FindMap, config.Logger = h.target.Password, h.Library.Find, h.Log
	if h.Client, err = game.NewClient(h.Game, h.conn, config); err != nil {
		return err
	}
	return h.startRecording()
}
