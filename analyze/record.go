package analyze

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/retrylens/retrylens/ingest/event"
)

// packed is an event as it is stored: a fixed header, the business key, and then those
// optional parts that the header's mask names. It holds no pointers.
type packed []byte

// Offsets within a packed record. The bytes before atOwn are the same for a record that
// was delivered twice.
const (
	atTime     = 0
	atElapsed  = 8
	atPath     = 16
	atSite     = 24
	atWording  = 28
	atInstance = 32
	atStatus   = 36
	atCounter  = 38
	atFailure  = 40
	atFlags    = 41
	atMask     = 42
	atOwn      = 44
	atDigest   = atOwn
	atBlock    = 48
	atLine     = 52
	atKey      = 56
)

// Flags of a packed record; the breaker's state takes the two bits above them.
const (
	// uneventful is a success with nothing else to say.
	uneventful = 1 << iota
	replayed
	// echoed is set, after sorting, on a record that equals an earlier one but may be a real repeat.
	echoed
	// keyLogged is set where the record has an idempotency key field, even an empty one.
	keyLogged
	vagueResult
	breakerShift = iota
)

// The optional parts, in the order of their bits in the mask.
const (
	partQuery = iota
	partWait
	partRetryAfter
	partTimeout
	partPoolActive
	partPoolPending
	partPoolMax
	partTrace
	partSpan
	partParent
	partTotal
	numberParts
)

const (
	partIdempotencyKey = numberParts + iota
	partResultID
	partAmount
	partCurrency
	partUpstream
)

// maxElapsed is the longest duration taken at face value; it keeps sums of absurd numbers in range.
const maxElapsed = 30 * 24 * time.Hour

var little = binary.LittleEndian

// mostPacked bounds the size of ev's record.
func mostPacked(ev *event.Event) int {
	const texts = 6
	return atKey + numberParts*binary.MaxVarintLen64 + texts +
		min(len(ev.BusinessKey)+len(ev.IdempotencyKey)+len(ev.ResultID)+len(ev.Amount)+len(ev.Currency)+len(ev.Upstream), texts*maxText)
}

func appendRecord(b []byte, ev *event.Event, site, instance uint32, outcome Outcome) []byte {
	b = append(b, make([]byte, atKey)...)
	b = appendText(b, ev.BusinessKey)
	var mask uint16
	number := func(part int, value int64) {
		if value >= 0 {
			mask |= 1 << part
			b = binary.AppendUvarint(b, uint64(value))
		}
	}
	hashed := func(part int, s string) {
		if s != "" {
			number(part, int64(hashID(s)))
		}
	}
	text := func(part int, s string) {
		if s != "" {
			mask |= 1 << part
			b = appendText(b, s)
		}
	}
	hashed(partQuery, ev.Query)
	number(partWait, int64(min(ev.Wait, maxElapsed)))
	number(partRetryAfter, int64(min(ev.RetryAfter, maxElapsed)))
	number(partTimeout, int64(min(ev.Timeout, maxElapsed)))
	number(partPoolActive, int64(ev.PoolActive))
	number(partPoolPending, int64(ev.PoolPending))
	number(partPoolMax, int64(ev.PoolMax))
	hashed(partTrace, ev.TraceID)
	hashed(partSpan, ev.SpanID)
	hashed(partParent, ev.ParentID)
	if ev.Total != 0 {
		number(partTotal, int64(ev.Total))
	}
	text(partIdempotencyKey, ev.IdempotencyKey)
	text(partResultID, ev.ResultID)
	text(partAmount, ev.Amount)
	text(partCurrency, ev.Currency)
	text(partUpstream, ev.Upstream)

	const gaugeParts = 1<<partPoolActive | 1<<partPoolPending | 1<<partPoolMax
	quiet := outcome == Success && ev.Kind == event.End && !ev.Announces && ev.Fallback == event.NoFallback &&
		ev.Breaker == event.NoBreaker && mask&gaugeParts == 0 && (ev.Timeout < 0 || ev.Elapsed <= ev.Timeout)
	h := (*[atKey]byte)(b)
	little.PutUint64(h[atTime:], uint64(ev.Time))
	little.PutUint64(h[atElapsed:], uint64(min(ev.Elapsed, maxElapsed)))
	little.PutUint64(h[atPath:], hashPath(ev.Path, itemOf(ev)))
	little.PutUint32(h[atSite:], site)
	little.PutUint32(h[atWording:], ev.Wording)
	little.PutUint32(h[atInstance:], instance)
	little.PutUint16(h[atStatus:], uint16(ev.Status))
	little.PutUint16(h[atCounter:], uint16(min(ev.Number, math.MaxInt16)))
	h[atFailure] = byte(ev.Failure)
	h[atFlags] = bit(quiet)*uneventful | bit(ev.Replay)*replayed | bit(ev.KeyLogged)*keyLogged |
		bit(ev.VagueResult)*vagueResult | byte(ev.Breaker)<<breakerShift
	little.PutUint16(h[atMask:], mask)
	little.PutUint32(h[atDigest:], ev.Digest)
	little.PutUint32(h[atBlock:], ev.Pos.Block)
	little.PutUint32(h[atLine:], ev.Pos.Line)
	return b
}

// hashID stands in for an id that is only ever compared within one request. It is never 0.
func hashID(s string) uint64 { return xxh3.HashString(s)>>1 | 1 }

// itemBits are the bits of a path's hash that come from the item. A server rarely logs the
// item, so its record is matched to the client's on the other bits.
const itemBits = 1<<24 - 1

// itemOf returns what tells calls to one path apart. A logged operation does, where one URL
// serves several, as in RPC; a retry library's name for the function that it wraps does not.
func itemOf(ev *event.Event) string {
	if ev.Item == "" && ev.Path != "" && ev.Kind <= event.End && ev.Direction != event.Inbound {
		return ev.Operation
	}
	return ev.Item
}

func hashPath(path, item string) uint64 {
	var hash uint64
	if path != "" {
		hash = xxh3.HashString(path)&^itemBits | (itemBits + 1)
	}
	if item != "" {
		hash |= hashID(item) & itemBits
	}
	return hash
}

func samePath(a, b uint64) bool {
	differ := a ^ b
	return (differ <= itemBits || a <= itemBits || b <= itemBits) && (differ&itemBits == 0 || a&itemBits == 0 || b&itemBits == 0)
}

func (p packed) time() int64            { return int64(little.Uint64(p[atTime:])) }
func (p packed) elapsed() time.Duration { return time.Duration(little.Uint64(p[atElapsed:])) }
func (p packed) path() uint64           { return little.Uint64(p[atPath:]) }
func (p packed) site() uint32           { return little.Uint32(p[atSite:]) }
func (p packed) status() event.Status   { return event.Status(little.Uint16(p[atStatus:])) }
func (p packed) counter() int           { return int(int16(little.Uint16(p[atCounter:]))) }
func (p packed) uneventful() bool       { return p[atFlags]&uneventful != 0 }
func (p packed) has(part int) bool      { return little.Uint16(p[atMask:])&(1<<part) != 0 }

func (p packed) failure() event.Failure { return event.Failure(p[atFailure]) }
func (p packed) digest() uint32         { return little.Uint32(p[atDigest:]) }

func (p packed) pos() event.Pos {
	return event.Pos{Block: little.Uint32(p[atBlock:]), Line: little.Uint32(p[atLine:])}
}

func (p packed) businessKey() string {
	key, _ := cutText(p[atKey:])
	return key
}

// record is a packed event made readable. Its strings are views of the packed bytes.
type record struct {
	packed packed
	subject
	at   event.Location
	time int64
	// number counts from 1; 0 if the record has no counter.
	number int
	Result
	digest, wording, total             uint32
	elapsed, wait, retryAfter, timeout time.Duration
	trace, span, parent                uint64
	gauges
	replay, echo bool
	// wrapper is set on a span or a line that only stands around the attempts.
	wrapper bool

	idempotencyKey, resultID             string
	amount, currency, instance, upstream string

	// attempt is the one that the record turned out to describe.
	attempt *draft
}

func (r *record) unpack(p packed, table *siteTable, locate Locator) {
	s := table.sites[p.site()]
	*r = record{
		packed: p, site: s, time: p.time(), number: s.number(p.counter()), elapsed: s.elapsed(p.elapsed()),
		at:     locate(p.pos()),
		Status: p.status(), Failure: p.failure(),
		digest: p.digest(), wording: little.Uint32(p[atWording:]),
		replay: p[atFlags]&replayed != 0, echo: p[atFlags]&echoed != 0,
	}
	r.instance = table.instances[little.Uint32(p[atInstance:])]
	var rest []byte
	r.businessKey, rest = cutText(p[atKey:])
	numbers := [numberParts]int64{
		partWait: event.Unset, partRetryAfter: event.Unset, partTimeout: event.Unset,
	}
	texts := [...]*string{&r.idempotencyKey, &r.resultID, &r.amount, &r.currency, &r.upstream}
	for mask := little.Uint16(p[atMask:]); mask != 0; mask &= mask - 1 {
		if part := bits.TrailingZeros16(mask); part < numberParts {
			value, size := binary.Uvarint(rest)
			numbers[part], rest = int64(value), rest[size:]
		} else {
			*texts[part-numberParts], rest = cutText(rest)
		}
	}
	if p[atFlags]&vagueResult != 0 && s.op.Logged.Has(logsOwnIDs) {
		r.resultID = ""
	}
	r.target = target{p.path(), uint32(numbers[partQuery])}
	r.wait, r.retryAfter, r.timeout = time.Duration(numbers[partWait]), time.Duration(numbers[partRetryAfter]), time.Duration(numbers[partTimeout])
	r.total = uint32(numbers[partTotal])
	r.gauges = gauges{int32(numbers[partPoolActive]), int32(numbers[partPoolPending]), int32(numbers[partPoolMax]), event.Breaker(p[atFlags] >> breakerShift)}
	r.trace, r.span, r.parent = uint64(numbers[partTrace]), uint64(numbers[partSpan]), uint64(numbers[partParent])
	r.Outcome = outcomeOf(r.Status, r.Failure, s.succeeded)
	if s.kind == event.Recovered {
		// The line may quote the last error, which is not how the call ended.
		r.Result = Result{Outcome: Success}
	}
}

// maxText is the longest id or name that is kept as it is.
const maxText = math.MaxUint8

// clip shortens an overlong id and ends it with a digest of the whole, so that different
// ids stay different.
func clip(s string) string {
	if len(s) <= maxText {
		return s
	}
	return digestOf(s)
}

func digestOf(s string) string {
	return fmt.Sprintf("%.40s...%x", s, sha256.Sum256([]byte(s)))
}

func appendText(b []byte, s string) []byte {
	s = clip(s)
	return append(append(b, byte(len(s))), s...)
}

func cutText(b []byte) (text string, rest []byte) {
	end := 1 + int(b[0])
	return view(b[1:end]), b[end:]
}

// view returns b as a string without copying it; the string lives only as long as b is unchanged.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
