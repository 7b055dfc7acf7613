package quic

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
)

// ErrUntrusted is wrapped by the error from [Dial] when the server's key is not
// the one expected.
var ErrUntrusted = errors.New("the server's key is not trusted")

type trustError struct{ message string }

func (e *trustError) Error() string { return e.message }
func (e *trustError) Unwrap() error { return ErrUntrusted }

func distrust(format string, args ...any) error {
	return &trustError{fmt.Sprintf(format, args...)}
}

// verifier checks one server during one handshake.
type verifier struct {
	config     DialConfig
	host, name string
	known      knownServer // zero on a first visit
	seen       string      // a fingerprint, or byAuthority
}

func newVerifier(host string, port uint16, config DialConfig) (*verifier, error) {
	v := &verifier{config: config, host: host, name: serverName(host, port)}
	v.config.Logger = cmp.Or(config.Logger, slog.Default())
	var err error
	if config.Fingerprint != "" {
		v.config.Fingerprint, err = parseFingerprint(config.Fingerprint)
		return v, err
	}

	if config.KnownServersFile == "" {
		dir, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("there is nowhere to remember the server's key (%w); give its fingerprint", err)
		}
		v.config.KnownServersFile = filepath.Join(dir, "hindsight", "known_servers")
	}

	file, err := loadKnownServers(v.config.KnownServersFile)
	v.known = file.servers[v.name]
	return v, err
}

func (v *verifier) verify(state tls.ConnectionState) error {
	leaf := state.PeerCertificates[0] // crypto/tls has refused an empty chain
	v.seen = fingerprint(leaf.RawSubjectPublicKeyInfo)
	if want := v.config.Fingerprint; want != "" {
		if v.seen != want {
			return distrust("the server's key has the fingerprint %s, not the %s that you gave; check it with the server's operator",
				v.seen, want)
		}
		return nil
	}

	options := x509.VerifyOptions{DNSName: v.host, Roots: v.config.RootCAs, Intermediates: x509.NewCertPool()}
	for _, certificate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := leaf.Verify(options)
	switch {
	case err == nil:
		v.seen = byAuthority
	case v.known.key == byAuthority:
		// The cause can quote names that the server chose.
		return distrust("the server used to have a certificate from an authority, and this one is not valid (%.200q), "+
			"so someone may be posing as it; if its operator confirms the fingerprint %s, delete line %d of %s and connect again",
			err.Error(), v.seen, v.known.line, v.config.KnownServersFile)
	case v.known.key != "" && v.known.key != v.seen:
		return distrust("the server's key has changed, so someone may be posing as it; "+
			"if its operator confirms the new fingerprint %s, delete line %d of %s and connect again",
			v.seen, v.known.line, v.config.KnownServersFile)
	}
	return nil
}

// remember records what verify saw, if that is news.
func (v *verifier) remember() error {
	if v.config.Fingerprint != "" || v.seen == v.known.key {
		return nil
	}
	path := v.config.KnownServersFile
	err := saveKnownServer(path, v.name, v.seen)
	switch {
	case err != nil && v.seen == byAuthority:
		v.config.Logger.Warn("cannot record that the server has a certificate from an authority", "server", v.name, "error", err)
	case err != nil:
		return fmt.Errorf("cannot remember the server's key (%w); fix that, or give its fingerprint", err)
	case v.seen != byAuthority:
		v.config.Logger.Warn("first visit to this server: trusting its key from now on",
			"server", v.name, "fingerprint", v.seen, "file", path)
	}
	return nil
}
