package analyze

import (
	"cmp"
	"time"

	"github.com/retrylens/retrylens/ingest/event"
)

// subject is what a record or an attempt is about, as far as it says.
type subject struct {
	site *site
	target
	businessKey string
}

// fits reports whether two subjects can be the same: every part that both state is equal.
// It leaves out the query, which some loggers drop and some clients sign anew for each attempt.
func (s *subject) fits(o *subject) bool {
	return samePath(s.path, o.path) && agree(s.businessKey, o.businessKey) && s.site.fits(o.site)
}

func (s *site) fits(o *site) bool {
	if s.inbound != o.inbound || s.layer != o.layer && (s.layer == event.Proxy || o.layer == event.Proxy) {
		return false
	}
	if s.op == o.op {
		return true
	}
	if s.caller != o.caller && s.caller != Unnamed && o.caller != Unnamed {
		return false
	}
	// A library names the function that it wraps, and the application the operation, so
	// names must agree only between lines of one kind.
	alike := s.hasPath == o.hasPath && (s.hasPath || s.isNote() == o.isNote())
	return (!s.named || !o.named || s.dependency == o.dependency) && agree(s.method, o.method) &&
		(!alike || agree(s.route, o.route)) && agree(s.policy, o.policy)
}

// isNote reports whether the site's lines comment on an attempt, as against starting or ending it.
func (s *site) isNote() bool { return s.kind != event.Start && s.kind != event.End }

// detail ranks sites by how well they say what was called.
func (s *site) detail() int {
	return 16*int(bit(s.dependency != Unnamed && s.named)) + 8*int(bit(s.hasPath)) + 4*int(bit(s.method != "")) +
		2*int(bit(!s.isNote())) + int(bit(s.route != ""))
}

func (s *subject) absorb(o *subject) {
	if s.site == nil || o.site.detail() > s.site.detail() {
		s.site = o.site
	}
	s.path, s.query = max(s.path, o.path), cmp.Or(s.query, o.query)
	s.businessKey = cmp.Or(s.businessKey, o.businessKey)
}

// draft is an attempt while its records are being gathered.
type draft struct {
	Attempt
	subject
	// start, end and note are the first record of each kind; closing is the line that says
	// how the call ended, and may be about an attempt after this one.
	start, end, note, closing *record
	// at orders drafts: the time of the end record, else of the first record.
	at           int64
	span, parent uint64
	maxAttempts  int
	fallback     event.Fallback
	// inner are the attempts that a deeper loop made within this one's elapsed time.
	inner []*draft
	loop  *loop
	// skew is how far at most its clock is ahead of its caller's, where no inbound record links the two.
	skew int64
	// tried is set once the draft has been offered for pairing with another layer's.
	tried bool
	// contested is set where a retry was given to another attempt that could have been this one's.
	contested bool
	// keyInherited is set where the business key is the handler's.
	keyInherited bool
	// around is set on an inbound write during which another service did the same write.
	around bool
}

func (w *worker) newDraft(r *record) *draft {
	d := w.drafts.next()
	*d = draft{Attempt: blankAttempt, inner: d.inner[:0]}
	d.at, d.Resolution, d.Echo, d.RequestID = r.time, r.site.resolution, r.echo, w.requestID
	return d
}

var blankAttempt = Attempt{Elapsed: event.Unset, RetryAfter: event.Unset, Timeout: event.Unset, planned: event.Unset}

// absorb takes from r what d does not know yet.
func (d *draft) absorb(r *record) {
	r.attempt = d
	d.subject.absorb(&r.subject)
	d.logged = cmp.Or(d.logged, r.number)
	d.trace, d.span, d.parent = cmp.Or(d.trace, r.trace), cmp.Or(d.span, r.span), cmp.Or(d.parent, r.parent)
	d.maxAttempts = max(d.maxAttempts, int(r.site.maxAttempts))
	d.fallback = max(d.fallback, r.site.fallback)
	d.planned = max(d.planned, r.wait)
	d.RetryAfter = max(d.RetryAfter, r.retryAfter)
	d.Timeout = max(d.Timeout, r.timeout)
	d.Replay = d.Replay || r.replay
	d.keyLogged = d.keyLogged || r.packed[atFlags]&keyLogged != 0
	d.IdempotencyKey = cmp.Or(d.IdempotencyKey, r.idempotencyKey)
	// An id that a client has without an answer is its own, and the same on a second charge.
	if r.site.inbound || r.site.kind != event.Start && r.Outcome != Unknown {
		d.ResultID = cmp.Or(d.ResultID, r.resultID)
	}
	d.Amount, d.Currency, d.Total = cmp.Or(d.Amount, r.amount), cmp.Or(d.Currency, r.currency), cmp.Or(d.Total, r.total)
	d.Instance, d.Upstream = cmp.Or(d.Instance, r.instance), cmp.Or(d.Upstream, r.upstream)
	d.gauges = gauges{max(d.poolActive, r.poolActive), max(d.poolPending, r.poolPending), max(d.poolMax, r.poolMax), max(d.breaker, r.breaker)}
	d.learnResult(r.Result)
}

// learnResult lets a later line name the error that an earlier one only reported.
func (d *draft) learnResult(r Result) {
	switch {
	case r.Outcome == NotLogged:
	case d.Outcome == NotLogged, d.Status == 0 && d.Failure == event.Unclassified && r.Outcome != Success:
		d.Result = r
	case d.Outcome == r.Outcome:
		d.Status, d.Failure = cmp.Or(d.Status, r.Status), cmp.Or(d.Failure, r.Failure)
	}
}

func (d *draft) takeStart(r *record) {
	d.absorb(r)
	d.Lines.add(r.at)
	if d.start == nil {
		d.start = r
	}
	if r.site.stamp != event.Nearby {
		d.Start = r.time
	}
}

func (d *draft) takeEnd(r *record) {
	d.absorb(r)
	d.announced = d.announced || r.site.announces
	if d.end != nil {
		d.Lines.add(r.at)
		return
	}
	d.Lines.addFirst(r.at)
	d.end, d.at, d.Elapsed, d.Echo, d.wording = r, r.time, r.elapsed, r.echo, r.wording|1
	start, end := r.period()
	d.Start, d.End = cmp.Or(d.Start, start), end
	if d.Elapsed < 0 && d.Start != 0 && d.End != 0 && d.Resolution < time.Second {
		d.Elapsed = time.Duration(d.End - d.Start)
	}
}

// period returns the start and end that a record of an attempt's end shows; 0 where it does not.
func (r *record) period() (start, end int64) {
	elapsed := int64(r.elapsed)
	switch {
	case r.time == 0 || r.site.stamp == event.Nearby:
		return 0, 0
	case r.site.stamp == event.AtStart && elapsed >= 0:
		return r.time, r.time + elapsed
	case r.site.stamp == event.AtStart:
		return r.time, 0
	case elapsed >= 0:
		return r.time - elapsed, r.time
	}
	return 0, r.time
}

// takeNote takes a line that says that the attempt failed and another will follow.
func (d *draft) takeNote(r *record) {
	d.absorb(r)
	d.Lines.add(r.at)
	d.announced = true
	if d.note == nil {
		d.note = r
	}
	d.failIfUntold()
	if d.End == 0 && r.site.stamp == event.Natural {
		d.End = r.time
	}
}

func (d *draft) failIfUntold() {
	if d.Outcome == NotLogged {
		d.Result = Result{Outcome: Failed, Failure: event.Unclassified}
	}
}
