package analyze

import (
	"bytes"
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/retrylens/retrylens/analyze/store"
)

// Most business keys occur in one request only. Their calls are together after the first
// grouping, and are finished there. This file tells those keys from the shared ones.

// noteCarrier stores that a group carries a business key. Both are known by their hashes
// alone; two keys that are taken for one only seem shared, which costs time.
func noteCarrier(carriers *store.Writer, businessKey string, groupHash uint64) {
	keyHash := hashKey(businessKey)
	room, _ := carriers.Reserve(store.Key{Hash: keyHash}, 4+8)
	carriers.Commit(len(little.AppendUint64(little.AppendUint32(room[:0], uint32(keyHash)), groupHash)))
}

// hashKey is what the notes and the filter both know a business key by.
func hashKey(businessKey string) uint64 { return xxh3.HashString(businessKey) }

// sharedKeys is a filter that holds every business key of two or more groups, and by chance
// a few others. Its size follows their number, so that it mostly stays in the cache.
type sharedKeys []uint64

func newSharedKeys(keyHashes []uint32) sharedKeys {
	s := make(sharedKeys, 1<<bits.Len(uint(len(keyHashes))))
	for _, hash := range keyHashes {
		word, mask := s.place(hash)
		*word |= mask
	}
	return s
}

func (s sharedKeys) place(keyHash uint32) (word *uint64, mask uint64) {
	return &s[int(keyHash/64)&(len(s)-1)], 1 << (keyHash % 64)
}

func (s sharedKeys) mayHold(businessKey string) bool {
	word, mask := s.place(uint32(hashKey(businessKey)))
	return *word&mask != 0
}

func (a *Analysis) findSharedKeys(ctx context.Context) (sharedKeys, error) {
	readers, found := make([]store.Reader, a.opts.Workers), make([][]uint32, a.opts.Workers)
	err := a.eachPartition(ctx, func(i, partition int) error {
		return readers[i].Drain(a.carriers, partition, func(_ []byte, groups [][]byte) {
			if slices.ContainsFunc(groups[1:], func(group []byte) bool { return !bytes.Equal(group, groups[0]) }) {
				found[i] = append(found[i], little.Uint32(groups[0]))
			}
		})
	})
	return newSharedKeys(slices.Concat(found...)), errors.Join(err, a.carriers.Close())
}

// ownKey holds what the group in hand forwards under a key that no other group has.
type ownKey struct {
	// allowed is set for a group of ordinary size. A larger one needs the store's budget.
	allowed bool
	// key is as in the store, or empty. Any further keys of the group go through the store.
	key      []byte
	payloads [][]byte
	bytes    []byte
}

// owns reports whether businessKey is the group's own key, which the first that can be becomes.
func (w *worker) owns(businessKey string) bool {
	if len(w.own.key) > 0 {
		return view(w.own.key[1:]) == businessKey
	}
	if !w.own.allowed || w.shared.mayHold(businessKey) {
		return false
	}
	w.own.key = append(append(w.own.key, byte(byBusinessKey)), businessKey...)
	return true
}

// forward hands w.payload to the second grouping, under w.key.
func (w *worker) forward() {
	if grouping(w.key[0]) != byBusinessKey || !w.owns(view(w.key[1:])) {
		w.keyed.Add(storeKey(w.key), w.payload)
		return
	}
	own := &w.own
	own.bytes = append(own.bytes, w.payload...)
	own.payloads = append(own.payloads, own.bytes[len(own.bytes)-len(w.payload):])
}

func (w *worker) finishOwnKey() {
	own := &w.own
	if len(own.payloads) > 0 {
		w.rebuildKey(own.key, own.payloads)
	}
	own.key, own.payloads, own.bytes = own.key[:0], own.payloads[:0], own.bytes[:0]
}
