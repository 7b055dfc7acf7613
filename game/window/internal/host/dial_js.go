package host

import (
	"context"
	"errors"
	"log/slog"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/browser"
)

func dial(ctx context.Context, t Target, _ transport.Link, _ *slog.Logger) (conn, error) {
	if t.Address != browser.Server() {
		return nil, errors.New("a page can join only the server that it came from: open the other server's link")
	}
	c, err := browser.Dial(ctx)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// untrusted is always false, as the browser has already decided whether to trust the page.
func untrusted(error) bool { return false }
