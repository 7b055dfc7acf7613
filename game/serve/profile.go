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

const maxProfile = time.Minute

func parseProfileSpan(text string) (time.Duration, error) {
	span, err := time.ParseDuration(text)
	if err != nil || span < 100*time.Millisecond || span > maxProfile {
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
	if err := h.do(func() error { h.profiler.Reset(); h.server.SetProfiler(h.profiler); return nil }); err != nil {
		return ecs.Profile{}, err
	}
	select {
	case <-time.After(span):
	case <-h.stopped:
	}
	return h.profiler.Profile(), h.do(func() error {
		if h.monitorAddr == nil {
			h.server.SetProfiler(nil)
		}
		return nil
	})
}

func (h *host) printProfile(out io.Writer, args []string) error {
	span, err := parseProfileSpan(append(args, "2s")[0])
	if err != nil {
		return err
	}
	profile, err := h.profile(span)
	if err != nil {
		return err
	}
	return profile.WriteTable(out)
}

// serveProfile answers with all since the last fresh profile, or takes one if asked for ?seconds=N.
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
