// Package store groups byte records by key within a memory budget. Records are
// partitioned by a hash of their key as they are written, spill to a temporary file past
// the budget, and come back one partition at a time.
//
// The hash only routes a record: groups are formed by comparing the keys themselves.
package store

import (
	"encoding/binary"
	"errors"

	"github.com/zeebo/xxh3"
)

// MaxRecord is the most bytes that a key's ID and its payload may take together.
const MaxRecord = chunkSize - headerSize - 1 - trailerSize

// Records with one key mostly come close together, and are stored as a bundle: its size, the key's
// size, 32 bits of the hash, the key, and then each payload followed by its size.
const (
	headerSize  = 2 + 2 + 4
	trailerSize = 2
)

var little = binary.LittleEndian

// Key is what the records of a group share. A Visitor gets it as the tag followed by the ID.
type Key struct {
	Tag byte
	ID  string
	// Hash routes the key. Keys that differ in nothing else mostly stay apart, but need not.
	Hash uint64
}

// NewKey returns a key whose hash follows from the rest.
func NewKey(tag byte, id string) Key { return Key{tag, id, xxh3.HashString(id) + uint64(tag)} }

// Store is a set of records. All writers are made and done before the first read.
type Store struct {
	pool    *Pool
	writers []*Writer
}

// New returns an empty store that takes its memory from pool.
func New(pool *Pool) *Store { return &Store{pool: pool} }

// NewWriter returns a writer for one goroutine. It is not safe for concurrent use.
func (s *Store) NewWriter() *Writer {
	w := &Writer{pool: s.pool, partitionMask: uint8(s.pool.partitions - 1)}
	s.writers = append(s.writers, w)
	return w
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
