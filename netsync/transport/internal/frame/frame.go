// Package frame divides a reliable stream of bytes. A frame is a kind, a 24-bit big-endian length and a body.
package frame

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hindsight/hindsight/netsync/transport"
)

// HeaderBytes is the length of a frame less its body.
const HeaderBytes = 4
const lengthBits = 24

// The kinds.
const (
	Message  = 1
	Close    = 2 // a reason, then text
	Datagram = 3 // where there is no other way to send one; if empty, only a sign of life
)

// ErrBad is a frame of an unknown kind, or of a length that its kind does not allow.
var ErrBad = errors.New("bad frame")

// Append adds a frame to a stream.
func Append(to []byte, kind byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(to, uint32(kind)<<lengthBits|uint32(len(body))), body...)
}

// AppendClose adds the last frame of a stream.
func AppendClose(to []byte, closed *transport.Closed) []byte {
	return Append(to, Close, append([]byte{byte(closed.Reason)}, closed.Text...))
}

// Closed reads the body of the peer's Close.
func Closed(body []byte) *transport.Closed {
	return &transport.Closed{Reason: transport.Reason(body[0]), Text: string(body[1:]), Remote: true}
}

// Header checks the first HeaderBytes of a frame.
func Header(header []byte) (kind byte, bodyBytes int, err error) {
	kind = header[0]
	length := int(binary.BigEndian.Uint32(header) & (1<<lengthBits - 1))
	switch {
	case kind == Message && length <= transport.MaxMessageBytes:
	case kind == Close && length >= 1 && length <= 1+transport.MaxCloseTextBytes:
	case kind == Datagram && length <= transport.MaxDatagramBytes:
	default:
		return 0, 0, fmt.Errorf("%w of kind %d and %d bytes", ErrBad, kind, length)
	}
	return kind, length, nil
}

// Read reads the next frame, into buffer if it fits.
func Read(from io.Reader, buffer []byte) (kind byte, body []byte, err error) {
	header := slices.Grow(buffer[:0], HeaderBytes)[:HeaderBytes]
	if _, err := io.ReadFull(from, header); err != nil {
		return 0, nil, err
	}
	kind, length, err := Header(header)
	if err != nil {
		return 0, nil, err
	}
	body = slices.Grow(header[:0], length)[:length]
	if _, err := io.ReadFull(from, body); err != nil {
		return 0, nil, err
	}
	return kind, body, nil
}
