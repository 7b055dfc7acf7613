package serve

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/access"
	"github.com/hindsight/hindsight/netsync/transport"
)

func (h *host) admit(applicant game.Applicant) *transport.Closed {
	refusal := h.refusalFor(applicant)
	if refusal != nil {
		h.log.Info("player refused", "name", applicant.Name, "address", applicant.Address, "reason", refusal.Reason.String())
	}
	return refusal
}

// refusalFor checks the ban list, then the rate of wrong guesses, and last the credentials. It returns nil to admit.
func (h *host) refusalFor(applicant game.Applicant) *transport.Closed {
	ip := access.Addr(applicant.Address)
	now := time.Now()
	if ban, banned := h.bans.Find(ip, now); banned {
		return &transport.Closed{Reason: transport.ReasonBanned, Text: ban.Terms()}
	}
	if wait := h.guesses.Wait(ip, now); wait > 0 {
		roundedUp := wait.Truncate(time.Second) + time.Second
		text := fmt.Sprintf("too many wrong passwords came from your address, so try again in %v", roundedUp)
		return &transport.Closed{Reason: transport.ReasonRefused, Text: text}
	}

	refusal := h.checkCredentials(applicant)
	onlyAsked := h.settings.Password != "" && applicant.Password == "" // as a page does, to learn whether there is one
	if refusal != nil && refusal.Reason == transport.ReasonPassword && !onlyAsked {
		h.guesses.Wrong(ip, now)
	}
	return refusal
}

func (h *host) checkCredentials(applicant game.Applicant) *transport.Closed {
	if password := h.settings.Password; password != "" && !access.Matches(applicant.Password, password) {
		if applicant.Password == "" {
			return &transport.Closed{Reason: transport.ReasonPassword, Text: "this server needs one, and none was given"}
		}
		return &transport.Closed{Reason: transport.ReasonPassword}
	}
	if h.rules.Admit != nil {
		return h.rules.Admit(applicant)
	}
	return nil
}
