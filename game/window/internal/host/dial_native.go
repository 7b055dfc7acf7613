//go:build !js

package host

import (
	"context"
	"errors"
	"log/slog"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

func dial(ctx context.Context, t Target, link transport.Link, log *slog.Logger) (conn, error) {
	c, err := quic.Dial(ctx, t.Address, quic.DialConfig{Fingerprint: t.Fingerprint, Link: link, Logger: log})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func untrusted(err error) bool { return errors.Is(err, quic.ErrUntrusted) }
