// Package store groups byte records by key within a memory budget. Records are
// partitioned by a hash of their key as they are written, spill to a temporary file past
// the budget, and come back one partition at a time.
//
// The hash only routes a record: groups are formed by comparing the keys themselves.
package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/retrylens/retrylens/internal/scratch"
)

// MaxRecord is the most bytes that a key and its payload may take together.
const MaxRecord = chunkSize - headerSize - trailerSize

// Records with one key mostly come close together, and are stored as a bundle: its size, the key's
// size, 32 bits of the hash, the key, and then each payload followed by its size.
const (
	headerSize  = 2 + 2 + 4
	trailerSize = 2
)

var little = binary.LittleEndian

// Store is a set of records. All writers are made and done before the first read.
type Store struct {
	pool    *Pool
	writers []*Writer
	flushed sync.Once
}

// New returns an empty store that takes its memory from pool.
func New(pool *Pool) *Store { return &Store{pool: pool} }

// NewWriter returns a writer for one goroutine. It is not safe for concurrent use.
func (s *Store) NewWriter() *Writer {
	w := &Writer{pool: s.pool, partitionMask: uint8(s.pool.partitions - 1)}
	s.writers = append(s.writers, w)
	return w
}

// endWriting places the records that the writers still hold.
func (s *Store) endWriting() {
	s.flushed.Do(func() {
		for _, w := range s.writers {
			w.flush()
		}
	})
}

// Close removes the temporary files.
func (s *Store) Close() error {
	var errs []error
	for _, w := range s.writers {
		if w.file != nil {
			errs = append(errs, w.file.Close())
			w.file = nil
		}
	}
	return errors.Join(errs...)
}

// Writer adds records to a store.
type Writer struct {
	pool          *Pool
	partitionMask uint8
	// The first count waiting records are in no partition yet. Each is a bundle, and they take used bytes of batch.
	waiting     [64]waiting
	count, used int
	// turns counts the chunks begun.
	turns int
	// touched keeps the loads that warm the cache from being optimised away.
	touched byte
	open    [maxPartitions]filling
	full    [maxPartitions][][]byte
	spilled [maxPartitions][]extent
	file    *scratch.File
	written int64
	err     error
	batch   [batchSize + chunkSize]byte
}

const batchSize = 8 << 10

// filling is the chunk that a partition is filling, with the hash and offset of its last bundle.
type filling struct {
	chunk      []byte
	hash, last uint32
}

type waiting struct {
	partition uint8
	size      uint16
}

// extent is where a chunk lies in the temporary file.
type extent struct {
	offset int64
	size   int
}

// Add stores a copy of payload under key. Their sizes must not sum to more than MaxRecord.
func (w *Writer) Add(key, payload []byte) {
	room := w.Room()[:len(key)+len(payload)]
	copy(room[copy(room, key):], payload)
	w.Commit(len(key), len(payload))
}

// Room returns an empty slice that can take MaxRecord bytes: a key, and then its payload.
func (w *Writer) Room() []byte { return w.batch[w.used+headerSize:][:0:MaxRecord] }

// Commit stores the record that was built in Room, and returns a hash of its key.
func (w *Writer) Commit(keySize, payloadSize int) (hash uint64) {
	record := w.batch[w.used:]
	hash = xxh3.Hash(record[headerSize:][:keySize])
	size := headerSize + keySize + payloadSize + trailerSize
	little.PutUint64(record, uint64(size)|uint64(keySize)<<16|hash<<32)
	little.PutUint16(record[size-trailerSize:], uint16(payloadSize))
	w.waiting[w.count] = waiting{partition: uint8(hash>>32) & w.partitionMask, size: uint16(size)}
	w.used += size
	if w.count++; w.count == len(w.waiting) || w.used > batchSize {
		w.flush()
	}
	return hash
}

// warm reads the memory that the batch will be written to. It is seldom in the cache, and a
// core waits for one missed write at a time but for many missed reads at once.
func (w *Writer) warm() {
	var touched byte
	for _, r := range w.waiting[:w.count] {
		chunk := w.open[r.partition].chunk
		if room := chunk[len(chunk):cap(chunk)]; int(r.size) <= len(room) {
			touched += room[r.size/2] + room[r.size-1]
		}
	}
	w.touched = touched
}

// flush moves the batch to the partitions.
func (w *Writer) flush() {
	// The first chunks have no pages yet, and reading one before writing it faults twice.
	if w.turns > 2*int(w.partitionMask) {
		w.warm()
	}
	batch := w.batch[:]
	for _, r := range w.waiting[:w.count] {
		bundle, f := batch[:r.size], &w.open[r.partition]
		batch = batch[r.size:]
		header := little.Uint64(bundle)
		hash, keyEnd := uint32(header>>32), headerSize+int(uint16(header>>16))
		switch last := f.chunk[f.last:]; {
		case cap(f.chunk)-len(f.chunk) < len(bundle):
			f.chunk, f.hash, f.last = w.turn(r.partition), hash, 0
		case hash == f.hash && len(last) > keyEnd && bytes.Equal(last[2:keyEnd], bundle[2:keyEnd]):
			bundle = bundle[keyEnd:]
			little.PutUint16(last, uint16(len(last)+len(bundle)))
		default:
			f.hash, f.last = hash, uint32(len(f.chunk))
		}
		size := len(f.chunk)
		f.chunk = f.chunk[:size+len(bundle)]
		copy(f.chunk[size:], bundle)
	}
	w.used, w.count = 0, 0
}

// turn puts a partition's open chunk away and returns an empty one.
func (w *Writer) turn(partition uint8) []byte {
	w.turns++
	chunk := w.open[partition].chunk
	if chunk == nil {
		return w.pool.take()
	}
	if fresh, ok := w.pool.takeWithinBudget(); ok {
		w.full[partition] = append(w.full[partition], chunk)
		return fresh
	}
	if w.file == nil && w.err == nil {
		w.file, w.err = scratch.Create()
	}
	if w.err == nil {
		_, w.err = w.file.Write(chunk)
		w.spilled[partition] = append(w.spilled[partition], extent{w.written, len(chunk)})
		w.written += int64(len(chunk))
	}
	if w.err != nil {
		w.pool.fail(fmt.Errorf("the records do not fit in --memory and cannot be spilled: %w", w.err))
	}
	return chunk[:0]
}
