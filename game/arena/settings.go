package arena

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
)

// Mode is a kind of match.
type Mode uint8

// The modes.
const (
	Deathmatch Mode = iota
	TeamDeathmatch
	Instagib
)

// Loadout is what players spawn with, outside instagib.
type Loadout uint8

const (
	// NormalLoadout is the gauntlet and a machine gun.
	NormalLoadout Loadout = iota
	// AllWeapons is every weapon, with endless ammunition.
	AllWeapons
	// MachineGunOnly is that alone, with endless ammunition, on a map with no items.
	MachineGunOnly
)

var (
	modeNames    = []string{"deathmatch", "team-deathmatch", "instagib"}
	loadoutNames = []string{"normal", "all", "machinegun"}
)

// String returns the mode as its setting spells it.
func (m Mode) String() string { return modeNames[int(m)%len(modeNames)] }

const (
	mostFragLimit = 1_000_000
	mostTimeLimit = 24 * time.Hour
	mostSkill     = 5
	mostRotation  = 256
)

type toggle uint8

const on toggle = 1

var toggleNames = []string{"off", "on"}

type settings struct {
	mode      Mode
	loadout   Loadout
	fragLimit int
	timeLimit time.Duration
	maps      []string
	botSkill  int
	trades    toggle
	countdown time.Duration
}

func defaultSettings() settings {
	return settings{timeLimit: 15 * time.Minute, botSkill: 3, trades: on}
}

func (s *settings) list(ownMaps []string) []game.Setting {
	botSkill := choices[int]{value: intValue(&s.botSkill, 1, mostSkill), names: []string{"1", "2", "3", "4", "5"}}
	return []game.Setting{
		{Name: "mode", Help: "deathmatch, team-deathmatch or instagib", Value: choice(&s.mode, modeNames)},
		{Name: "frag-limit", Help: "frags that win a match; 0 is no limit", Value: intValue(&s.fragLimit, 0, mostFragLimit)},
		{Name: "time-limit", Help: "length of a match, such as 10m or 90s; 0 is no limit", Value: durationValue(&s.timeLimit, "m")},
		{Name: "countdown", Help: "time before the first shot of a match, such as 3s", Value: durationValue(&s.countdown, "s")},
		{Name: "maps", Help: "maps to play in turn, separated by commas", Value: mapList(&s.maps, ownMaps)},
		{Name: "bot-skill", Help: "how well bots play, from 1 to 5", Value: botSkill},
		{Name: "loadout", Help: "what players spawn with: normal, all or machinegun", Value: choice(&s.loadout, loadoutNames)},
		{Name: "trades", Help: "on: a shot counts if its player had not yet heard of being killed", Value: choice(&s.trades, toggleNames)},
	}
}

// value is a flag.Value. A text that does not parse leaves the target as it was.
type value[T any] struct {
	target *T
	parse  func(string) (T, error)
	format func(T) string
}

func (v value[T]) String() string {
	if v.target == nil { // package flag asks a zero value
		return ""
	}
	return v.format(*v.target)
}

func (v value[T]) Set(text string) error {
	parsed, err := v.parse(strings.TrimSpace(text))
	if err == nil {
		*v.target = parsed
	}
	return err
}

// choices is a value that a menu can offer as a list.
type choices[T any] struct {
	value[T]
	names []string
}

func (c choices[T]) Choices() []string { return slices.Clone(c.names) }

func choice[T ~uint8](target *T, names []string) choices[T] {
	parse := func(text string) (T, error) {
		if i := slices.Index(names, strings.ToLower(text)); i >= 0 {
			return T(i), nil
		}
		return 0, fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
	}
	format := func(chosen T) string { return names[chosen] }
	return choices[T]{value: value[T]{target, parse, format}, names: names}
}

func intValue(target *int, least, most int) value[int] {
	parse := func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return n, nil
	}
	return value[int]{target, parse, strconv.Itoa}
}

// durationValue reads a bare number as so many of bareUnit, and shows 15m0s as 15m.
func durationValue(target *time.Duration, bareUnit string) value[time.Duration] {
	parse := func(text string) (time.Duration, error) {
		spelled := strings.ToLower(text)
		if _, err := strconv.ParseFloat(spelled, 64); err == nil {
			spelled += bareUnit
		}

		d, err := time.ParseDuration(spelled)
		inRange := d == 0 || (d >= time.Second && d <= mostTimeLimit)
		if err != nil || !inRange {
			return 0, fmt.Errorf("%q is not 0 or a time from 1s to 24h, such as 10%s", text, bareUnit)
		}
		return d, nil
	}
	format := func(d time.Duration) string {
		return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
	}
	return value[time.Duration]{target, parse, format}
}

func mapList(target *[]string, ownMaps []string) value[[]string] {
	parse := func(text string) ([]string, error) { return parseMapList(text, ownMaps) }
	format := func(names []string) string { return strings.Join(names, ",") }
	return value[[]string]{target, parse, format}
}

func parseMapList(text string, ownMaps []string) (names []string, err error) {
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		if name == "" {
			continue
		}

		names = append(names, name)
		if len(names) > mostRotation {
			return nil, fmt.Errorf("a rotation holds at most %d maps", mostRotation)
		}
		isOwn := slices.Contains(ownMaps, strings.ToLower(name))
		if !isOwn && !mapFileExists(name) {
			return nil, fmt.Errorf("the map %q is neither a file nor one of the arena's own (%s)", name, strings.Join(ownMaps, ", "))
		}
	}
	return names, nil
}

// mapFileExists looks for a map's file or, given ARCHIVE.pk3:NAME, for the archive.
func mapFileExists(name string) bool {
	const separator = ".pk3:"
	for at := range len(name) - len(separator) + 1 {
		if strings.EqualFold(name[at:at+len(separator)], separator) {
			name = name[:at+len(".pk3")]
			break
		}
	}
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}
