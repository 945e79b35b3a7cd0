package analyze

import (
	"net/http"

	"github.com/retrylens/retrylens/analyze/store"
	"github.com/retrylens/retrylens/ingest/event"
)

// intake is the event.Sink of one reading goroutine: it turns events into records, stores
// them by request, and takes the census.
type intake struct {
	sites    *siteTable
	writer   *store.Writer
	carriers *store.Writer
	finder   siteFinder
	censuses []census
	// named holds the hashes of instances whose names the site table already has.
	named [1024]uint64
	// id is reused for the keys that are made of several values.
	id []byte
}

// Add implements event.Sink.
func (in *intake) Add(ev *event.Event) {
	id := in.finder.find(ev, in.sites)
	if missing := int(id) + 1 - len(in.censuses); missing > 0 {
		in.censuses = append(in.censuses, make([]census, missing)...)
	}
	outcome := outcomeOf(ev.Status, ev.Failure, ev.Succeeded)
	in.censuses[id].count(ev, outcome)
	key := in.requestKey(ev)
	room, previous := in.writer.Reserve(key, mostPacked(ev))
	in.writer.Commit(len(appendRecord(room[:0], ev, id, in.instanceOf(ev), outcome)))
	if ev.BusinessKey != "" && (previous == nil || packed(previous).businessKey() != ev.BusinessKey) {
		noteCarrier(in.carriers, clip(ev.BusinessKey), key.Hash)
	}
}

func (in *intake) instanceOf(ev *event.Event) uint32 {
	if ev.Instance == "" {
		return 0
	}
	hash := hashID(ev.Instance)
	if slot := &in.named[hash>>32%uint64(len(in.named))]; *slot != hash {
		*slot = hash
		in.sites.nameInstance(uint32(hash), clip(ev.Instance))
	}
	return uint32(hash)
}

func (c *census) count(ev *event.Event, outcome Outcome) {
	c.events++
	if ev.Time != 0 {
		c.first, c.last = earliest(c.first, ev.Time), max(c.last, ev.Time)
		c.finest = earliest(c.finest, ev.Resolution)
	}
	c.logged |= loggedIf(ev.Time != 0, LogsTime) |
		loggedIf(ev.Elapsed >= 0, LogsElapsed) |
		loggedIf(ev.Wait >= 0, LogsWaits) |
		loggedIf(ev.RetryAfter >= 0, LogsRetryAfter) |
		loggedIf(outcome == Success, LogsSuccesses) |
		loggedIf(ev.Status != 0 || ev.Failure > event.Unclassified, LogsResults) |
		loggedIf(ev.RequestID != "" || ev.TraceID != "", LogsRequestID) |
		loggedIf(ev.TraceID != "", logsTraceOnly<<bit(ev.RequestID != "")) |
		loggedIf(ev.BusinessKey != "", LogsBusinessKey) |
		loggedIf(ev.KeyLogged || ev.IdempotencyKey != "", LogsIdempotencyKey)
	if ev.VagueResult && outcome != Success && ev.Direction != event.Inbound && hasNoResult(ev, outcome) {
		c.logged |= logsOwnIDs
	}
	c.highest = max(c.highest, ev.Number)
	if n := uint32(ev.Number); n < uint32(len(c.counters)) {
		c.counters[n]++
		if outcome != Success {
			c.failures[n]++
		}
	}
	// Attempts that were turned away take microseconds in any unit.
	if ev.UnitAssumed && ev.Elapsed > 0 && outcome != NotSent {
		bin := 0
		for bin < len(elapsedEdges) && ev.Elapsed >= elapsedEdges[bin] {
			bin++
		}
		c.magnitudes[bin]++
	}
}

// hasNoResult reports whether the dependency cannot have given ev an id, as it may with a refusal.
func hasNoResult(ev *event.Event, outcome Outcome) bool {
	return ev.Kind == event.Start || outcome == Unknown || outcome == NotSent || ev.Status == http.StatusServiceUnavailable
}

func loggedIf(present bool, fact Logged) Logged {
	if present {
		return fact
	}
	return 0
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// grouping is the first byte of a store key: what the records under it have in common.
type grouping byte

const (
	byRequest grouping = iota
	// byLine holds the events of one proxy line that has no request id.
	byLine
	byThread
	byBusinessKey
	byIdempotencyKey
	// byInstance is all that is left for records without any id.
	byInstance
)

func (by grouping) key(id string) store.Key { return store.NewKey(byte(by), id) }

// storeKey takes a key as a store.Visitor gets it.
func storeKey(key []byte) store.Key { return grouping(key[0]).key(view(key[1:])) }

func (in *intake) requestKey(ev *event.Event) store.Key {
	var by grouping
	switch {
	case ev.RequestID != "":
		return byRequest.key(clip(ev.RequestID))
	case ev.TraceID != "":
		return byRequest.key(clip(ev.TraceID))
	case ev.Layer == event.Proxy || ev.Direction == event.Inbound && ev.Thread == "" && ev.BusinessKey == "":
		by, in.id = byLine, little.AppendUint32(in.id[:0], ev.Digest)
	case ev.Thread != "":
		by, in.id = byThread, appendText(appendText(appendText(in.id[:0], ev.Caller), ev.Instance), ev.Thread)
	case ev.BusinessKey != "":
		return byBusinessKey.key(clip(ev.BusinessKey))
	case ev.IdempotencyKey != "":
		return byIdempotencyKey.key(clip(ev.IdempotencyKey))
	default:
		by, in.id = byInstance, appendText(appendText(in.id[:0], ev.Caller), ev.Instance)
	}
	return by.key(view(in.id))
}
