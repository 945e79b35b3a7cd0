package analyze

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/retrylens/retrylens/analyze/store"
	"github.com/retrylens/retrylens/ingest/event"
)

// story collects the requests that carry one id, or are linked to those by a key.
type story struct {
	id     string
	traced uint64

	mu sync.Mutex
	// keys are the business and idempotency keys of the requests that carry the id.
	keys     map[string]bool
	requests []Request
}

// Follow narrows the analysis to the story of a request id, trace id, business key,
// idempotency key or result id. It is called between Survey and Run.
func (a *Analysis) Follow(ctx context.Context, id string) error {
	s := &story{id: clip(id), traced: hashID(id), keys: map[string]bool{}}
	readers := make([]store.Reader, a.opts.Workers)
	err := a.eachPartition(ctx, func(worker, partition int) error {
		return readers[worker].Scan(a.requests, partition, func(key []byte, group [][]byte) { s.gatherKeys(a.table, key, group) })
	})
	if err != nil {
		return err
	}
	narrowed := store.New(a.pool)
	writers := make([]*store.Writer, a.opts.Workers)
	for i := range writers {
		writers[i] = narrowed.NewWriter()
	}
	err = a.eachPartition(ctx, func(worker, partition int) error {
		return readers[worker].Drain(a.requests, partition, func(key []byte, group [][]byte) {
			if s.concerns(a.table, key, group) {
				for _, p := range group {
					writers[worker].Add(storeKey(key), p)
				}
			}
		})
	})
	all := a.requests
	a.requests, a.story = narrowed, s
	if err != nil {
		return err
	}
	return all.Close()
}

// Story returns the requests that Follow asked for, oldest first, after Run.
func (a *Analysis) Story() []Request {
	slices.SortFunc(a.story.requests, func(x, y Request) int { return CompareCalls(x.Calls[0], y.Calls[0]) })
	return a.story.requests
}

func nowhere(event.Pos) event.Location { return event.Location{} }

func (s *story) isRequest(key []byte) bool {
	return grouping(key[0]) == byRequest && view(key[1:]) == s.id
}

// carries reports whether the record has the id itself, and unpacks it into r if it has.
func (s *story) carries(sites *siteTable, p packed, r *record) bool {
	if !p.has(partTrace) && !bytes.Contains(p[atKey:], []byte(s.id)) {
		return false
	}
	r.unpack(p, sites, nowhere)
	return r.businessKey == s.id || r.idempotencyKey == s.id || r.resultID == s.id || r.trace == s.traced
}

func (s *story) gatherKeys(sites *siteTable, key []byte, group [][]byte) {
	var r record
	// Within a request, the keys may be on other lines than the id.
	isRequest := s.isRequest(key) || grouping(key[0]) == byRequest && slices.ContainsFunc(group, func(p []byte) bool { return s.carries(sites, p, &r) })
	for _, p := range group {
		if isRequest {
			r.unpack(p, sites, nowhere)
		} else if !s.carries(sites, p, &r) {
			continue
		}
		s.mu.Lock()
		for _, linked := range [...]string{r.businessKey, r.idempotencyKey} {
			if linked != "" && !s.keys[linked] {
				s.keys[strings.Clone(linked)] = true
			}
		}
		s.mu.Unlock()
	}
}

func (s *story) concerns(sites *siteTable, key []byte, group [][]byte) bool {
	var r record
	return s.isRequest(key) || slices.ContainsFunc(group, func(p []byte) bool {
		if s.keys[packed(p).businessKey()] || s.carries(sites, p, &r) {
			return true
		}
		if !packed(p).has(partIdempotencyKey) {
			return false
		}
		r.unpack(p, sites, nowhere)
		return s.keys[r.idempotencyKey]
	})
}

// add keeps the calls of one group. A thread's group holds many unrelated calls, of which
// only those with the id or a linked key belong to the story.
func (s *story) add(requestID string, calls []*Call) {
	var kept []*Call
	for _, c := range calls {
		if requestID != "" || s.keys[c.BusinessKey] || slices.ContainsFunc(c.Attempts, func(a *Attempt) bool {
			return s.keys[a.IdempotencyKey] || a.ResultID == s.id
		}) {
			kept = append(kept, c)
		}
	}
	if len(kept) == 0 {
		return
	}
	kept = (&Request{Calls: kept}).InReadingOrder()
	for i, c := range kept {
		kept[i] = c.Clone()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, Request{ID: strings.Clone(requestID), Calls: kept})
}
