package analyze

import (
	"time"

	"github.com/retrylens/retrylens/ingest/event"
)

// Attempt is one try at sending a request, or a server's record of one.
type Attempt struct {
	Figures

	RequestID, IdempotencyKey, ResultID string
	Amount, Currency                    string
	Instance, Upstream                  string

	// Lines are the first few records that describe the attempt, the best one first.
	Lines Lines

	// call and up tie the attempt to its request. up is the inbound record that it was made
	// for or, for an inbound record, the client's attempt that it answers.
	call *Call
	up   *Attempt
}

// Figures are the part of an attempt that holds no pointer, and so is stored as it is.
type Figures struct {
	// Number counts from 1, whatever the log's own counter does.
	Number int
	// Result is what the caller saw.
	Result
	// Server is what the dependency's own record says; NotLogged if there is none.
	Server Result

	// Start and End are in Unix nanoseconds, 0 where the log does not show them. Time is
	// the start, else the nearest moment that was logged.
	Start, End, Time int64
	// Resolution is the step of the clock that gave those times.
	Resolution time.Duration
	// Wait is the wait before this attempt.
	Wait Wait
	// Elapsed, RetryAfter and Timeout are event.Unset where they are not logged.
	Elapsed, RetryAfter, Timeout time.Duration

	// Total is as in event.Event.
	Total uint32

	// planned is the logged wait after this attempt, or event.Unset.
	planned time.Duration
	// logged is the log's own counter, from 1; 0 if it has none.
	logged int
	// server is the index of the operation of the record that a client's attempt is paired with.
	server int
	// trace is the hash of the trace id, or 0.
	trace uint64
	// wording identifies the statement that logged the attempt's end; 0 if none did.
	wording uint32
	gauges

	Replay bool
	// Echo marks an attempt whose record equals an earlier one but may be a real repeat.
	// It is counted, and is never a second execution.
	Echo bool
	// keyLogged is set where a record has an idempotency key field, even an empty one.
	keyLogged bool
	// announced is set where a line promises another attempt.
	announced bool
	// implied attempts have no record of their own.
	implied bool
	// ambiguous is set where the attempt before this one could have been another.
	ambiguous bool
	// paired is set on a client's attempt and a server's record that are the same attempt.
	paired bool
}

// gauges are the states that a record shows in passing.
type gauges struct {
	poolActive, poolPending, poolMax int32
	breaker                          event.Breaker
}

// Settled returns the attempt's result once the server's record is taken into account.
func (a *Attempt) Settled() Result {
	if a.Outcome != Success && a.Server.Outcome != NotLogged && a.Server.Outcome != Unknown {
		return a.Server
	}
	return a.Result
}

// Last returns the latest moment known of the attempt.
func (a *Attempt) Last() int64 { return max(a.End, a.Time) }

// Lines is a short list of locations that needs no allocation.
type Lines struct {
	n  int
	at [4]event.Location
}

// All returns the locations.
func (l *Lines) All() []event.Location { return l.at[:l.n] }

// First returns the location of the record that describes the attempt best.
func (l *Lines) First() event.Location { return l.at[0] }

func (l *Lines) add(at event.Location) {
	if l.n < len(l.at) {
		l.at[l.n] = at
		l.n++
	}
}

func (l *Lines) addFirst(at event.Location) {
	copy(l.at[1:], l.at[:])
	l.at[0] = at
	l.n = min(l.n+1, len(l.at))
}

// texts returns the strings that an attempt borrows from its records.
func (a *Attempt) texts() [7]*string {
	return [...]*string{&a.RequestID, &a.IdempotencyKey, &a.ResultID, &a.Amount, &a.Currency, &a.Instance, &a.Upstream}
}
