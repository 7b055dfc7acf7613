package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/netip"
	"time"
)

const (
	// An address may guess wrong freeGuesses times, and then once in each guessInterval.
	freeGuesses   = 5
	guessInterval = 30 * time.Second
	maxGuessers   = 1 << 16
)

// Matches compares passwords in a time that tells nothing of the right one.
func Matches(given, right string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(right))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// Guesses limits wrong guesses by household. Its zero value is ready.
type Guesses struct {
	forgivenAt map[netip.Prefix]time.Time
}

// Wait returns how long an address must wait before its next guess is looked at.
func (g *Guesses) Wait(ip netip.Addr, now time.Time) time.Duration {
	forgivenAt, guessed := g.forgivenAt[Household(ip)]
	if !guessed {
		return 0
	}
	return max(forgivenAt.Sub(now)-(freeGuesses-1)*guessInterval, 0)
}

// Wrong counts a wrong guess. A full table forgets some other address, rather than lock out those it has no room for.
func (g *Guesses) Wrong(ip netip.Addr, now time.Time) {
	if g.forgivenAt == nil {
		g.forgivenAt = map[netip.Prefix]time.Time{}
	}
	from, known := g.forgivenAt[Household(ip)]
	if !known && len(g.forgivenAt) == maxGuessers {
		for other := range g.forgivenAt {
			delete(g.forgivenAt, other)
			break
		}
	}
	if from.Before(now) {
		from = now
	}
	g.forgivenAt[Household(ip)] = from.Add(guessInterval)
}
