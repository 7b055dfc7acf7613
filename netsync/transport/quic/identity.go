package quic

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"time"

	quicgo "github.com/quic-go/quic-go"
)

// Identity is the key by which clients know a server.
type Identity struct {
	certificate tls.Certificate
	privateDER  []byte
	fingerprint string
}

// NewIdentity makes an identity that lasts until the program exits.
func NewIdentity() (*Identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	return selfSigned(key)
}

// LoadCertificate reads a certificate chain from an authority and its key, both
// as PEM files.
func LoadCertificate(certFile, keyFile string) (*Identity, error) {
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot load the certificate %s with the key %s: %w", certFile, keyFile, err)
	}
	return identityOf(certificate)
}

// Fingerprint is the SHA-256 of the public key (its DER SubjectPublicKeyInfo),
// as 64 hexadecimal digits. It is no secret: give it to players.
func (id *Identity) Fingerprint() string { return id.fingerprint }

// selfSigned wraps a key in a certificate that never expires. Only the key is
// ever checked.
func selfSigned(key *ecdsa.PrivateKey) (*Identity, error) {
	certificate, err := signOwn(key, time.Unix(0, 0), time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC))
	if err != nil {
		return nil, err
	}
	return identityOf(certificate)
}

func signOwn(key *ecdsa.PrivateKey, from, until time.Time) (tls.Certificate, error) {
	template := &x509.Certificate{
		NotBefore:   from,
		NotAfter:    until,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	template.Subject.CommonName = "hindsight"
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}

func identityOf(certificate tls.Certificate) (*Identity, error) {
	leaf, err := x509.ParseCertificate(certificate.Certificate[0])
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		return nil, err
	}
	return &Identity{certificate, private, fingerprint(leaf.RawSubjectPublicKeyInfo)}, nil
}

// resetKey lets a restarted server tell its old clients at once. Servers that
// share a certificate get different keys, or one could reset another's clients.
func (id *Identity) resetKey(address string) *quicgo.StatelessResetKey {
	host, _ := os.Hostname()
	mac := hmac.New(sha256.New, id.privateDER)
	mac.Write([]byte("stateless reset " + host + " " + address))
	return (*quicgo.StatelessResetKey)(mac.Sum(nil))
}

func fingerprint(publicKeyDER []byte) string {
	sum := sha256.Sum256(publicKeyDER)
	return hex.EncodeToString(sum[:])
}

// parseFingerprint accepts either case, and colons between the digits.
func parseFingerprint(text string) (string, error) {
	sum, err := hex.DecodeString(strings.ReplaceAll(strings.TrimFunc(text, isBlank), ":", ""))
	if err != nil || len(sum) != sha256.Size {
		return "", fmt.Errorf("the fingerprint %.100q is not 64 hexadecimal digits", text)
	}
	return hex.EncodeToString(sum), nil
}
