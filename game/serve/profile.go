package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/hindsight/hindsight/ecs"
)

const (
	minProfile = 100 * time.Millisecond
	maxProfile = time.Minute
)

func parseProfileSpan(text string) (time.Duration, error) {
	span, err := time.ParseDuration(text)
	if err != nil || span < minProfile || span > maxProfile {
		return 0, fmt.Errorf("a profile cannot last %.40q: use 100ms to 1m", text)
	}
	return span, nil
}

// profile times the systems afresh. The profiler stays on afterwards only if metrics are.
func (h *host) profile(span time.Duration) (ecs.Profile, error) {
	if h.profiling.Swap(true) {
		return ecs.Profile{}, errors.New("another profile is being taken")
	}
	defer h.profiling.Store(false)

	err := h.do(func() error {
		h.profiler.Reset()
		h.server.SetProfiler(h.profiler)
		return nil
	})
	if err != nil {
		return ecs.Profile{}, err
	}

	select {
	case <-time.After(span):
	case <-h.stopped:
	}
	profile := h.profiler.Profile()

	err = h.do(func() error {
		if h.monitorAddr == nil {
			h.server.SetProfiler(nil)
		}
		return nil
	})
	return profile, err
}

func (h *host) printProfile(out io.Writer, args []string) error {
	spanText := "2s"
	if len(args) > 0 {
		spanText = args[0]
	}
	span, err := parseProfileSpan(spanText)
	if err != nil {
		return err
	}
	profile, err := h.profile(span)
	if err != nil {
		return err
	}
	return profile.WriteTable(out)
}

// serveProfile answers with the timings since the last fresh profile. With ?seconds=N it takes a fresh one.
func (h *host) serveProfile(w http.ResponseWriter, r *http.Request) {
	profile := h.profiler.Profile()
	if seconds := r.URL.Query().Get("seconds"); seconds != "" {
		span, err := parseProfileSpan(seconds + "s")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		profile, err = h.profile(span)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(profile) // fails only if the reader has gone
}
