package demo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
)

// maxQueuedChunks is minutes of play: a disk further behind than that stops the recording.
const maxQueuedChunks = 512

// sink writes to a file on a goroutine of its own, so that a slow disk never stalls a tick.
type sink struct {
	path  string
	queue chan []byte
	done  chan struct{}
	err   atomic.Pointer[error]
	bytes int
}

// openSink moves a file that is in the way to PATH.1, or the next free number, rather than overwrite it.
func openSink(path string) (*sink, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		for n := 1; ; n++ {
			aside := fmt.Sprintf("%s.%d", path, n)
			if _, err := os.Lstat(aside); errors.Is(err, fs.ErrNotExist) {
				if err := os.Rename(path, aside); err != nil {
					return nil, err
				}
				break
			} else if err != nil {
				return nil, err
			}
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	s := &sink{path: path, queue: make(chan []byte, maxQueuedChunks), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		var err error
		for data := range s.queue {
			if err == nil {
				_, err = file.Write(data)
				s.fail(err)
			}
		}
		s.fail(cmp.Or(err, file.Close()))
	}()
	return s, nil
}

func (s *sink) fail(err error) {
	if err != nil {
		err = fmt.Errorf("recording to %s has stopped: %w", s.path, err)
		s.err.CompareAndSwap(nil, &err)
	}
}

func (s *sink) failure() error {
	if err := s.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *sink) write(data []byte) {
	s.bytes += len(data)
	if s.bytes > MaxFileBytes {
		s.fail(fmt.Errorf("a demo holds at most %d MiB", MaxFileBytes>>20))
	}
	if s.failure() != nil {
		return
	}
	select {
	case s.queue <- data:
	default:
		s.fail(errors.New("the disk cannot keep up"))
	}
}

func (s *sink) close() error {
	close(s.queue)
	<-s.done
	return s.failure()
}
