package randomgame

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/engine"
)

// noticeSpan is how long distance and walls may take to withhold something. Visible takes no time.
const noticeSpan = 600 * time.Millisecond

// spell is a run of ticks in which an entity should be withheld. It must be from dueTick on.
type spell struct {
	dueTick, lastTick int64
	// root is the top of its tree. An entity goes with that, which may not yet be due.
	root game.Entity
}

func (p *player) isSecret(s *game.Server, e game.Entity) bool {
	w := game.Get[whim](s, e)
	return w != nil && w.SecretFrom>>p.seat&1 != 0
}

func (p *player) controls(s *game.Server, e game.Entity) bool {
	controller, _ := s.Controller(e)
	return controller.ID == p.Player().ID
}

// keptSecret reports whether Visible withholds an entity or one that it hangs on.
func (m *trial) keptSecret(s *game.Server, p *player, e game.Entity) bool {
	for _, above := range lineage(s, e) {
		if p.controls(s, above) {
			break
		} else if m.game.Visible != nil && p.isSecret(s, above) {
			return true
		}
	}
	return false
}

// outOfSight reports whether an entity's whole tree is in the vault or at the outpost, for a player in the yard.
func (m *trial) outOfSight(s *game.Server, p *player, e game.Entity) bool {
	chain := lineage(s, e)
	root := chain[len(chain)-1]
	self, _ := s.Self(m.serverPlayer(p))
	viewer := game.Get[components.Transform](s, self)
	if viewer == nil || viewer.Origin.Len() > 2*yardUnits || game.Get[components.Mover](s, root) != nil || game.Get[components.Spawned](s, root) != nil {
		return false
	}
	if state := (*engine.Handle)(s.World).State(); state.World.ExactTransform.Has(root) || state.Props.Ridden(s.ID(root)) { // it is sent wherever it is
		return false
	}
	for other := range game.Each[components.Controlled](s) {
		if p.controls(s, other) && slices.Contains(lineage(s, other), root) {
			return false
		}
	}
	at := game.Get[components.Transform](s, root)
	walled := m.game.LineOfSight && game.Get[components.Shiftable](s, root) != nil && at.Origin.Dist(vault) < yardUnits
	return walled || m.game.ViewDistance > 0 && at.Origin.Y > outpostUnits*3/4
}

func (m *trial) noteWithheld(s *game.Server) {
	for _, p := range m.players {
		for e := range game.Each[thing](s) {
			secret := p.Phase() == game.Playing && m.keptSecret(s, p, e)
			if !secret && (p.Phase() != game.Playing || !m.outOfSight(s, p, e)) {
				continue
			}
			spells := p.withheld[s.ID(e)]
			chain := lineage(s, e)
			root := chain[len(chain)-1]
			if len(spells) == 0 || spells[len(spells)-1].lastTick != s.Tick()-1 || spells[len(spells)-1].root != root {
				spells = append(spells, spell{dueTick: s.Tick() + s.Ticks(noticeSpan), root: root})
				m.Withheld++
			}
			last := &spells[len(spells)-1]
			last.lastTick = s.Tick()
			if secret {
				last.dueTick = s.Tick() // what follows a secret spell may take its time again
				spells = append(spells, spell{s.Tick() + s.Ticks(noticeSpan), s.Tick(), root})
			}
			p.withheld[s.ID(e)] = spells
		}
	}
}

func (m *trial) checkArrival(p *player, d *replica.Arrival) {
	for _, update := range d.Updates {
		if update.Version == nil {
			continue
		}
		if slices.ContainsFunc(p.withheld[components.ID(update.Version.ID)], func(s spell) bool { return d.Tick >= s.dueTick && d.Tick <= s.lastTick }) {
			m.fail("nothing withheld arrives", fmt.Errorf("player %d was sent %s in tick %d", p.Player().ID, m.describe(components.ID(update.Version.ID)), d.Tick))
		}
	}
}
