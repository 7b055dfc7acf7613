package server

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

const (
	// Waking another core pays only for this many players.
	playersPerWorker = 48
	// Crowd is the fewest players that are worth sharing out, or putting in order.
	Crowd = 2 * playersPerWorker
	// Workers take players in batches, so that one that starts late leaves no other idle.
	playersPerBatch = 8
)

// Worker is one core's working memory.
type Worker struct {
	Encoder *snapshot.Encoder
	Nearby  []uint32
	// Verdicts holds, by slot, whether a parent is sent to the player of the worker's Turn.
	Verdicts []Verdict
	Turn     uint64
	// Stale lists the missiles that a player is to be sent, but whose paths start at a shooter that it is not.
	Stale []components.ID
	run   func() // made once, as a goroutine on a new closure would allocate
}

// Verdict is whether an entity is sent, as decided in one turn.
type Verdict struct {
	Turn uint64
	Fate Fate
}

// Job does one player's part of a system. It may change only that player and the worker, and must give the same
// result on any worker.
type Job func(*Server, *Worker, *Player)

// crew shares a list of players among cores.
type crew struct {
	Workers []*Worker
	fetch   Prefetcher
	job     Job
	players []*Player
	taken   atomic.Int64
	working sync.WaitGroup
}

// Share runs a job for each of some players, on several cores if they are a crowd.
func (s *Server) Share(players []*Player, fetch Prefetcher, job Job) {
	count := 1
	if len(players) >= Crowd {
		count = min(len(players)/playersPerWorker, runtime.GOMAXPROCS(0))
	}
	s.share(players, fetch, job, count)
}

// InTurn runs a job for each of some players, on the caller's goroutine.
func (s *Server) InTurn(players []*Player, fetch Prefetcher, job Job) {
	s.share(players, fetch, job, 1)
}

func (s *Server) share(players []*Player, fetch Prefetcher, job Job, count int) {
	for len(s.Workers) < count {
		w := &Worker{Encoder: snapshot.NewEncoder(s.Store), Nearby: make([]uint32, 0, 1024)}
		w.run = func() { s.work(w) }
		s.Workers = append(s.Workers, w)
	}
	s.fetch = fetch
	s.job = job
	s.players = players
	s.taken.Store(0)
	s.working.Add(count)
	for _, w := range s.Workers[1:count] {
		go w.run()
	}
	s.work(s.Workers[0])
	s.working.Wait()
}

// work takes the first worker's batches from the front and the others' from the back, so that neighbours in the list
// mostly share a cache.
func (s *Server) work(w *Worker) {
	defer s.working.Done()
	const oneFromBack = 1 << 32
	step := int64(oneFromBack)
	batches := (len(s.players) + playersPerBatch - 1) / playersPerBatch
	if w == s.Workers[0] {
		step = 1
	}
	for {
		taken := s.taken.Add(step)
		front, back := int(taken%oneFromBack), int(taken/oneFromBack)
		if front+back > batches {
			return
		}
		batch := front - 1
		if step == oneFromBack {
			batch = batches - back
		}
		players := s.players[batch*playersPerBatch : min((batch+1)*playersPerBatch, len(s.players))]
		s.fetch(s, players)
		for _, p := range players {
			s.job(s, w, p)
		}
	}
}

// Fate is what becomes of an entity for one player.
type Fate uint8

// The fates. What is Walled is withheld by the level alone, so a bullet that passes walls can still meet it.
const (
	Withheld Fate = iota
	Walled
	Sent
)
