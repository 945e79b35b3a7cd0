package store

import (
	"math/bits"
	"sync"
)

const (
	chunkSize = 16 << 10
	// slabSize is how much memory a pool asks for at a time.
	slabSize      = 1 << 20
	maxPartitions = 256
)

// Pool hands out the memory of the stores that share a budget. Chunks that one store has
// been read out of are written again by the next, so two groupings need the memory of one.
type Pool struct {
	fail       func(error)
	partitions int

	mu       sync.Mutex
	free     [][]byte
	releases []func()
	// room is what is left of the budget; open chunks may take it below zero.
	room int64
	// busy is set once a chunk has filled; a small input touches little of each.
	busy bool
}

// NewPool returns a pool that holds about budget bytes of records in memory, for a number of
// readers. fail is called, from any goroutine, each time that records are lost because they could not be spilled.
func NewPool(budget int64, readers int, fail func(error)) *Pool {
	// Fewer partitions are quicker to write and to count by time. But each reader loads a whole
	// one beyond the budget, which a small budget has no room for.
	const perReader, ampleBudget = 32, 512 << 20
	p := &Pool{room: budget, fail: fail, partitions: maxPartitions}
	if budget >= ampleBudget {
		p.partitions = min(perReader<<bits.Len(uint(readers-1)), maxPartitions)
	}
	return p
}

// Partitions returns the number of parts that the pool's stores are read in.
func (p *Pool) Partitions() int { return p.partitions }

// Close gives the memory back, in the background since that takes as long as writing a
// report. Nothing that was read from the pool's stores may be used after it.
func (p *Pool) Close() {
	go func(releases []func()) {
		for _, release := range releases {
			release()
		}
	}(p.releases)
	p.free, p.releases = nil, nil
}

// WriterSize is the memory that one writer needs however small the budget.
const WriterSize = maxPartitions * chunkSize

func (p *Pool) take() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.next()
}

func (p *Pool) takeWithinBudget() ([]byte, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy = true; p.room < chunkSize {
		return nil, false
	}
	return p.next(), true
}

func (p *Pool) next() []byte {
	p.room -= chunkSize
	if last := len(p.free) - 1; last >= 0 {
		chunk := p.free[last]
		p.free = p.free[:last]
		return chunk
	}
	// Mapping takes as long as filling many chunks, which the other writers go on doing.
	busy := p.busy
	p.mu.Unlock()
	slab, release := newSlab(busy)
	p.mu.Lock()
	p.releases = append(p.releases, release)
	for at := slabSize - chunkSize; at > 0; at -= chunkSize {
		p.free = append(p.free, slab[at:at:at+chunkSize])
	}
	return slab[:0:chunkSize]
}

func (p *Pool) give(chunks [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, chunk := range chunks {
		p.free = append(p.free, chunk[:0])
		p.room += chunkSize
	}
}
