// Package workers shares a list of items among the CPU's cores.
package workers

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/stopwatch"
)

// Job does the items from one index up to another. It may change only those items and its worker's own scratch, and
// must give the same result on any worker.
type Job func(worker, from, to int)

// Split says how to cut up a list.
type Split struct {
	// PerWorker is how many items it takes for waking another core to pay. Zero keeps them all on the caller's.
	PerWorker int
	// PerBatch is how many a worker takes at a time, so that one that starts late leaves no other idle.
	PerBatch int
}

// Pool runs one job at a time. The caller's goroutine is worker zero.
type Pool struct {
	// starts holds what each further worker's goroutine runs. A goroutine on a new closure would allocate.
	starts   []func()
	most     int
	sharable time.Duration

	job     Job
	items   int
	split   Split
	taken   atomic.Int64
	working sync.WaitGroup
}

// NewPool returns a pool with a worker for each core.
func NewPool() *Pool {
	p := &Pool{starts: make([]func(), runtime.GOMAXPROCS(0))}
	for worker := range p.starts {
		p.starts[worker] = func() { p.work(worker) }
	}
	return p
}

// Size is more than any worker's number.
func (p *Pool) Size() int { return len(p.starts) }

// MostUsed returns the most workers that one job has had.
func (p *Pool) MostUsed() int { return p.most }

// SharableTime returns the time spent in jobs that were large enough for several cores, whether or not it had them.
func (p *Pool) SharableTime() time.Duration { return p.sharable }

// Share runs a job on so many items, and returns when all are done.
func (p *Pool) Share(items int, split Split, job Job) {
	if split.PerWorker == 0 || items < 2*split.PerWorker {
		p.run(1, items, split, job)
		return
	}
	began := stopwatch.Now()
	p.run(min(items/split.PerWorker, p.Size()), items, split, job)
	p.sharable += stopwatch.Now() - began
}

func (p *Pool) run(count, items int, split Split, job Job) {
	p.most = max(p.most, count)
	p.job = job
	p.items = items
	p.split = split
	p.taken.Store(0)

	p.working.Add(count)
	for _, start := range p.starts[1:count] {
		go start()
	}
	p.work(0)
	p.working.Wait()
}

// work takes the first worker's batches from the front and the others' from the back, so that neighbours in the list
// mostly share a cache.
func (p *Pool) work(worker int) {
	defer p.working.Done()
	const oneFromFront, oneFromBack = 1, 1 << 32
	size := p.split.PerBatch
	batches := (p.items + size - 1) / size
	for {
		var taken int64
		if worker == 0 {
			taken = p.taken.Add(oneFromFront)
		} else {
			taken = p.taken.Add(oneFromBack)
		}
		front, back := int(taken%oneFromBack), int(taken/oneFromBack)
		if front+back > batches {
			return
		}
		batch := front - 1
		if worker != 0 {
			batch = batches - back
		}
		p.job(worker, batch*size, min((batch+1)*size, p.items))
	}
}
