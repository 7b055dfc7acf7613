package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/netip"
	"time"

	"golang.org/x/time/rate"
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
	limiters map[netip.Prefix]*rate.Limiter
}

// Wait returns how long an address must wait before its next guess is looked at.
func (g *Guesses) Wait(ip netip.Addr, now time.Time) time.Duration {
	limiter, guessed := g.limiters[Household(ip)]
	if !guessed {
		return 0
	}
	missingTokens := 1 - limiter.TokensAt(now)
	wait := time.Duration(missingTokens * float64(guessInterval))
	return max(wait.Round(time.Millisecond), 0)
}

// Wrong counts a wrong guess. A full table forgets some other address, rather than lock out those it has no room for.
func (g *Guesses) Wrong(ip netip.Addr, now time.Time) {
	if g.limiters == nil {
		g.limiters = map[netip.Prefix]*rate.Limiter{}
	}
	limiter, known := g.limiters[Household(ip)]
	if !known {
		for other := range g.limiters {
			if len(g.limiters) < maxGuessers {
				break
			}
			delete(g.limiters, other)
		}
		limiter = rate.NewLimiter(rate.Every(guessInterval), freeGuesses)
		g.limiters[Household(ip)] = limiter
	}
	limiter.ReserveN(now, 1)
}
