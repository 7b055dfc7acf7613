package config

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight/hindsight/internal/plumbing/letters"
	"github.com/hindsight/hindsight/netsync"
)

// Option is one setting of a Config, as the file, the console and the menu all see it.
type Option struct {
	// Key is "section.name".
	Key, Label, Help string
	// Allowed describes the values, and Choices lists them if they are few.
	Allowed string
	Choices []string
	// Step is positive for a number from Min to Max, which is written with Unit after it.
	Min, Max, Step float64
	Unit           string
	Get            func() string

	quoted bool
	parse  func(string) bool
}

// Set takes a value as a person types it.
func (o Option) Set(value string) error {
	return o.SetAs(o.Key, value)
}

// SetAs is Set, with an error that calls the setting what the player knows it as, such as its label or its flag.
func (o Option) SetAs(name, value string) error {
	const maxQuotedBytes = 40
	if !o.parse(strings.TrimSpace(value)) {
		return fmt.Errorf("%s cannot be %q: use %s", name, letters.Shorten(value, maxQuotedBytes), o.Allowed)
	}
	return nil
}

// Qualities names each render.Quality, in order.
var Qualities = []string{"auto", "low", "medium", "high"}

// Options lists the settings, in the order of the file. They read and write c.
func (c *Config) Options() []Option {
	t := &c.Tuning
	options := []Option{
		playerName(&c.Name).is("player.name", "Name", "What other players call you."),
		text(&c.LastServer, 512).is("player.server", "Server", "The server that you last joined."),
		text(&c.MapFolder, 4096).is("player.map-folder", "Map folder", "A folder of .glb, .gltf, .pk3, .bsp and .map files, read at start."),
		number(&c.Sensitivity, 0.05, 20, 0.05).is("mouse.sensitivity", "Sensitivity", "At 1, a count of the mouse turns 0.022 degrees."),
		toggle(&c.InvertMouse).is("mouse.invert", "Invert mouse", "Pushing the mouse away looks down."),
		number(&c.Volume, 0, 1, 0.05).is("sound.volume", "Volume", "The master volume."),
		number(&c.FOV, 60, 140, 1).is("video.fov", "Field of view", "Degrees across a 4:3 screen. A wider one sees more."),
		number(&c.Brightness, 0, 1, 0.05).is("video.brightness", "Brightness", "Lifts the dark parts of the picture."),
		toggle(&c.Fullscreen).is("video.fullscreen", "Full screen", "Fill the monitor at the desktop's resolution."),
		toggle(&c.VSync).is("video.vsync", "Vertical sync", "Stops tearing, and adds latency."),
		number(&c.MaxFPS, 20, 1000, 5).is("video.max-fps", "Frame cap", "The most frames a second."),
		choice(&c.Quality, Qualities...).
			is("video.quality", "Quality", "How good shadows are. Low has none, and is what auto means on a weak device."),
		choice(&c.Antialias, "auto", "off", "2", "4", "8").
			is("video.antialias", "Anti-aliasing", "From the next start. Auto is 4 with a graphics card."),
		number(&c.Width, 320, 7680, 80).is("video.width", "Window width", "From the next start."),
		number(&c.Height, 200, 4320, 40).is("video.height", "Window height", "From the next start."),
		span(&t.TimeNudge, 0, 100).is("net.time-nudge", "Time nudge", "Draws others sooner, at the price of more guessing."),
		span(&t.ProjectileNudge, 0, 250).
			is("net.projectile-nudge", "Projectile nudge", "Draws others' missiles further ahead, up to your ping."),
		span(&t.SmoothTime, 1, 500).is("net.smooth-time", "Smoothing time", "How long a correction of your position takes to fade."),
		number(&t.SnapUnits, 1, 512, 1).is("net.snap-units", "Snap distance", "A correction further than this snaps."),
		number(&t.SnapDegrees, 1, 180, 1).is("net.snap-degrees", "Snap angle", "A correction that turns more than this snaps."),
		span(&t.GiveUp, 0, 1000).is("net.give-up", "Give up rewind", "A part of your lag compensation to do without."),
		bitSet(&t.OptOut).is("net.opt-out", "Uncompensated shots", "Kinds of shot, by number, that get no compensation."),
		techniques(&t.Off).is("net.off", "Techniques off", "Switch a technique off to see what it is for."),
		toggle(&c.Lagometer).is("overlay.lagometer", "Lagometer", "Snapshot delay, loss, extrapolation, ping and bytes."),
		toggle(&c.Timings).is("overlay.timings", "System timings", "The time that each system takes."),
		toggle(&c.Misses).
			is("overlay.misses", "Prediction misses", "The fields that prediction got wrong, and its trail beside the server's."),
		toggle(&c.Hitboxes).is("overlay.hitboxes", "Shot hitboxes", "For each shot, the box you drew and the box the server tested."),
		toggle(&c.Collision).is("overlay.collision", "Collision", "The outlines of what is solid near you."),
		toggle(&c.Navigation).is("overlay.navigation", "Navigation", "Where bots can walk, jump and drop near you."),
	}
	for i, p := range c.Preferences {
		options = append(options, choice(&c.Preferences[i].Value, p.Values...).is("game."+p.Name, p.Label, p.Help))
	}
	return options
}

// Option finds a setting by its key, or by the name after the dot, in any letter case and with _ for -.
func (c *Config) Option(key string) (Option, error) {
	want := strings.ReplaceAll(strings.ToLower(key), "_", "-")
	isPreference := slices.ContainsFunc(c.Preferences, func(p Preference) bool { return p.Name == want })
	if isPreference && slices.Contains([]string{"quality", "collision", "navigation"}, want) {
		want = "game." + want // a game may have had one of these names before the window did
	}
	section, _, _ := strings.Cut(want, ".")
	var all, near []string
	for _, o := range c.Options() {
		if o.Key == want || strings.HasSuffix(o.Key, "."+want) {
			return o, nil
		}
		all = append(all, o.Key)
		if strings.HasPrefix(o.Key, section+".") {
			near = append(near, o.Key)
		}
	}
	if near == nil {
		near = all
	}
	return Option{}, fmt.Errorf("there is no setting %.40q: use one of %s", key, strings.Join(near, ", "))
}

func (o Option) is(key, label, help string) Option {
	o.Key = key
	o.Label = label
	o.Help = help
	return o
}

// playerName shortens a name that a [netsync.Name] cannot hold, so that the player sees it as others will.
func playerName(field *string) Option {
	return Option{
		Allowed: "printable text",
		quoted:  true,
		Get:     func() string { return *field },
		parse:   func(s string) bool { return store(field, letters.Shorten(s, len(netsync.Name{})), printable(s)) },
	}
}

func text(field *string, maxLetters int) Option {
	return Option{
		Allowed: fmt.Sprintf("printable text of up to %d letters", maxLetters),
		quoted:  true,
		Get:     func() string { return *field },
		parse: func(s string) bool {
			return store(field, s, printable(s) && utf8.RuneCountInString(s) <= maxLetters)
		},
	}
}

func printable(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unprintable) }

func unprintable(r rune) bool { return !letters.IsPrintable(r) }

// store sets a field if the value is valid, and reports whether it was.
func store[T any](field *T, value T, valid bool) bool {
	if valid {
		*field = value
	}
	return valid
}

func number[T int | float64](field *T, lowest, highest, step float64) Option {
	kind := "a number"
	if half := 0.5; T(half) == 0 { // T is int
		kind = "a whole number"
	}
	return Option{
		Allowed: fmt.Sprintf("%s from %g to %g", kind, lowest, highest),
		Min:     lowest,
		Max:     highest,
		Step:    step,
		Get:     func() string { return strconv.FormatFloat(float64(*field), 'f', -1, 64) },
		parse: func(s string) bool {
			value, err := strconv.ParseFloat(s, 64)
			inRange := value >= lowest && value <= highest
			fitsType := float64(T(value)) == value
			return store(field, T(value), err == nil && inRange && fitsType)
		},
	}
}

func span(field *time.Duration, lowestMillis, highestMillis float64) Option {
	millis := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return Option{
		Allowed: fmt.Sprintf("a time from %gms to %gms", lowestMillis, highestMillis),
		Min:     lowestMillis,
		Max:     highestMillis,
		Step:    5,
		Unit:    "ms",
		quoted:  true,
		Get:     func() string { return strconv.FormatFloat(millis(*field), 'f', -1, 64) + "ms" },
		parse: func(s string) bool {
			value, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(s, " ", "")))
			inRange := millis(value) >= lowestMillis && millis(value) <= highestMillis
			return store(field, value.Round(time.Microsecond), err == nil && inRange)
		},
	}
}

func toggle(field *bool) Option {
	return Option{
		Allowed: "true or false",
		Choices: []string{"false", "true"},
		Get:     func() string { return strconv.FormatBool(*field) },
		parse: func(s string) bool {
			word := strings.ToLower(s)
			on := slices.Contains([]string{"true", "on", "yes", "1"}, word)
			off := slices.Contains([]string{"false", "off", "no", "0"}, word)
			return store(field, on, on || off)
		},
	}
}

func choice(field *string, choices ...string) Option {
	return Option{
		Allowed: "one of " + strings.Join(choices, ", "),
		Choices: choices,
		quoted:  true,
		Get:     func() string { return *field },
		parse: func(s string) bool {
			return store(field, strings.ToLower(s), slices.Contains(choices, strings.ToLower(s)))
		},
	}
}

func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func bitSet(field *uint32) Option {
	return Option{
		Allowed: "numbers from 0 to 31, separated by commas",
		quoted:  true,
		Get: func() string {
			var set []string
			for rest := *field; rest != 0; rest &= rest - 1 {
				set = append(set, strconv.Itoa(bits.TrailingZeros32(rest)))
			}
			return strings.Join(set, ",")
		},
		parse: func(s string) bool {
			var set uint32
			for _, word := range words(s) {
				bit, err := strconv.ParseUint(word, 10, 5)
				if err != nil {
					return false
				}
				set |= 1 << bit
			}
			return store(field, set, true)
		},
	}
}

func techniques(field *netsync.Techniques) Option {
	// The techniques from Interpolation up are the client's. The lower bits are the server's to switch.
	const clientSide = math.MaxUint32 &^ (netsync.Interpolation - 1)
	return Option{
		Allowed: "any of " + strings.ReplaceAll(clientSide.String(), ",", ", "),
		quoted:  true,
		Get:     func() string { return field.String() },
		parse: func(s string) bool {
			var set netsync.Techniques
			err := set.UnmarshalText([]byte(strings.ToLower(strings.Join(words(s), ","))))
			return store(field, set, err == nil && set&^clientSide == 0)
		},
	}
}
