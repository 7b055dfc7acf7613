package serve

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/plumbing/letters"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

const (
	queryWait       = 10 * time.Second
	queryPollPeriod = 2 * time.Millisecond
)

// report is what a query prints. Its text is safe for a terminal, whatever the server sent.
type report struct {
	Name         string `json:"name"`
	Game         string `json:"game"`
	Version      string `json:"version"`
	Protocol     int    `json:"protocol"`
	Map          string `json:"map"`
	Players      int    `json:"players"`
	MaxPlayers   int    `json:"max_players"`
	Bots         int    `json:"bots"`
	TickRate     int    `json:"tick_rate"`
	SnapshotRate int    `json:"snapshot_rate"`
	LagComp      string `json:"lagcomp"`

	// Joinable is true if there is a place for a new player, who must still pass the bans, the password and the game's check.
	Joinable      bool `json:"joinable"`
	Draining      bool `json:"draining"`
	NeedsPassword bool `json:"needs_password"`
}

func decodeReport(message []byte) (report, error) {
	info, err := control.Decode[control.Info](message)
	if err != nil || control.KindOf(message) != control.KindInfo {
		return report{}, errors.New("the server's answer cannot be understood")
	}
	return reportOf(info), nil
}

func reportOf(info control.Info) report {
	text := func(s string) string { return netsync.NewText(s).String() }
	return report{
		Name:         text(info.Name),
		Game:         text(info.Game),
		Version:      text(info.Version),
		Protocol:     info.Protocol,
		Map:          text(info.Map),
		Players:      info.Players,
		MaxPlayers:   info.MaxPlayers,
		Bots:         info.Bots,
		TickRate:     info.TickRate,
		SnapshotRate: info.SnapshotRate,
		LagComp:      info.Mode.String(),

		Joinable:      !info.Draining && info.Players < info.MaxPlayers,
		Draining:      info.Draining,
		NeedsPassword: info.NeedsPassword,
	}
}

// entry says in words whether a new player would get in.
func (r report) entry() string {
	switch {
	case r.Draining:
		return "draining: it takes no new players"
	case !r.Joinable:
		return "full"
	case r.NeedsPassword:
		return "open to players with the password"
	}
	return "open"
}

func (h *host) describeEntry(info *control.Info) {
	info.Draining = h.draining()
	info.NeedsPassword = h.settings.Password != ""
}

// serveQuery adds the ways to join to a report, for a matchmaker that knows an address but not yet its fingerprint.
func (h *host) serveQuery(w http.ResponseWriter, _ *http.Request) {
	var answer struct {
		report
		Join string `json:"join"`
		Link string `json:"link,omitempty"`
	}
	err := h.do(func() error {
		answer.report = reportOf(h.state.Gate.QueryAnswer())
		answer.Join = h.join
		answer.Link = h.link
		return nil
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = cli.PrintJSON(w, answer) // the asker has gone
}

func query(ctx context.Context, join string) (report, error) {
	ctx, cancel := context.WithTimeout(ctx, queryWait)
	defer cancel()
	address, fingerprint, _ := strings.Cut(strings.TrimSpace(join), "#")
	conn, err := quic.Dial(ctx, address, quic.DialConfig{Fingerprint: fingerprint})
	if err != nil {
		return report{}, err
	}
	defer func() {
		conn.Close(transport.ReasonLeft, "")
		<-conn.Done()
	}()

	hello := control.Encode(control.KindHello, control.Hello{Protocol: control.Protocol, Query: true})
	if err := conn.SendMessage(hello); err != nil {
		return report{}, err
	}

	for ctx.Err() == nil {
		// The server closes just after it answers. Asking for the error first cannot miss an answer that comes between.
		ended := conn.Err()
		if message, ok := conn.ReceiveMessage(); ok {
			return decodeReport(message)
		}
		if ended != nil {
			return report{}, ended
		}
		time.Sleep(queryPollPeriod)
	}
	return report{}, fmt.Errorf("%s did not answer: %w", address, ctx.Err())
}

func queryCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "query HOST:PORT[#FINGERPRINT]",
		Short:   "Ask a server what it is playing and whether it has room, without joining",
		Example: examples("query localhost:27960", "query --json 'HOST:PORT#FINGERPRINT'"),
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			r, err := query(command.Context(), args[0])
			if err != nil {
				return err
			} else if asJSON {
				return cli.PrintJSON(command.OutOrStdout(), r)
			}
			_, err = fmt.Fprintf(command.OutOrStdout(),
				"%s: %d of %s, %s\n%s %s, %d ticks and %d snapshots a second, lagcomp %s\n%s\n",
				headline(r.Name, r.Map), r.Players, letters.Count(r.MaxPlayers, "player"), letters.Count(r.Bots, "bot"),
				r.Game, r.Version, r.TickRate, r.SnapshotRate, r.LagComp, r.entry())
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return command
}
