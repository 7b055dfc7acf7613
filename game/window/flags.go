package window

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/game/window/internal/host"
)

func flagNames(set *pflag.FlagSet) map[string]bool {
	names := map[string]bool{"help": true, "version": true}
	set.VisitAll(func(flag *pflag.Flag) { names[flag.Name] = true })
	return names
}

func (f *flags) check() error {
	switch {
	case f.duration < 0:
		return fmt.Errorf("--duration is %v: it cannot be negative", f.duration)
	case f.play != "" && (f.connect != "" || f.record != "" || f.autoplay):
		return errors.New("--play cannot go with --connect, --record or --autoplay")
	case f.screenshot != "" && f.headless:
		return errors.New("--screenshot needs a window: use --autoplay instead of --headless")
	case f.screenshot != "" && !strings.EqualFold(filepath.Ext(f.screenshot), ".png"):
		return errors.New("--screenshot writes PNG: give a name that ends in .png")
	case f.connect == "" && (f.password != "" || f.fingerprint != ""):
		return errors.New("--password and --fingerprint are for --connect")
	case f.connect != "":
		_, err := host.ParseTarget(f.connect, f.fingerprint, f.password)
		return err
	}
	return f.match.Validate()
}

// checkMatch refuses a server's flags where no server will run. Any flag that is not in clientFlags is a server's.
func (f *flags) checkMatch(set *pflag.FlagSet, clientFlags map[string]bool) (err error) {
	runsNoServer := f.connect != "" || f.play != ""
	set.Visit(func(flag *pflag.Flag) {
		if runsNoServer && !clientFlags[flag.Name] {
			err = fmt.Errorf("--%s sets up a match in this process, so it cannot go with --connect or --play", flag.Name)
		}
	})
	return err
}
