package serve

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/access"
	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// check reads all that a start would, but opens no port and writes no file.
func check(r rules, settings *config.Config, out, warnings io.Writer) error {
	match := settings.Match
	match.Logger = slog.New(newLogHandler(warnings, settings.LogFormat, slog.LevelWarn))
	if _, err := newMatch(r, settings, nil, match); err != nil {
		return err
	}
	if _, err := access.OpenBans(settings.StateDir); err != nil {
		return err
	}

	// Loading a key that does not exist yet would write one.
	_, err := os.Stat(filepath.Join(settings.StateDir, "identity.pem"))
	hasOwnKey := !errors.Is(err, fs.ErrNotExist)
	if hasOwnKey || settings.Certificate != "" {
		if _, err := loadIdentity(settings); err != nil {
			return err
		}
	}

	if err := checkRecord(settings.Record); err != nil {
		return settings.BlameLine("record", err)
	}
	if settings.Web != "" {
		if _, err := readPage(settings); err != nil {
			return err
		}
	}
	return settings.Write(out)
}

// checkRecord finds what would keep a demo from being made, but for a lack of permission.
func checkRecord(path string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot record to %s: it is a folder", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot record to %s: there is no folder %s", path, filepath.Dir(path))
	}
	return nil
}

func loadIdentity(settings *config.Config) (*quic.Identity, error) {
	if settings.Certificate == "" {
		return quic.LoadIdentity(settings.StateDir)
	}
	return quic.LoadCertificate(settings.Certificate, settings.CertificateKey)
}

// newMatch starts the game, and names the line of a setting that keeps it from starting.
func newMatch(r rules, settings *config.Config, listener transport.Listener, match game.ServerConfig) (*game.Server, error) {
	if match.RejoinWindow == 0 {
		match.RejoinWindow = -1 // none, where zero would be the default
	}

	// The bots are added afterwards, so that their failure is not blamed on the map.
	bots := match.Bots
	match.Bots = 0
	server, err := r.newServer(listener, match)
	if err != nil {
		// If the defaults fail in the same way, the fault is the game's and not the map's.
		_, withDefaults := r.newServer(nil, game.ServerConfig{})
		if withDefaults != nil && withDefaults.Error() == err.Error() {
			return nil, err
		}
		return nil, settings.BlameLine("map", err)
	}

	if err := addBots(server, bots); err != nil {
		return nil, settings.Blame("bots", err)
	}
	return server, nil
}
