package quic

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"sync"
	"time"
)

// A browser takes a certificate by its hash only if that is valid for 14 days at most. Each is shown in the middle of
// its time, so that a player's clock may be days out.
const (
	browserCertificateLife = 14 * 24 * time.Hour
	maxRotation            = 6 * 24 * time.Hour
)

// rotation makes certificates for browsers as they fall due. A connection needs its own only for the handshake.
type rotation struct {
	period time.Duration

	mutex sync.Mutex
	since time.Time // when the first of the pair took over
	pair  [2]tls.Certificate
}

// at returns the certificate to show, and the one that follows it.
func (r *rotation) at(now time.Time) (pair [2]tls.Certificate, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	now = now.Round(0) // by the wall clock, which also runs while the machine sleeps
	since := now
	switch age := now.Sub(r.since); {
	case age >= 0 && age < r.period:
		return r.pair, nil
	case age >= 0 && age < 2*r.period:
		since = r.since.Add(r.period)
		pair[0] = r.pair[1]
	default:
		pair[0], err = r.certificate(since)
		if err != nil {
			return pair, err
		}
	}

	pair[1], err = r.certificate(since.Add(r.period))
	if err != nil {
		return pair, err
	}
	r.since = since
	r.pair = pair
	return pair, nil
}

func (r *rotation) certificate(shownFrom time.Time) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	from := shownFrom.Add(-(browserCertificateLife - r.period) / 2)
	return signOwn(key, from, from.Add(browserCertificateLife))
}
