//go:build linux

// Command bench measures the arena's server beside OpenArena's, a bare quic-go server and itself at other sizes,
// in one run. Each figure is a median of runs. docs/performance.md gives the method.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/bench/callgrind"
	"github.com/hindsight/hindsight/physics/maps"
)

type bench struct {
	out        io.Writer
	runs       int
	span       time.Duration
	peer, plot string
	profile    string // where to keep Callgrind's
	data       string // the folder of OpenArena's archives, once it is known
	bandwidth  []bandwidthRow
	scaling    []scaleRow
}

type part struct {
	name string
	run  func(*bench) error
}

var parts = []part{
	{"bots", (*bench).bots}, {"bandwidth", (*bench).bandwidthTable}, {"quic", (*bench).overQUIC},
	{"scale", (*bench).scale}, {"instructions", (*bench).instructions}, {"rewind", (*bench).rewind}, {"horde", (*bench).horde}, {"motions", (*bench).motions}, {"sight", (*bench).sight},
	{"sockets", (*bench).sockets}, {"overload", (*bench).overload}, {"bullets", (*bench).bullets},
}

var errNoPeer = errors.New("the script that unpacks and runs OpenArena is missing: name it with --peer")

func main() {
	if role := os.Getenv(childVariable); role != "" {
		serveAsChild(role)
		return
	}
	if tapePath := os.Getenv(tapeVariable); tapePath != "" {
		check(playCounted(tapePath))
		return
	}
	b := &bench{out: os.Stdout}
	names := []string{}
	for _, p := range parts {
		names = append(names, p.name)
	}
	var earlier string
	root := &cobra.Command{
		Use: "bench [PART...]", Short: "Measure the server: " + strings.Join(names, ", "), Example: "  make bench\n  make bench ARGS='--runs 1 scale'\n  make bench ARGS='--against HEAD~3 bots'",
		ValidArgs: names, Args: cobra.OnlyValidArgs,
		RunE: func(_ *cobra.Command, chosen []string) error {
			if b.runs < 1 || b.span < time.Second {
				return cli.Usage(errors.New("measure at least one run of one second"))
			}
			if len(chosen) == 0 {
				chosen = names
			}
			if earlier != "" {
				return b.against(earlier, chosen)
			}
			for _, p := range parts {
				if !slices.Contains(chosen, p.name) {
					continue
				}
				fmt.Fprintf(b.out, "\n== %s ==\n", p.name)
				if err := p.run(b); errors.Is(err, errNoPeer) || errors.Is(err, callgrind.ErrUnavailable) {
					fmt.Fprintln(b.out, "skipped:", err)
				} else if err != nil {
					return fmt.Errorf("%s: %w", p.name, err)
				}
			}
			return b.drawPlot()
		},
	}
	root.Flags().IntVar(&b.runs, "runs", 5, "runs behind each median")
	root.Flags().DurationVar(&b.span, "duration", 10*time.Second, "measured length of each run")
	root.Flags().StringVar(&b.peer, "peer", "../shared/peers/openarena", "the script that unpacks and runs OpenArena")
	root.Flags().StringVar(&b.plot, "plot", "", "draw the bandwidth and scale parts into this PNG `file`")
	root.Flags().StringVar(&b.profile, "callgrind-out", "", "keep the instructions part's profile in this `file`")
	root.Flags().StringVar(&earlier, "against", "", "run an earlier `commit` turn about with this one, and show how each figure has changed")
	root.MarkFlagsMutuallyExclusive("against", "plot")
	cli.Main(root)
}

func (b *bench) runPeer(args ...string) ([]byte, error) {
	if _, err := os.Stat(b.peer); err != nil {
		return nil, errNoPeer
	}
	command := exec.Command(b.peer, args...)
	command.Stderr = os.Stderr
	return command.Output()
}

// peerMap names one of OpenArena's maps as a server takes it. Later archives override earlier ones.
func (b *bench) peerMap(name string) (string, error) {
	if b.data == "" {
		folder, err := b.runPeer("data")
		if err != nil {
			return "", err
		}
		b.data = strings.TrimSpace(string(folder))
	}
	archives, _ := filepath.Glob(filepath.Join(b.data, "*.pk3")) // the pattern is well formed
	for _, archive := range slices.Backward(archives) {
		if names, err := maps.List(archive); err == nil && slices.Contains(names, name) {
			return archive + ":" + name, nil
		}
	}
	return "", fmt.Errorf("no archive in %s holds %s", b.data, name)
}

// repeat measures once for each run, with that run's seed.
func repeat[T any](b *bench, what string, measure func(seed uint64) (T, error)) ([]T, error) {
	results := make([]T, b.runs)
	for i := range results {
		fmt.Fprintf(os.Stderr, "%s: run %d of %d\n", what, i+1, b.runs)
		var err error
		results[i], err = measure(uint64(i + 1))
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

func median[T any](results []T, figure func(T) float64) float64 {
	var values []float64
	for _, result := range results {
		values = append(values, figure(result))
	}
	return quantile(values, 0.5)
}

func quantile[T cmp.Ordered](values []T, share float64) (value T) {
	slices.Sort(values)
	if len(values) > 0 {
		value = values[min(int(share*float64(len(values))), len(values)-1)]
	}
	return value
}
