// Package event is the vocabulary that log readers hand to the analysis: what one
// log record says about an attempt, free of any trace of its format.
package event

import "time"

// Unset marks a number or duration that the record does not carry. Zero is a real value.
const Unset = -1

// Event is one log record that says something about an attempt.
//
// Its strings may be views of the reader's buffer: they are valid only during the
// call that receives the event. Readers leave placeholders such as "-" and "null" out.
type Event struct {
	Pos Pos
	// Digest is a hash of the record without its envelope. It tells a record that was
	// delivered twice from two records that differ only in fields that have no role.
	// The events of one proxy line share it. Others may leave it 0 where an id, a fine time
	// and an elapsed time already tell them apart.
	Digest uint32
	// Wording identifies the log statement: a template, or the constant words of the
	// message. Two events of different wording may describe one attempt.
	Wording uint32
	// Statement is a hint that spares a sink comparisons, or 0. Events with the same one agree in
	// Kind, Direction, Layer, Stamp, Counting, Fallback, Succeeded, Announces, MaxAttempts,
	// Dependency, Method, Operation and Policy, and in whether they have a Path.
	Statement uint32

	Kind      Kind
	Direction Direction
	Layer     Layer
	Stamp     Stamp
	Counting  Counting
	Failure   Failure
	Breaker   Breaker
	Fallback  Fallback

	// Succeeded is set where the record reports success without a status.
	Succeeded bool
	// Announces is set on an End whose wording also promises a retry.
	Announces bool
	// Replay is set where the dependency answered from its idempotency store.
	Replay bool
	// UnitAssumed is set where neither name nor suffix gave the unit of Elapsed. The
	// analysis corrects it if the service's median then makes no sense.
	UnitAssumed bool
	// KeyLogged is set where the record has an idempotency key field, even an empty one.
	KeyLogged bool
	// VagueResult is set where ResultID is from a field, such as payment_id, that may hold the caller's own id.
	VagueResult bool

	// Time is in Unix nanoseconds, 0 if the record has none.
	Time int64
	// Resolution is the clock's step: a second, a millisecond or a microsecond. It is a
	// property of the spelling, so a time whose trailing zeros were cut may look coarser
	// than its neighbours; the analysis takes the finest that a service commonly shows.
	Resolution time.Duration

	Elapsed time.Duration
	// Wait is the planned wait before the next attempt.
	Wait time.Duration
	// RetryAfter is counted from Time; an HTTP date is converted, and never below zero.
	RetryAfter time.Duration
	// Timeout is the configured limit of one attempt: the overall timeout, else the sum
	// of the logged connect, pool-wait and read timeouts.
	Timeout time.Duration

	// Number is the record's counter, to be read as Counting says.
	Number int32
	// MaxAttempts includes the first attempt: a logged limit of retries is converted.
	MaxAttempts int32
	// Status is an HTTP status, GRPC(code), or 0.
	Status Status

	PoolActive, PoolPending, PoolMax int32
	// Total is a hash of a total or price that has no currency, and so may or may not be money; 0 if there is none.
	Total uint32

	// RequestID is also where a job id or another id that spans the attempts goes.
	RequestID, TraceID, SpanID, ParentID string
	BusinessKey, IdempotencyKey          string
	ResultID                             string
	// Amount is a decimal as logged.
	Amount, Currency string

	// Caller is the service that wrote the record, inbound or outbound.
	Caller string
	// Instance is a host, pod or process.
	Instance, Thread string
	// Dependency is a logged name, never a host: the analysis falls back on Host.
	Dependency string
	// Host is the URL's host and port, without credentials.
	Host string
	// Upstream is the server that a proxy or balancer picked for this attempt.
	Upstream string
	// Method is in upper case.
	Method string
	// Path is the URL's path as logged, ids included; Query is what follows the "?".
	Path, Query string
	// Item tells apart the things that one operation is called for where the path does
	// not: a SKU, a page, a line item.
	Item string
	// Operation is a logged operation, function, job class or RPC name.
	Operation string
	// Policy is the name of the retry, breaker or pool instance that wrote the record. It
	// stands in for the dependency only where nothing else names one.
	Policy string
}

// Blank is an event that says nothing. Readers start each event from it.
var Blank = Event{
	Elapsed: Unset, Wait: Unset, RetryAfter: Unset, Timeout: Unset,
	Number: Unset, MaxAttempts: Unset,
	PoolActive: Unset, PoolPending: Unset, PoolMax: Unset,
}

// Sink takes the events of one reading goroutine. It copies what it keeps.
type Sink interface {
	Add(*Event)
}

// Pos locates a record before line numbers are known: blocks of one file are read in
// parallel, so a record knows only its line within its block.
type Pos struct {
	Block, Line uint32
}

// Location is a resolved Pos.
type Location struct {
	// Input indexes the inputs, which are sorted by path.
	Input int
	// Line counts from 1, in the decompressed text.
	Line int64
}

// Kind is what an event says about its attempt.
type Kind uint8

// The kinds. Only End and Start are used for inbound records.
const (
	// None is a record that says nothing about an attempt; it never reaches a Sink.
	None Kind = iota
	// Start says that an attempt is being sent. Number is that attempt's.
	Start
	// End gives an attempt's outcome. Number is that attempt's.
	End
	// Retry says that an attempt failed and another will follow. Number, Status and
	// Failure are those of the failed attempt.
	Retry
	// GiveUp says that the call failed for good. Number is the last attempt's.
	GiveUp
	// Recovered says that the call succeeded after retries, in a line that may repeat the
	// last attempt's End. Number is the last attempt's.
	Recovered
	// State gives only a breaker's state, a pool's use or a fallback.
	State
)

// Direction tells a client's record from a server's.
type Direction uint8

// The directions. The analysis settles Unstated from the other records of the input.
const (
	Unstated Direction = iota
	Outbound
	Inbound
)

// Layer is the kind of program part that wrote the record.
type Layer uint8

// The layers.
const (
	// Application is the service's own code, or a retry library that wraps it.
	Application Layer = iota
	// Client is an HTTP client or SDK with a retry loop of its own, which can run inside
	// one attempt of the application.
	Client
	// Proxy is a reverse proxy or sidecar. One line gives an inbound End for what its
	// client was told and an outbound End, Exact-numbered, for each upstream attempt.
	Proxy
)

// Stamp says which moment Time is.
type Stamp uint8

// The moments.
const (
	// Natural is the moment that Kind names: the start for Start, else the attempt's end.
	Natural Stamp = iota
	// AtStart is the start of the attempt, on an End.
	AtStart
	// AfterWait is the end of the wait, on a Retry.
	AfterWait
	// Nearby is some moment of the call: good for ordering, not for measuring a wait.
	Nearby
)

// Counting says how to read Number.
type Counting uint8

// The ways to count.
const (
	// Uncounted records have no counter.
	Uncounted Counting = iota
	// Exact is the attempt's number from 1, where the library's convention is known.
	Exact
	// Attempts is a counter named for attempts or tries; the data decides its base.
	Attempts
	// Retries is a counter named for retries or resends; the data decides its base.
	Retries
	// Remaining counts down.
	Remaining
)

// Breaker is the state of a circuit breaker.
type Breaker uint8

// The states, from the least to the most restrictive.
const (
	NoBreaker Breaker = iota
	Closed
	HalfOpen
	Open
)

// Fallback says what a fallback reported in place of the failed call.
type Fallback uint8

// The fallbacks.
const (
	NoFallback Fallback = iota
	// FallbackUsed does not say what was reported.
	FallbackUsed
	FallbackSuccess
	// FallbackPending reported that the work is queued or undecided.
	FallbackPending
)
