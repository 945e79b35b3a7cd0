package store

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"
)

// Visitor receives the payloads that share a key, in no particular order. It may reorder
// them; the bytes are valid until it returns.
type Visitor func(key []byte, payloads [][]byte)

// Reader reads partitions for one goroutine, reusing its buffers. The zero value is ready.
type Reader struct {
	// chunks are the partition's chunks: those in memory, then those read from disk.
	chunks   [][]byte
	loaded   []byte
	entries  []entry
	table    []uint32
	heads    []uint32
	payloads [][]byte
	// touched keeps the loads that warm the cache from being optimised away.
	touched byte
}

const cacheLine = 64

// entry locates a bundle. Entries are named by their index plus one, so that 0 is none.
type entry struct {
	chunk, offset uint32
	hash          uint32
	// next is another bundle with the same hash.
	next uint32
}

// Scan visits each group of a partition.
func (r *Reader) Scan(s *Store, partition int, visit Visitor) error {
	_, err := r.read(s, partition, visit)
	return err
}

// Drain visits each group of a partition and then gives its memory back to the pool.
func (r *Reader) Drain(s *Store, partition int, visit Visitor) error {
	inMemory, err := r.read(s, partition, visit)
	for _, w := range s.writers {
		w.open[partition], w.full[partition], w.spilled[partition] = filling{}, nil, nil
	}
	s.pool.give(r.chunks[:inMemory])
	return err
}

func (r *Reader) read(s *Store, partition int, visit Visitor) (inMemory int, err error) {
	r.chunks = r.chunks[:0]
	for _, w := range s.writers {
		r.chunks = append(r.chunks, w.full[partition]...)
		if open := w.open[partition].chunk; open != nil {
			r.chunks = append(r.chunks, open)
		}
	}
	inMemory = len(r.chunks)
	if err := r.loadSpilled(s, partition); err != nil {
		return inMemory, fmt.Errorf("cannot read a temporary file back: %w", err)
	}
	r.index()
	r.group()
	warmed := -1
	for _, name := range r.heads {
		// The heads are in the order of the chunks, which have left the nearest caches again.
		if chunk := int(r.entries[name-1].chunk); chunk != warmed {
			r.warm(r.chunks[chunk])
			warmed = chunk
		}
		for name != 0 {
			var key []byte
			key, name = r.gather(name)
			visit(key, r.payloads)
		}
	}
	return inMemory, nil
}

// gather collects the payloads of a list of entries that have the key of its first. It returns
// that key, and the list of those that only share its hash.
func (r *Reader) gather(first uint32) (key []byte, others uint32) {
	e := &r.entries[first-1]
	key, list := r.bundle(e)
	payloads := appendPayloads(r.payloads[:0], list)
	for name := e.next; name != 0; {
		e := &r.entries[name-1]
		next := e.next
		if own, list := r.bundle(e); bytes.Equal(own, key) {
			payloads = appendPayloads(payloads, list)
		} else {
			e.next, others = others, name
		}
		name = next
	}
	r.payloads = payloads
	return key, others
}

func (r *Reader) loadSpilled(s *Store, partition int) error {
	size := 0
	for _, w := range s.writers {
		size += len(w.spilled[partition]) * chunkSize
	}
	r.loaded = slices.Grow(r.loaded[:0], size)
	room := r.loaded[:size]
	for _, w := range s.writers {
		for _, e := range w.spilled[partition] {
			if _, err := w.file.ReadAt(room[:e.size], e.offset); err != nil {
				return err
			}
			r.chunks = append(r.chunks, room[:e.size])
			room = room[e.size:]
		}
	}
	return nil
}

// warm brings a chunk into the cache at once. Each size in it says where the next is, so walking
// them would wait for memory at every step, but these loads do not depend on each other.
func (r *Reader) warm(chunk []byte) {
	var touched byte
	for offset := 0; offset < len(chunk); offset += cacheLine {
		touched += chunk[offset]
	}
	r.touched = touched
}

func (r *Reader) index() {
	r.entries = r.entries[:0]
	for i, chunk := range r.chunks {
		r.warm(chunk)
		for offset := 0; offset < len(chunk); {
			header := little.Uint64(chunk[offset:])
			r.entries = append(r.entries, entry{chunk: uint32(i), offset: uint32(offset), hash: uint32(header >> 32)})
			offset += int(uint16(header))
		}
	}
}

// group links the entries that share a hash behind the first of them, and lists those in heads.
func (r *Reader) group() {
	size := 2 << bits.Len(uint(len(r.entries)))
	r.table = slices.Grow(r.table[:0], size)[:size]
	clear(r.table)
	mask := uint32(size - 1)
	r.heads = r.heads[:0]
	for i := range r.entries {
		e, name := &r.entries[i], uint32(i+1)
		for slot := e.hash & mask; ; slot = (slot + 1) & mask {
			head := r.table[slot]
			if head == 0 {
				r.table[slot] = name
				r.heads = append(r.heads, name)
				break
			}
			if first := &r.entries[head-1]; first.hash == e.hash {
				e.next, first.next = first.next, name
				break
			}
		}
	}
}

func (r *Reader) bundle(e *entry) (key, payloads []byte) {
	bundle := r.chunks[e.chunk][e.offset:]
	sizes := little.Uint32(bundle)
	keyEnd := headerSize + int(sizes>>16)
	return bundle[headerSize:keyEnd], bundle[keyEnd:uint16(sizes)]
}

func appendPayloads(payloads [][]byte, list []byte) [][]byte {
	for end := len(list) - trailerSize; end >= 0; {
		start := end - int(little.Uint16(list[end:]))
		payloads = append(payloads, list[start:end])
		end = start - trailerSize
	}
	return payloads
}
