package window

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/netsync/transport"
)

var linkWords = []string{"rtt", "delay", "jitter", "loss", "burst", "duplicate", "reorder", "kbps", "queue", "other", "up", "down", "off"}

func completeLink([]string) []string { return linkWords }

func (a *app[I]) link(args string) error {
	link, err := editLink(a.host.Link(), strings.Fields(strings.ToLower(args)))
	if err == nil {
		err = a.host.SetLink(link)
	}
	if err != nil {
		return err
	}
	a.printConditions("up", link.Up)
	a.printConditions("down", link.Down)
	return nil
}

func (a *app[I]) printConditions(direction string, c transport.Conditions) {
	a.console.Printf("%-4s delay %v, jitter %v, loss %g, burst %g, duplicate %g, reorder %g",
		direction, c.Delay, c.Jitter, c.Loss, c.Burst, c.Duplicate, c.Reorder)
	if c.BytesPerSecond > 0 {
		kbps := func(bytesPerSecond int) int { return bytesPerSecond * 8 / 1000 }
		a.console.Printf("     kbps %d, queue %v, other %d", kbps(c.BytesPerSecond), c.Queue, kbps(c.OtherBytesPerSecond))
	}
}

// editLink applies pairs of a name and a value to both directions, or after "up" or "down" to that one.
func editLink(link transport.Link, words []string) (transport.Link, error) {
	directions := []*transport.Conditions{&link.Up, &link.Down}
	for ; len(words) > 0; words = words[1:] {
		switch name := words[0]; name {
		case "off":
			link.Up, link.Down = transport.Conditions{}, transport.Conditions{}
		case "up":
			directions = []*transport.Conditions{&link.Up}
		case "down":
			directions = []*transport.Conditions{&link.Down}
		default:
			value := ""
			if len(words) > 1 {
				words = words[1:]
				value = words[0]
			}
			for _, direction := range directions {
				if err := setCondition(direction, name, value); err != nil {
					return link, err
				}
			}
		}
	}
	return link, nil
}

func setCondition(c *transport.Conditions, name, value string) (err error) {
	times := map[string]*time.Duration{"rtt": &c.Delay, "delay": &c.Delay, "jitter": &c.Jitter, "queue": &c.Queue}
	numbers := map[string]*float64{"loss": &c.Loss, "burst": &c.Burst, "duplicate": &c.Duplicate, "reorder": &c.Reorder}
	rates := map[string]*int{"kbps": &c.BytesPerSecond, "other": &c.OtherBytesPerSecond}

	switch {
	case times[name] != nil:
		*times[name], err = time.ParseDuration(value)
		if err != nil {
			return fmt.Errorf("%s needs a time, such as 150ms", name)
		}
		if name == "rtt" {
			c.Delay /= 2
		}
	case numbers[name] != nil:
		*numbers[name], err = strconv.ParseFloat(value, 64)
		if err != nil {
			return fmt.Errorf("%s needs a number, such as 0.05", name)
		}
	case rates[name] != nil:
		kilobits, err := strconv.Atoi(value)
		if err != nil {
			return fmt.Errorf("%s needs a whole number of kbit/s, such as 200", name)
		}
		*rates[name], err = cli.BytesPerSecond(kilobits)
		if err != nil {
			return err
		}

		// A limited link needs a queue, and an unlimited one can have neither that nor other traffic.
		if c.BytesPerSecond > 0 {
			c.Queue = cmp.Or(c.Queue, cli.DefaultQueue)
		} else if name == "kbps" {
			c.Queue = 0
			c.OtherBytesPerSecond = 0
		}
	default:
		return fmt.Errorf("a link has no %.40q: use one of %s", name, strings.Join(linkWords, ", "))
	}
	return nil
}
