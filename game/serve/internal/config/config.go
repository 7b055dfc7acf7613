// Package config holds a dedicated server's settings. Each is a flag, a key of the same name in a TOML file, and a
// name for the console's set command.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

const (
	// MaxPlayers bounds players and bots, each.
	MaxPlayers       = 4096
	maxPasswordBytes = 256
)

// Config is every setting of a server.
type Config struct {
	Match    game.ServerConfig
	Limits   quic.ListenConfig
	Browsers quic.BrowserConfig

	Listen, Advertise, Metrics            string
	Password                              string
	StateDir, AdminSocket                 string
	Certificate, CertificateKey           string
	Web, WebDir, WebDomain, ACMEDirectory string
	Record                                string
	Duration, DrainLimit                  time.Duration
	LogFormat                             string
	LogLevel                              slog.LevelVar

	// Flags holds one flag for each setting.
	Flags *pflag.FlagSet

	rules []rule
	own   map[string]bool // the game's settings
	path  string
	lines map[string]int // of the settings that came from the file
	// filePassword is what the file said when it was last read.
	filePassword string
}

// rule is what one setting allows.
type rule struct {
	key, allowed string
	holds        func() bool
}

// New returns the defaults. It panics if one of the game's settings has a name that is taken.
func New(gameName, defaultMap string, settings []game.Setting) *Config {
	c := &Config{Flags: pflag.NewFlagSet("settings", pflag.ContinueOnError), own: map[string]bool{}, lines: map[string]int{}}
	c.addFlags(gameName, defaultMap)
	c.addRules()
	c.addWeb(settings)
	c.addGameSettings(settings)
	return c
}

func (c *Config) addFlags(gameName, defaultMap string) {
	f := c.Flags
	f.SortFlags = false
	f.StringVar(&c.Match.Name, "name", gameName, "what the server calls itself")
	f.StringVar(&c.Listen, "listen", ":27960", "the UDP `address` for players; port 0 picks a free one")
	f.StringVar(&c.Advertise, "advertise", "", "the `HOST[:PORT]` for the join string, if not this machine's own")
	f.IntVar(&c.Match.MaxPlayers, "max-players", 64, "players at once; bots do not count")
	f.StringVar(&c.Password, "password", "", "what players must give to join")
	f.StringVar(&c.StateDir, "state-dir", DefaultStateDir(gameName), "the `folder` for the key, the ban list and the admin socket")
	f.StringVar(&c.Certificate, "certificate", "",
		"a certificate chain from an authority, as a PEM `file`, in place of the server's own key")
	f.StringVar(&c.CertificateKey, "certificate-key", "", "that certificate's key, as a PEM `file`")

	c.Match.Map = defaultMap
	cli.MatchFlags(f, &c.Match, nil)
	f.DurationVar(&c.Match.MaxViewDelay, "max-view-delay", 200*time.Millisecond, "how far behind its snapshots a client may draw")
	f.DurationVar(&c.Match.RejoinWindow, "rejoin-window", 2*time.Minute, "how long a player whose link failed may come back")

	f.IntVar(&c.Limits.MaxConnections, "max-connections", 1024, "connections at once, counting those that have not joined")
	f.IntVar(&c.Limits.MaxPerAddress, "max-per-address", 0,
		"connections from one IPv4 address or IPv6 /64 (default 32, or max-connections when listening on loopback)")
	f.IntVar(&c.Limits.MaxHandshakes, "max-handshakes", 256, "handshakes in progress")
	f.DurationVar(&c.Limits.IdleTimeout, "idle-timeout", 15*time.Second, "how long a connection may be silent")

	f.StringVar(&c.Record, "record", "", "write a demo to this `file`")
	f.DurationVar(&c.Duration, "duration", 0, "stop after this long (default: never)")
	f.DurationVar(&c.DrainLimit, "drain-limit", 15*time.Minute, "the longest that a drain waits for the match to end")
	f.StringVar(&c.Metrics, "metrics", "", "a private TCP `address` for metrics, health and profiles (default: off)")
	f.StringVar(&c.AdminSocket, "admin-socket", "", "the `path` of the console's socket (default: admin.sock in the state folder)")
	f.StringVar(&c.LogFormat, "log-format", "text", "text or json")
	f.TextVar(&c.LogLevel, "log-level", &c.LogLevel, "the least `level` to log: debug, info, warn or error")
}

// reservedNames are flags of the command, or keys of the file, that are not settings.
var reservedNames = []string{"config", "check", "help", "version"}

func (c *Config) addGameSettings(settings []game.Setting) {
	for _, setting := range settings {
		if c.Flags.Lookup(setting.Name) != nil || slices.Contains(reservedNames, setting.Name) {
			panic(fmt.Sprintf("the game's setting %q has the name of one of the server's: rename it", setting.Name))
		}
		c.own[setting.Name] = true
	}

	gameFlags := pflag.NewFlagSet("game", pflag.ContinueOnError)
	cli.MatchFlags(gameFlags, &game.ServerConfig{}, settings)
	c.Flags.AddFlagSet(gameFlags) // skips the match flags, which it already has
}

func (c *Config) addRules() {
	match := &c.Match
	limits := &c.Limits
	const hostPort = "HOST:PORT or :PORT, with a port up to 65535"
	c.rules = []rule{
		{"name", "one line of at most 160 bytes", func() bool {
			return len(match.Name) <= len(netsync.Text{}) && !strings.ContainsFunc(match.Name, unicode.IsControl)
		}},
		{"listen", hostPort, func() bool { return isAddress(c.Listen) }},
		{"advertise", "HOST or HOST:PORT", func() bool {
			hasPort := strings.Count(c.Advertise, ":") == 1 // an IPv6 address has more
			return !strings.ContainsAny(c.Advertise, "#/ \t\r\n") && (!hasPort || isAddress(c.Advertise))
		}},
		within("max-players", &match.MaxPlayers, 1, MaxPlayers),
		{"password", "at most 256 bytes", func() bool { return len(c.Password) <= maxPasswordBytes }},
		{"state-dir", "a folder that the server may write to", func() bool { return c.StateDir != "" }},
		{"certificate", "it together with certificate-key", func() bool { return c.Certificate == "" || c.CertificateKey != "" }},
		{"certificate-key", "it together with certificate", func() bool { return c.CertificateKey == "" || c.Certificate != "" }},
		within("bots", &match.Bots, 0, MaxPlayers),
		within("tick-rate", &match.TickRate, 10, 128),
		{"snapshot-rate", "a divisor of tick-rate that is at least 5, or 0 for every tick", func() bool {
			rate := match.SnapshotRate
			return rate == 0 || (rate >= 5 && match.TickRate%rate == 0)
		}},
		within("max-rewind", &match.MaxRewind, time.Millisecond, time.Second),
		{"max-view-delay", "from one snapshot interval to 1s", func() bool { return match.MaxViewDelay > 0 && match.Validate() == nil }},
		within("rejoin-window", &match.RejoinWindow, 0, 24*time.Hour),
		within("max-connections", &limits.MaxConnections, 1, 65536),
		within("max-per-address", &limits.MaxPerAddress, 0, 65536),
		within("max-handshakes", &limits.MaxHandshakes, 1, 65536),
		within("idle-timeout", &limits.IdleTimeout, time.Second, 5*time.Minute),
		{"duration", "a positive duration, or 0s to run for ever", func() bool { return c.Duration >= 0 }},
		within("drain-limit", &c.DrainLimit, 0, 24*time.Hour),
		{"metrics", hostPort + `, or "" for none`, func() bool { return c.Metrics == "" || isAddress(c.Metrics) }},
		{"log-format", "text or json", func() bool { return c.LogFormat == "text" || c.LogFormat == "json" }},
		{"log-level", "debug, info, warn or error", func() bool { return true }},
	}
}

func within[T int | time.Duration](key string, value *T, least, most T) rule {
	return rule{key, fmt.Sprintf("%v to %v", least, most), func() bool { return *value >= least && *value <= most }}
}

func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	_, notPort := strconv.ParseUint(port, 10, 16)
	return err == nil && notPort == nil
}

// DefaultStateDir is "" if the user has no folder for settings.
func DefaultStateDir(gameName string) string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "hindsight", gameName+"-server")
}

// Name returns the server's name as players are sent it, without the invisible characters of pasted text.
func (c *Config) Name() string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, c.Match.Name)
	name := strings.Join(strings.Fields(visible), " ")
	return netsync.NewText(cmp.Or(name, c.Flags.Lookup("name").DefValue)).String()
}

// IsGames reports whether a setting is the game's own.
func (c *Config) IsGames(key string) bool { return c.own[key] }

// Validate names the first setting that is out of range, where it was given, and what is allowed.
func (c *Config) Validate() error {
	for _, r := range c.rules {
		if !r.holds() {
			return c.Blame(r.key, c.broken(r))
		}
	}
	return nil
}

func (c *Config) broken(r rule) error {
	return fmt.Errorf("%s is %.200s: use %s", r.key, c.Show(r.key), r.allowed)
}

// Blame is BlameLine, and marks an error as bad usage if the setting came from a flag.
func (c *Config) Blame(key string, err error) error {
	if c.Flags.Changed(key) {
		return cli.Usage(err)
	}
	return c.BlameLine(key, err)
}

// BlameLine adds to an error the line that a setting came from, if it came from the file.
func (c *Config) BlameLine(key string, err error) error {
	if line, found := c.lines[key]; found {
		return c.atLine(line, err)
	}
	return err
}

// Set changes a setting, or leaves it as it was and says what is allowed.
func (c *Config) Set(key, text string) error {
	flag, err := c.Find(key)
	if err != nil {
		return err
	}

	was := flag.Value.String()
	err = c.parse(flag, text)
	for _, r := range c.rules {
		if err == nil && r.key == flag.Name && !r.holds() {
			err = c.broken(r)
		}
	}
	if err != nil && flag.Value.String() != was {
		return errors.Join(err, flag.Value.Set(was))
	}
	return err
}

func (c *Config) parse(flag *pflag.Flag, text string) error {
	err := flag.Value.Set(text)
	if err == nil {
		return nil
	}

	var form string
	switch flag.Value.Type() {
	case "int":
		form = "a whole number, "
	case "duration":
		form = `a time with its unit, such as "500ms", `
	}
	for _, r := range c.rules {
		if r.key == flag.Name {
			return fmt.Errorf("%s is %.60q: use %s%s", flag.Name, text, form, r.allowed)
		}
	}
	return fmt.Errorf("%s is %.60q: %w", flag.Name, text, err)
}
