package serve

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// visit connects as a player does who has no fingerprint.
func visit(t *testing.T, address string, config quic.DialConfig) error {
	config.Logger = slog.New(slog.DiscardHandler)
	conn, err := quic.Dial(t.Context(), address, config)
	if err == nil {
		conn.Close(transport.ReasonLeft, "")
		<-conn.Done()
	}
	return err
}

func TestFiveRefusalsEachSayWhy(t *testing.T) {
	t.Parallel()
	s := serve(t, "--password=friend", "--max-players=1")
	right := game.ClientConfig{Password: "friend"}
	mustContain(t, refusal(t, s.join, game.ClientConfig{Password: "foe"}, transport.ReasonPassword), "the password is wrong")

	type Extra struct{ On bool }
	newer := testgame.New()
	game.Replicate[Extra](newer)
	mustContain(t, try(t, newer, s.join, right).ending(t, transport.ReasonVersion), "another version", "Extra")

	first := play(t, s.join, right)
	mustContain(t, refusal(t, s.join, right, transport.ReasonFull), "the server is full")

	s.admin("ban 127.0.0.1 1h no spawn camping")
	mustContain(t, first.ending(t, transport.ReasonBanned), "you are banned", "no spawn camping, until 2")
	mustContain(t, refusal(t, s.join, right, transport.ReasonBanned), "you are banned")

	address := s.listener.Addr().String()
	known := quic.DialConfig{KnownServersFile: filepath.Join(t.TempDir(), "known")}
	if err := visit(t, address, known); err != nil {
		t.Fatal(err)
	}
	s.shutDown()
	serve(t, "--listen", address)
	if err := visit(t, address, known); !errors.Is(err, quic.ErrUntrusted) {
		t.Fatal("a changed key gave", err)
	} else {
		mustContain(t, err.Error(), "key has changed", "delete line")
	}
}

func TestIdentityAndBansOutliveARestart(t *testing.T) {
	t.Parallel()
	before := serve(t)
	before.admin("ban 127.0.0.0/8")
	before.shutDown()
	s := serve(t, "--state-dir", before.dir, "--listen", before.listener.Addr().String())
	if s.join != before.join {
		t.Errorf("the join string was %s and is %s", before.join, s.join)
	}
	refusal(t, s.join, game.ClientConfig{}, transport.ReasonBanned)
	s.admin("unban 127.0.0.0/8")
	play(t, s.join, game.ClientConfig{})
}

func TestGuessesAreLimited(t *testing.T) {
	t.Parallel()
	s := serve(t, "--password=friend")
	mustContain(t, refusal(t, s.join, game.ClientConfig{}, transport.ReasonPassword), "needs one") // which is no guess
	for range 5 {
		refusal(t, s.join, game.ClientConfig{Password: "hunter2"}, transport.ReasonPassword)
	}
	mustContain(t, refusal(t, s.join, game.ClientConfig{Password: "friend"}, transport.ReasonRefused), "too many wrong passwords", "try again in")
	s.admin("set password other-secret")
	shown := s.admin("set") + s.admin("set password")
	s.shutDown()
	for _, secret := range []string{"friend", "hunter2", "other-secret"} {
		if strings.Contains(s.logged.String()+shown, secret) {
			t.Errorf("the password %s was shown", secret)
		}
	}
}

func TestTheGameChecksItsOwnTokens(t *testing.T) {
	t.Parallel()
	s := serveGame(t, testgame.New(), Config{Admit: func(a game.Applicant) *transport.Closed {
		if a.Token != "ticket" {
			return &transport.Closed{Reason: transport.ReasonRefused, Text: "join through the lobby"}
		}
		return nil
	}})
	mustContain(t, refusal(t, s.join, game.ClientConfig{}, transport.ReasonRefused), "the lobby")
	play(t, s.join, game.ClientConfig{Token: "ticket"})
}

func TestCertificateFromAnAuthority(t *testing.T) {
	t.Parallel()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}, IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, _ := x509.MarshalPKCS8PrivateKey(key)
	dir := t.TempDir()
	chain := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	both, known := filepath.Join(dir, "both.pem"), filepath.Join(dir, "known")
	if err := errors.Join(err, os.WriteFile(both, append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), chain...), 0o600)); err != nil {
		t.Fatal(err)
	}
	s := serve(t, "--certificate", both, "--certificate-key", both)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(chain)
	if err := visit(t, s.listener.Addr().String(), quic.DialConfig{RootCAs: roots, KnownServersFile: known}); err != nil {
		t.Fatal(err)
	}
	_, fingerprint, _ := strings.Cut(s.join, "#")
	if remembered, _ := os.ReadFile(known); strings.Contains(string(remembered), fingerprint) {
		t.Error("the key was pinned, so the certificate was not what vouched for it")
	}
}

func TestJoinString(t *testing.T) {
	for advertise, want := range map[string]string{
		"": "192.0.2.1:5#f", "example.org": "example.org:5#f", "example.org:9": "example.org:9#f", ":9": "192.0.2.1:9#f",
		"2001:db8::1": "[2001:db8::1]:5#f", "[2001:db8::1]": "[2001:db8::1]:5#f", "[2001:db8::1]:9": "[2001:db8::1]:9#f",
	} {
		if got := joinString(advertise, &net.UDPAddr{IP: net.IP{192, 0, 2, 1}, Port: 5}, "f"); got != want {
			t.Errorf("advertising %q gives %s, want %s", advertise, got, want)
		}
	}
}
