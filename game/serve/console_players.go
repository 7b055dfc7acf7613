package serve

import (
	"fmt"
	"io"
	"net/netip"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/hindsight/hindsight/game/serve/internal/access"
	"github.com/hindsight/hindsight/internal/plumbing/letters"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/netsync/transport"
)

func (h *host) status(out io.Writer, _ []string) error {
	return h.do(func() error {
		info := h.state.Gate.Info()
		fmt.Fprintf(out, "%s: %d of %s, %s, %d away, up %v\njoin %s\n", headline(info.Name, info.Map),
			info.Players, letters.Count(info.MaxPlayers, "player"), letters.Count(info.Bots, "bot"),
			len(h.state.Roster.Away()), time.Since(h.started).Round(time.Second), h.join)
		if h.link != "" {
			fmt.Fprintln(out, "in a browser:", h.link)
		}
		if speed := h.server.Speed(); speed < 1 {
			fmt.Fprintf(out, "overloaded, and running at %.0f%% speed: the log and `profile` say why\n", 100*speed)
		}
		if h.draining() {
			fmt.Fprintf(out, "draining, for at most another %v\n", h.drainLeft().Round(time.Second))
		}
		if h.recorder != nil {
			fmt.Fprintf(out, "recording to %s\n", h.settings.Record)
		} else if h.settings.Record != "" {
			fmt.Fprintln(out, "the recording has stopped: the log says why")
		}
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tADDRESS\tPING\tLOST COMMANDS\tCLAMPED STAMPS\tLATE BURSTS\tNAME")
		for _, p := range h.state.Roster.All() {
			address := "bot"
			ping := "-"
			c := p.Counts
			if p.Link != nil {
				address = p.Link.Conn().RemoteAddr()
				ping = "loading"
			}
			if p.Link != nil && p.Link.Ready() {
				ping = fmt.Sprintf("%.0fms", p.Link.PingSeconds()*1000)
			}
			clamped := c.FutureStamps + c.OldStamps + c.BackwardStamps + c.LimitedStamps
			fmt.Fprintf(table, "%d\t%s\t%s\t%d\t%d\t%d\t%q\n", p.ID, address, ping, c.NeutralCommands, clamped, c.LateBursts, p.Name)
		}
		return table.Flush()
	})
}

// findPlayer takes an id before a name, so that no choice of name can shield a player or frame another.
func (h *host) findPlayer(who string) (*player.Player, error) {
	var named []*player.Player
	for _, p := range h.state.Roster.All() {
		if fmt.Sprint(p.ID) == who {
			return p, nil
		} else if strings.EqualFold(p.Name, who) {
			named = append(named, p)
		}
	}
	if len(named) != 1 {
		return nil, fmt.Errorf("%d players are called %.40q: use an id from status", len(named), who)
	}
	return named[0], nil
}

func (h *host) kick(out io.Writer, args []string) error {
	return h.do(func() error {
		p, err := h.findPlayer(args[0])
		if err != nil {
			return err
		}
		p.Dismiss(transport.ReasonKicked, strings.Join(args[1:], " "))
		_, err = fmt.Fprintf(out, "kicked %q\n", p.Name)
		return err
	})
}

func (h *host) ban(out io.Writer, args []string) error {
	banned, err := access.ParseRange(args[0])
	if err != nil {
		banned, err = h.householdOf(args[0])
		if err != nil {
			return err
		}
	}
	ban := access.Ban{Range: banned}
	reason := args[1:]
	if len(reason) > 0 && strings.IndexAny(reason[0], "-0123456789") == 0 {
		span, err := time.ParseDuration(reason[0])
		if err != nil || span < time.Second {
			return fmt.Errorf("%.40q is not a duration of a second or more: use one such as 30m or 168h", reason[0])
		}
		ban.Until = time.Now().Add(span)
		reason = reason[1:]
	}
	ban.Reason = strings.Join(reason, " ")
	if err := h.bans.Add(ban, time.Now()); err != nil {
		return err
	}
	h.log.Info("banned", "range", banned.String(), "terms", ban.Terms())
	fmt.Fprintln(out, "banned", banned)
	return h.do(h.dropBanned)
}

func (h *host) householdOf(who string) (household netip.Prefix, err error) {
	err = h.do(func() error {
		p, err := h.findPlayer(who)
		if err != nil {
			return fmt.Errorf("%w, or an address such as 192.0.2.7 or 192.0.2.0/24", err)
		} else if p.Link == nil {
			return fmt.Errorf("%q is a bot: kick it", p.Name)
		}
		household = access.Household(access.Addr(p.Link.Conn().RemoteAddr()))
		return nil
	})
	return household, err
}

func (h *host) dropBanned() error {
	for _, p := range h.state.Roster.All() {
		if p.Link == nil {
			continue
		}
		if ban, banned := h.bans.Find(access.Addr(p.Link.Conn().RemoteAddr()), time.Now()); banned {
			p.Dismiss(transport.ReasonBanned, ban.Terms())
		}
	}
	return nil
}

func (h *host) unban(out io.Writer, args []string) error {
	banned, err := access.ParseRange(args[0])
	if err != nil {
		return err
	}
	if err := h.bans.Remove(banned, time.Now()); err != nil {
		return err
	}
	h.log.Info("unbanned", "range", banned.String())
	_, err = fmt.Fprintln(out, "unbanned", banned)
	return err
}

func (h *host) reloadBans() error {
	if err := h.bans.Reload(); err != nil {
		return err
	}
	return h.do(h.dropBanned)
}

func (h *host) listBans(out io.Writer, _ []string) error {
	if err := h.reloadBans(); err != nil {
		return err
	}
	list := h.bans.List(time.Now())
	for _, ban := range list {
		fmt.Fprintln(out, strings.TrimSpace(ban.Range.String()+" "+ban.Terms()))
	}
	_, err := fmt.Fprintln(out, len(list), "banned")
	return err
}

// headline names a server, and its map if the game has one.
func headline(server, mapName string) string {
	if mapName == "" {
		return server
	}
	return server + " on " + mapName
}
