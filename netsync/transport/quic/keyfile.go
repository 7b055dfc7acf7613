package quic

import (
	"crypto/ecdsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

const (
	keyFileName     = "identity.pem"
	keyBlockType    = "HINDSIGHT SERVER KEY"
	keyFileVersion  = "1"
	maxKeyFileBytes = 64 << 10
)

// LoadIdentity reads identity.pem in dir. On the first start it makes that file,
// readable by its owner alone. It never replaces one, however damaged.
func LoadIdentity(dir string) (*Identity, error) {
	path := filepath.Join(dir, keyFileName)
	data, err := files.Read(path, maxKeyFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if err := createKeyFile(path); err != nil {
			return nil, fmt.Errorf("cannot save a new server key: %w", err)
		}
		data, err = files.Read(path, maxKeyFileBytes)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the server key: %w", err)
	}

	identity, err := decodeIdentity(data)
	if err != nil {
		return nil, fmt.Errorf("cannot use the server key %s: %w; restore it from a backup, "+
			"or delete it to get a new key, which returning players will have to accept", path, err)
	}
	return identity, nil
}

func encodeIdentity(id *Identity) []byte {
	return pem.EncodeToMemory(&pem.Block{
		Type:    keyBlockType,
		Headers: map[string]string{"Version": keyFileVersion, "Fingerprint": id.fingerprint},
		Bytes:   id.privateDER,
	})
}

func decodeIdentity(data []byte) (*Identity, error) {
	block, _ := pem.Decode([]byte(files.Text(data)))
	if block == nil || block.Type != keyBlockType {
		return nil, errors.New("it holds no whole " + keyBlockType)
	}
	if version := block.Headers["Version"]; version != keyFileVersion {
		return nil, fmt.Errorf("it is of version %.20q, and this program reads version %s", version, keyFileVersion)
	}

	parsed, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	key, ok := parsed.(*ecdsa.PrivateKey)
	if err != nil || !ok {
		return nil, errors.New("the key is damaged")
	}
	identity, err := selfSigned(key)
	if err != nil {
		return nil, err
	}
	// A changed bit would otherwise give a valid key that no client knows.
	if identity.fingerprint != block.Headers["Fingerprint"] {
		return nil, errors.New("the key does not match its fingerprint")
	}
	return identity, nil
}

// createKeyFile makes the file appear whole or not at all. Of servers that start
// together, the first wins and the others read its key.
func createKeyFile(path string) error {
	identity, err := NewIdentity()
	if err != nil {
		return err
	}

	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, keyFileName+".*") // mode 0600
	if err != nil {
		return err
	}

	defer os.Remove(draft.Name())
	_, err = draft.Write(encodeIdentity(identity))
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}

	if os.Link(draft.Name(), path) != nil {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) { // a file system without links
			return os.Rename(draft.Name(), path)
		}
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // not every system can
		_ = folder.Close()
	}
	return nil
}
