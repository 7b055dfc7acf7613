package serve

import (
	"bytes"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxQueuedLogLines = 1024
	logLinesPerSecond = 50
	logFlushWait      = 2 * time.Second
)

func newLogHandler(out io.Writer, format string, level slog.Leveler) slog.Handler {
	if format == "json" {
		return slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level})
	}
	return slog.NewTextHandler(out, &slog.HandlerOptions{Level: level})
}

// logQueue drops lines rather than let a slow reader stall the tick, or a crowd fill the disk.
type logQueue struct {
	lines   chan []byte // nil ends them
	done    chan struct{}
	limit   *rate.Limiter
	dropped atomic.Int64
}

func newLogQueue(out io.Writer) *logQueue {
	q := &logQueue{
		lines: make(chan []byte, maxQueuedLogLines),
		done:  make(chan struct{}),
		limit: rate.NewLimiter(logLinesPerSecond, maxQueuedLogLines),
	}
	go func() {
		defer close(q.done)
		for line := <-q.lines; line != nil; line = <-q.lines {
			if _, err := out.Write(line); err != nil {
				q.dropped.Add(1)
			}
		}
	}()
	return q
}

func (q *logQueue) Write(line []byte) (int, error) {
	if q.limit.Allow() {
		select {
		case q.lines <- bytes.Clone(line):
			return len(line), nil
		default:
		}
	}
	q.dropped.Add(1)
	return len(line), nil
}

func (q *logQueue) close() {
	giveUp := time.After(logFlushWait)
	select {
	case q.lines <- nil:
	case <-giveUp:
		return
	}
	select {
	case <-q.done:
	case <-giveUp:
	}
}
