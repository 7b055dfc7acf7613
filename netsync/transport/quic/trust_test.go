package quic

import (
	"bytes"
	"crypto/ecdsa"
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

	"github.com/google/go-cmp/cmp"
)

// visits runs servers one after another on one port, for one client to visit.
type visits struct {
	t       *testing.T
	address string
	config  DialConfig
	log     bytes.Buffer
}

func newVisits(t *testing.T) *visits {
	v := &visits{t: t, address: "127.0.0.1:0"}
	v.config = DialConfig{KnownServersFile: filepath.Join(t.TempDir(), "new", "known"), RootCAs: x509.NewCertPool(), Logger: slog.New(slog.NewTextHandler(&v.log, nil))}
	return v
}

func (v *visits) visit(identity *Identity) error {
	listener := must(Listen(v.address, ListenConfig{Identity: identity}))
	defer listener.Close()
	v.address = listener.Addr().String()
	client, err := Dial(v.t.Context(), v.address, v.config)
	if err == nil {
		leave(client)
	}
	return err
}

func (v *visits) wantRefusal(identity *Identity, parts ...string) {
	v.t.Helper()
	err := v.visit(identity)
	wantError(v.t, err, parts...)
	if !errors.Is(err, ErrUntrusted) {
		v.t.Errorf("%v is not ErrUntrusted", err)
	}
}

// certified returns an identity for ip, from an authority that the client trusts.
func (v *visits) certified(ip string) *Identity {
	authority := must(NewIdentity()).certificate.PrivateKey.(*ecdsa.PrivateKey)
	server := must(NewIdentity())
	root := &x509.Certificate{IsCA: true, BasicConstraintsValid: true, NotAfter: time.Now().Add(time.Hour)}
	root.Subject.CommonName = "test authority"
	root = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, root, root, authority.Public(), authority))))
	v.config.RootCAs.AddCert(root)
	leaf := &x509.Certificate{IPAddresses: []net.IP{net.ParseIP(ip)}, NotAfter: root.NotAfter}
	der := must(x509.CreateCertificate(rand.Reader, leaf, root, server.certificate.PrivateKey.(*ecdsa.PrivateKey).Public(), authority))
	certFile, keyFile := filepath.Join(v.t.TempDir(), "cert"), filepath.Join(v.t.TempDir(), "key")
	must(0, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))
	must(0, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: server.privateDER}), 0o600))
	return must(LoadCertificate(certFile, keyFile))
}

func TestAKeyIsPinnedOnFirstUse(t *testing.T) {
	v := newVisits(t)
	first := must(NewIdentity())
	second := must(NewIdentity())
	must(0, v.visit(first))
	must(0, v.visit(first))
	if strings.Count(v.log.String(), first.Fingerprint()) != 1 {
		t.Errorf("the log is %q", &v.log)
	}
	v.wantRefusal(second, "has changed", second.Fingerprint(), "delete line 4 of "+v.config.KnownServersFile)
	v.wantRefusal(v.certified("192.0.2.1"), "has changed")
	must(0, v.visit(first))
}

func TestAFingerprintOverridesAllElse(t *testing.T) {
	v := newVisits(t)
	identity := must(NewIdentity())
	v.config.Fingerprint = strings.ToUpper(identity.Fingerprint())
	must(0, v.visit(identity))
	v.wantRefusal(v.certified("127.0.0.1"), "that you gave")
	if _, err := os.Stat(v.config.KnownServersFile); err == nil {
		t.Error("a file was written")
	}
	v.config.Fingerprint = "abc"
	wantError(t, v.visit(identity), "64 hexadecimal digits")
}

func TestACertifiedServerCannotBeDowngraded(t *testing.T) {
	v := newVisits(t)
	own := must(NewIdentity())
	must(0, v.visit(own))
	must(0, v.visit(v.certified("127.0.0.1")))
	must(0, v.visit(v.certified("127.0.0.1")))
	v.wantRefusal(own, "used to have a certificate", "delete line 5")
}

func TestACopiedCertificateIsNotPinned(t *testing.T) {
	v := newVisits(t)
	impostor := must(NewIdentity())
	impostor.certificate.Certificate = must(NewIdentity()).certificate.Certificate
	if err := v.visit(impostor); err == nil {
		t.Error("a server without the key was accepted")
	}
	if _, err := os.Stat(v.config.KnownServersFile); err == nil {
		t.Error("a file was written")
	}
}

func TestADamagedKnownServersFileStopsTheDial(t *testing.T) {
	v := newVisits(t)
	identity := must(NewIdentity())
	must(0, v.visit(identity))
	for text, want := range map[string]string{
		"version 2\n": "update the program", "\na:1 abc\n": "line 2", "a:1\n": "line 1", "a:0 ca": "port", `"a:1 ca`: "not a host name",
		"a:1 ca\nA:1 " + identity.Fingerprint(): "another key",
	} {
		must(0, os.WriteFile(v.config.KnownServersFile, []byte(text), 0o600))
		wantError(t, v.visit(identity), want, v.config.KnownServersFile)
		if got := string(must(os.ReadFile(v.config.KnownServersFile))); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestKnownServersVersion1(t *testing.T) {
	golden := string(must(os.ReadFile("testdata/known_servers_v1")))
	want := map[string]knownServer{
		"play.example.org:27960": {byAuthority, 4},
		"192.0.2.7:27960":        {strings.Repeat("0123456789abcdef", 4), 5},
		"[2001:db8::1]:4000":     {strings.Repeat("fedcba9876543210", 4), 6},
	}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(golden, ""), "\x00") + "\x00"
	for _, text := range []string{golden, "\uFEFF" + strings.ReplaceAll(golden, "\n", "\r\n"), strings.ToUpper(golden), utf16} {
		path := filepath.Join(t.TempDir(), "known")
		must(0, os.WriteFile(path, []byte(text), 0o600))
		must(0, saveKnownServer(path, "new.example.org:1", byAuthority))
		file := must(loadKnownServers(path))
		want["new.example.org:1"] = knownServer{byAuthority, 7}
		if diff := cmp.Diff(want, file.servers, cmp.AllowUnexported(knownServer{})); diff != "" || !strings.HasSuffix(strings.ToLower(file.lines[4]), "# the office") {
			t.Errorf("%s\n%q", diff, file.lines)
		}
	}
}

func FuzzKnownServers(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/known_servers_v1")))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, _ := parseKnownServers(data)
		for name, server := range file.servers {
			if server.key != byAuthority && len(server.key) != 64 || server.line < 1 || server.line > len(file.lines) {
				t.Errorf("%q is %+v", name, server)
			}
		}
	})
}
