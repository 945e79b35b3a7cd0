package store

import (
	"fmt"

	"github.com/retrylens/retrylens/internal/scratch"
)

// Writer adds records to a store.
type Writer struct {
	pool          *Pool
	partitionMask uint8
	open          [maxPartitions]filling
	// current is where the last room was reserved.
	current *filling
	full    [maxPartitions][][]byte
	spilled [maxPartitions][]extent
	file    *scratch.File
	written int64
	err     error
}

// filling is the chunk that a partition is filling, with the hash and offset of its last bundle.
type filling struct {
	chunk      []byte
	hash, last uint32
}

// extent is where a chunk lies in the temporary file.
type extent struct {
	offset int64
	size   int
}

// Add stores a copy of payload under key, within MaxRecord.
func (w *Writer) Add(key Key, payload []byte) {
	room, _ := w.Reserve(key, len(payload))
	w.Commit(copy(room, payload))
}

// Reserve returns room for a payload under key, within MaxRecord. The payload must be built
// there, and Commit must follow. It also returns the key's last payload, if that is at hand.
func (w *Writer) Reserve(key Key, size int) (room, previous []byte) {
	partition, keyEnd := uint8(key.Hash>>32)&w.partitionMask, headerSize+1+len(key.ID)
	f := &w.open[partition]
	w.current = f
	if cap(f.chunk)-len(f.chunk) < keyEnd+size+trailerSize {
		f.chunk, f.last = w.turn(partition), 0
	}
	end := len(f.chunk)
	if f.hash == uint32(key.Hash) && end > 0 {
		last := f.chunk[f.last:]
		if int(little.Uint16(last[2:])) == 1+len(key.ID) && last[headerSize] == key.Tag && string(last[headerSize+1:keyEnd]) == key.ID {
			at := len(last) - trailerSize
			return f.chunk[end : end+size], last[at-int(little.Uint16(last[at:])) : at]
		}
	}
	f.chunk, f.hash, f.last = f.chunk[:end+keyEnd], uint32(key.Hash), uint32(end)
	bundle := f.chunk[end:]
	little.PutUint64(bundle, uint64(1+len(key.ID))<<16|key.Hash<<32)
	bundle[headerSize] = key.Tag
	copy(bundle[headerSize+1:], key.ID)
	return bundle[keyEnd : keyEnd+size], nil
}

// Commit stores the first size bytes of the room that was reserved last.
func (w *Writer) Commit(size int) {
	f := w.current
	end := len(f.chunk) + size + trailerSize
	f.chunk = f.chunk[:end]
	little.PutUint16(f.chunk[end-trailerSize:], uint16(size))
	little.PutUint16(f.chunk[f.last:], uint16(end-int(f.last)))
}

// turn puts a partition's open chunk away and returns an empty one.
func (w *Writer) turn(partition uint8) []byte {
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
