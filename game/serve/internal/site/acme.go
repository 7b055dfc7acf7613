package site

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"path/filepath"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

// ACME gets a domain's certificate from an authority and renews it, and keeps it in a folder. The authority checks
// the domain on TCP port 443, by TLS-ALPN-01.
func ACME(domain, directoryURL, dir string) *tls.Config {
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(domain), Cache: newCache(directoryURL, dir),
		Client: &acme.Client{DirectoryURL: directoryURL},
	}
	return &tls.Config{GetCertificate: manager.GetCertificate, NextProtos: []string{"http/1.1", acme.ALPNProto}}
}

// Obtain fetches the certificate before any player needs it, and so finds a mistake at once.
func Obtain(config *tls.Config, domain string) error {
	_, err := config.GetCertificate(&tls.ClientHelloInfo{
		ServerName: domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}, // the kind that browsers get
	})
	return err
}

// accountKeyName is what autocert calls the key of its account.
const accountKeyName = "acme_account+key"

// cache keeps each authority's files in a folder of their own, so that one's certificate is never served for another.
type cache struct {
	autocert.DirCache
	// shared is the folder above, where earlier releases kept the files of every authority.
	shared        autocert.DirCache
	isLetsEncrypt bool
	roots         *x509.CertPool // nil for the system's
}

func newCache(directoryURL, dir string) *cache {
	own := fmt.Sprintf("%.8x", sha256.Sum256([]byte(directoryURL)))
	return &cache{
		DirCache:      autocert.DirCache(filepath.Join(dir, own)),
		shared:        autocert.DirCache(dir),
		isLetsEncrypt: directoryURL == acme.LetsEncryptURL,
	}
}

// Get falls back on the shared folder for the account's key, which suits any authority. A certificate there does not
// say which directory it came from, so it serves only the default one, and only if browsers would trust it.
func (c *cache) Get(ctx context.Context, name string) ([]byte, error) {
	data, err := c.DirCache.Get(ctx, name)
	if !errors.Is(err, autocert.ErrCacheMiss) {
		return data, err
	}
	data, err = c.shared.Get(ctx, name)
	if err != nil || name == accountKeyName {
		return data, err
	}
	if c.isLetsEncrypt && c.trusts(data) {
		return data, nil
	}
	return nil, autocert.ErrCacheMiss
}

func (c *cache) trusts(keyAndChain []byte) bool {
	certificate, err := tls.X509KeyPair(keyAndChain, keyAndChain)
	if err != nil {
		return false
	}
	intermediates := x509.NewCertPool()
	intermediates.AppendCertsFromPEM(keyAndChain)
	_, err = certificate.Leaf.Verify(x509.VerifyOptions{Roots: c.roots, Intermediates: intermediates})
	return err == nil
}
