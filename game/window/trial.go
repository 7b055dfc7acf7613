package window

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/internal/plumbing/letters"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/render"
)

const trialRoundTrip = 200 * time.Millisecond

// lagTrial is a solo match on a slow link, with compensation switched off and on. None of it is saved.
type lagTrial struct {
	running, uncompensated bool
	linkBefore             transport.Link
	// since is the client's statistics at the last switch.
	since game.Stats
	// off and on are the hits up to the last switch.
	off, on trialHits
}

// trialHits leaves out hits on a target that had died meanwhile, which no compensation could make count.
type trialHits struct{ seen, counted int64 }

func (h trialHits) String() string {
	if h.seen == 0 {
		return "no hits yet"
	}
	return fmt.Sprintf("%s on your screen, %d counted", letters.Count(h.seen, "hit"), h.counted)
}

// hits returns the totals so far, without compensation and with it.
func (t *lagTrial) hits(now game.Stats) (off, on trialHits) {
	off, on = t.off, t.on
	current := &on
	if t.uncompensated {
		current = &off
	}
	late := now.HitsLate - t.since.HitsLate
	current.seen += now.HitsSeen - t.since.HitsSeen - late
	current.counted += now.HitsConfirmed - t.since.HitsConfirmed
	return off, on
}

func (t *lagTrial) switchCompensation(now game.Stats) {
	t.off, t.on = t.hits(now)
	t.since = now
	t.uncompensated = !t.uncompensated
}

// switchTrial starts the trial with compensation off. Each later call switches compensation.
func (a *app[I]) switchTrial() error {
	if !a.host.Solo() || !a.inPlay() {
		return errors.New("the lag trial needs a match on this computer")
	}

	if !a.trial.running {
		before := a.host.Link()
		slow := transport.Symmetric(transport.Conditions{Delay: trialRoundTrip / 2}, before.Seed)
		if err := a.host.SetLink(slow); err != nil {
			return err
		}
		a.trial = lagTrial{running: true, linkBefore: before, since: a.scene.Stats()}
	}

	a.trial.switchCompensation(a.scene.Stats())
	a.applySettings()
	return nil
}

func (a *app[I]) endTrial() {
	if a.trial.running {
		a.complain(a.host.SetLink(a.trial.linkBefore))
		a.trial = lagTrial{}
		a.applySettings()
	}
}

func (a *app[I]) drawTrial(c ui.Canvas) {
	state := "on"
	color := ui.Good
	if a.trial.uncompensated {
		state = "off"
		color = ui.Bad
	}

	stats := a.scene.Stats()
	off, on := a.trial.hits(stats)
	title := fmt.Sprintf("%d ms of lag, compensation %s", stats.Ping.Round(10*time.Millisecond).Milliseconds(), state)
	hint := strings.ToUpper(a.scene.KeyName("lag-trial")) + " switches it. End the trial in the menu."

	x := c.Width / 2
	c.Panel(x-240, 64, 480, 96)
	c.Text(title, x, 70, render.TextStyle{Font: render.FontBold, Size: 20, Color: color, Align: render.AlignCenter})
	drawTrialHits(c, 97, "Compensation off:", off, a.trial.uncompensated)
	drawTrialHits(c, 117, "Compensation on:", on, !a.trial.uncompensated)
	c.Text(hint, x, 139, render.TextStyle{Size: 13, Color: ui.Dim, Align: render.AlignCenter})
}

func drawTrialHits(c ui.Canvas, y float64, label string, hits trialHits, current bool) {
	style := render.TextStyle{Size: 15, Color: ui.Dim}
	if current {
		style.Color = ui.Ink
	}
	c.Text(label, c.Width/2-200, y, style)
	c.Text(hits.String(), c.Width/2-55, y, style)
}
