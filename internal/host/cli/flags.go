package cli

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport"
)

// MatchFlags adds the flags of every command that runs a server, and the game's own settings. What config holds
// for Bots is that flag's default.
func MatchFlags(flags *pflag.FlagSet, config *game.ServerConfig, settings []game.Setting) {
	flags.StringVar(&config.Map, "map", config.Map, "a map's `name`, a .glb, .gltf, .map, .bsp or .pk3 file, or ARCHIVE.pk3:NAME")
	flags.IntVar(&config.Bots, "bots", config.Bots, "bots on the server")
	flags.IntVar(&config.TickRate, "tick-rate", 60, "ticks a second, from 10 to 128")
	flags.IntVar(&config.SnapshotRate, "snapshot-rate", 0, "snapshots a second, a divisor of the tick rate (default: every tick)")
	flags.TextVar(&config.Mode, "lagcomp", config.Mode, "lag compensation `mode`: exact, timestamp or off")
	flags.DurationVar(&config.MaxRewind, "max-rewind", 500*time.Millisecond, "how far back a shot can reach, up to 1s")
	flags.TextVar(&config.Off, "off", config.Off, "`techniques` to switch off, such as skip-correction,prediction")
	for _, setting := range settings {
		flags.Var(settingValue{setting.Value}, setting.Name, setting.Help)
	}
}

type settingValue struct{ flag.Value }

func (settingValue) Type() string { return "value" }

// Link is the simulated link that the link flags describe.
type Link struct {
	RoundTrip, Jitter time.Duration
	Loss, Burst       float64
	Seed              uint64
	KilobitsPerSecond int
	Queue             time.Duration
}

// Flags adds the link flags, with l's values as their defaults.
// The newer ones give way to a game's settings of their names.
func (l *Link) Flags(flags *pflag.FlagSet, settings []game.Setting) {
	flags.DurationVar(&l.RoundTrip, "rtt", l.RoundTrip, "simulated round trip")
	flags.DurationVar(&l.Jitter, "jitter", l.Jitter, "simulated jitter, up to this much either way in each direction")
	flags.Float64Var(&l.Loss, "loss", l.Loss, "simulated loss in each direction, from 0 to 1")
	flags.Float64Var(&l.Burst, "burst", l.Burst, "mean length of a run of losses")
	free := func(name string) bool {
		return !slices.ContainsFunc(settings, func(s game.Setting) bool { return s.Name == name })
	}
	if free("kbps") {
		flags.IntVar(&l.KilobitsPerSecond, "kbps", l.KilobitsPerSecond, "simulated rate in each direction, in kbit/s (default: no limit)")
	}
	if free("queue") {
		flags.DurationVar(&l.Queue, "queue", l.Queue, "how long packets above --kbps may wait before they are dropped (default 1s)")
	}
	flags.Uint64Var(&l.Seed, "seed", l.Seed, "seed of the link, and of a match that this command runs")
}

// Link returns the link, or a usage error.
func (l *Link) Link() (transport.Link, error) {
	rate, err := BytesPerSecond(l.KilobitsPerSecond)
	if err != nil {
		return transport.Link{}, Usage(err)
	}

	eachWay := transport.Conditions{
		Delay:          l.RoundTrip / 2,
		Jitter:         l.Jitter,
		Loss:           l.Loss,
		Burst:          l.Burst,
		BytesPerSecond: rate,
		Queue:          l.Queue,
	}
	if rate > 0 {
		eachWay.Queue = cmp.Or(l.Queue, DefaultQueue)
	}
	link := transport.Symmetric(eachWay, l.Seed)
	return link, Usage(link.Validate())
}

// DefaultQueue is the queue of a link that is given a rate and no queue.
const DefaultQueue = time.Second

// BytesPerSecond converts a rate that a person gave.
func BytesPerSecond(kilobitsPerSecond int) (int, error) {
	const most = 10_000_000
	if kilobitsPerSecond < 0 || kilobitsPerSecond > most {
		return 0, fmt.Errorf("the rate is %d kbit/s, and must be from 0 to %d", kilobitsPerSecond, most)
	}
	return kilobitsPerSecond * 1000 / 8, nil
}
