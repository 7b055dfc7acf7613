package quic

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hindsight/hindsight/netsync/transport"
)

// On the stream, a frame is a kind, a 24-bit big-endian length and a body.
const (
	frameHeaderBytes = 4

	frameMessage = 1
	frameClose   = 2 // a reason, then text
)

var errBadFrame = errors.New("bad frame")

func appendFrame(to []byte, kind byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(to, uint32(kind)<<24|uint32(len(body))), body...)
}

// readFrame reads the next frame, into buffer if it fits.
func readFrame(from io.Reader, buffer []byte) (kind byte, body []byte, err error) {
	header := slices.Grow(buffer[:0], frameHeaderBytes)[:frameHeaderBytes]
	if _, err := io.ReadFull(from, header); err != nil {
		return 0, nil, err
	}
	kind, length := header[0], int(binary.BigEndian.Uint32(header)&(1<<24-1))
	switch {
	case kind == frameMessage && length <= transport.MaxMessageBytes:
	case kind == frameClose && length >= 1 && length <= 1+transport.MaxCloseTextBytes:
	default:
		return 0, nil, fmt.Errorf("%w of kind %d and %d bytes", errBadFrame, kind, length)
	}
	body = slices.Grow(header[:0], length)[:length]
	if _, err := io.ReadFull(from, body); err != nil {
		return 0, nil, err
	}
	return kind, body, nil
}
