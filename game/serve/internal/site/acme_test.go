package site

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"testing"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

const (
	domain     = "game.test"
	stagingURL = "https://staging.test/directory"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// selfSigned returns a key and its certificate, as autocert stores them.
func selfSigned(t *testing.T) []byte {
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{DNSNames: []string{domain}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	stored := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
	return append(stored, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})...)
}

func holds(t *testing.T, c *cache, name string) bool {
	_, err := c.Get(t.Context(), name)
	return err == nil
}

func TestACertificateIsKeptForItsOwnAuthority(t *testing.T) {
	dir := t.TempDir()
	check(t, newCache(stagingURL, dir).Put(t.Context(), domain, selfSigned(t)))
	if !holds(t, newCache(stagingURL, dir), domain) {
		t.Error("a restart loses the certificate")
	}
	if holds(t, newCache(acme.LetsEncryptURL, dir), domain) {
		t.Error("another authority is given the certificate")
	}
}

func TestAnEarlierReleasesCertificateIsUsedOnlyIfTrusted(t *testing.T) {
	dir := t.TempDir()
	stored := selfSigned(t)
	check(t, autocert.DirCache(dir).Put(t.Context(), domain, stored))
	check(t, autocert.DirCache(dir).Put(t.Context(), accountKeyName, []byte("key")))

	for _, url := range []string{acme.LetsEncryptURL, stagingURL} {
		c := newCache(url, dir)
		c.roots = x509.NewCertPool()
		if holds(t, c, domain) || !holds(t, c, accountKeyName) {
			t.Errorf("%s takes an untrusted certificate, or loses the account", url)
		}
		c.roots.AppendCertsFromPEM(stored)
		if got := holds(t, c, domain); got != (url == acme.LetsEncryptURL) {
			t.Errorf("%s takes a trusted certificate: %v", url, got)
		}
	}
}
