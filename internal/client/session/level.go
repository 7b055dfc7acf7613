package session

import (
	"fmt"

	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics/maps"
)

// loading is how far a client has got with the level that it was last offered.
type loading struct {
	offer control.Level
	// download holds the bytes that have arrived. It is nil unless the map is being fetched.
	download []byte
	// loaded is set once the client has the level, and entered once it has told the server so.
	loaded, entered bool
}

// Offer returns the level that the server last offered.
func (s *Session) Offer() control.Level { return s.loading.offer }

// Downloaded returns how many bytes of the offered level have arrived, and whether it is being downloaded.
func (s *Session) Downloaded() (bytes int, downloading bool) {
	return len(s.loading.download), s.loading.download != nil
}

// Loaded reports whether the client has the offered level.
func (s *Session) Loaded() bool { return s.loading.loaded }

// SnapshotArrived starts play, if the snapshot of a tick is of the level that the client has entered.
func (s *Session) SnapshotArrived(tick int64) {
	if s.loading.entered && tick > s.loading.offer.Tick {
		s.phase = Playing
	}
}

func (s *Session) enterLevel() {
	l := &s.loading
	if l.loaded && !l.entered && (s.Host.CanDraw == nil || s.Host.CanDraw(s.world.Level.Map)) {
		l.entered = true
		s.tell(control.Encode(control.KindReady, control.Epoch{Epoch: l.offer.Epoch}))
	}
}

func (s *Session) takeOffer(message []byte) error {
	offer, err := control.Decode[control.Level](message)
	if err != nil {
		return err
	}
	mostPackedBytes := offer.Bytes + offer.Bytes/100 + 1024 // deflate adds little to what it cannot shrink
	sizeIsValid := offer.Bytes >= 0 && offer.Bytes <= control.MaxMapBytes && offer.PackedBytes <= mostPackedBytes
	if !sizeIsValid || offer.Tick <= 0 || offer.Tick > control.MaxTick {
		return fmt.Errorf("the server offers a map of %d bytes at tick %d: the limit is %d MiB", offer.Bytes, offer.Tick, control.MaxMapBytes>>20)
	}
	offer.Name = netsync.NewText(offer.Name).String()
	s.loading = loading{offer: offer}
	s.phase = Loading
	s.Offers.Raise(offer)
	return s.findLevel(offer)
}

// findLevel looks for an offered level wherever the client may have it, and otherwise asks the server for it.
func (s *Session) findLevel(offer control.Level) error {
	def := s.world.Def
	if offer.Bytes == 0 {
		s.setLevel(def.BareLevel())
		return nil
	}
	if loaded := def.LoadedLevel(offer.SHA256); loaded != nil {
		s.setLevel(loaded)
		return nil
	}
	for _, find := range []func(string) (maps.Source, bool){def.OwnMap, s.Host.FindMap} {
		if find == nil {
			continue
		}
		if source, found := find(offer.Name); found && level.Digest(source.Data) == offer.SHA256 {
			return s.load(source)
		}
	}

	l := &s.loading
	l.download = s.Host.Downloads.Held(offer)
	if len(l.download) == offer.PackedBytes {
		if source, err := s.unpack(); err == nil {
			return s.load(source)
		}
		l.download = []byte{}
	}
	s.world.Log.Info("downloading the map", "map", offer.Name, "bytes", offer.PackedBytes, "held", len(l.download))
	s.tell(control.Encode(control.KindWantMap, control.Epoch{Epoch: offer.Epoch, Offset: len(l.download)}))
	return nil
}

func (s *Session) takeChunk(chunk []byte) error {
	l := &s.loading
	if l.download == nil || len(l.download)+len(chunk) > l.offer.PackedBytes {
		return errUnexpected
	}
	l.download = append(l.download, chunk...)
	if err := s.Host.Downloads.Keep(l.offer, l.download, len(chunk)); err != nil {
		s.world.Log.Warn("the map will not be kept for next time", "error", err)
	}
	if len(l.download) < l.offer.PackedBytes {
		return nil
	}
	source, err := s.unpack()
	if err != nil {
		return err
	}
	return s.load(source)
}

// unpack ends a download that has all its bytes.
func (s *Session) unpack() (maps.Source, error) {
	l := &s.loading
	data, err := level.Unpack(l.download, l.offer.Bytes)
	l.download = nil
	if err != nil || level.Digest(data) != l.offer.SHA256 {
		s.Host.Downloads.Discard(l.offer)
		return maps.Source{}, fmt.Errorf("the map %s arrived damaged: join again to fetch it afresh", l.offer.Name)
	}
	return maps.Source{Name: l.offer.Name, Data: data}, nil
}

func (s *Session) load(source maps.Source) error {
	loaded, err := s.world.Def.LoadLevel(source)
	if err != nil {
		return fmt.Errorf("the server's map cannot be read: %w", err)
	}
	s.setLevel(loaded)
	return nil
}

func (s *Session) setLevel(next *level.Level) {
	s.world.Level = next
	s.loading.loaded = true
}
