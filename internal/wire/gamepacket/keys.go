package gamepacket

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"strconv"
)

const (
	// SecretBytes is how much to export from TLS: half for each direction.
	SecretBytes = 64

	// Each key seals 2^22 packets, half of what RFC 9001, 6.6 allows AES-GCM.
	epochBits            = 22
	keyBytes, nonceBytes = 16, 12
)

// key is AES-128-GCM for one epoch of one direction.
type key struct {
	epoch uint64
	aead  cipher.AEAD
	iv    [nonceBytes]byte
}

// keys are those of one direction. The next key is derived ahead, so that refusing a forged packet costs the same
// whichever epoch it names (RFC 9001, 6.3).
type keys struct {
	secret                  []byte
	previous, current, next key
	scratch                 [nonceBytes]byte
}

func newKeys(secret []byte) keys {
	first := derive(secret, 0)
	return keys{secret: secret, previous: first, current: first, next: derive(secret, 1)}
}

func derive(secret []byte, epoch uint64) key {
	material := sized(hkdf.Expand(sha256.New, secret, "epoch "+strconv.FormatUint(epoch, 10), keyBytes+nonceBytes))
	block := sized(aes.NewCipher(material[:keyBytes]))
	return key{epoch, sized(cipher.NewGCM(block)), [nonceBytes]byte(material[keyBytes:])}
}

// sized is for calls that fail only on a wrong size.
func sized[T any](value T, err error) T {
	if err != nil {
		panic("gamepacket: " + err.Error())
	}
	return value
}

// of returns the key for a counter, or false if its epoch is not within one of the current one. An honest peer is never
// that far ahead: while its packets are lost it sends only probes, and 2^22 of those take over two weeks.
func (k *keys) of(counter uint64) (key, bool) {
	switch counter >> epochBits {
	case k.current.epoch:
		return k.current, true
	case k.previous.epoch:
		return k.previous, true
	case k.next.epoch:
		return k.next, true
	}
	return key{}, false
}

// keep moves on to a newer key, once that has sealed or opened a packet.
func (k *keys) keep(used key) {
	if used.epoch > k.current.epoch {
		k.previous = k.current
		k.current = used
		k.next = derive(k.secret, used.epoch+1)
	}
}

// nonce is made as in TLS 1.3 (RFC 8446, 5.3).
func (k *keys) nonce(used key, counter uint64) []byte {
	k.scratch = used.iv
	binary.BigEndian.PutUint64(k.scratch[4:], binary.BigEndian.Uint64(used.iv[4:])^counter)
	return k.scratch[:]
}

// seal encrypts what follows the header, in place.
func (k *keys) seal(packet []byte, headerBytes int, counter uint64) []byte {
	used, _ := k.of(counter) // a sender's counter rises by one
	k.keep(used)
	body := used.aead.Seal(packet[headerBytes:headerBytes], k.nonce(used, counter), packet[headerBytes:], packet[:headerBytes])
	return append(packet[:headerBytes], body...)
}

// open decrypts in place.
func (k *keys) open(packet []byte, headerBytes int, counter uint64) (body []byte, ok bool) {
	used, known := k.of(counter)
	if !known {
		return nil, false
	}
	body, err := used.aead.Open(packet[headerBytes:headerBytes], k.nonce(used, counter), packet[headerBytes:], packet[:headerBytes])
	if err != nil {
		return nil, false
	}
	k.keep(used)
	return body, true
}
