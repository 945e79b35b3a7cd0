// Package analyze rebuilds attempts, calls, requests and transactions from events, and
// counts them. It knows no log format and judges nothing.
//
// Events are grouped twice: by request, where lines become attempts and calls, and then by
// business or idempotency key, where calls become transactions. Each grouping is a
// partitioned store of plain bytes, and each partition is analysed alone.
package analyze

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/retrylens/retrylens/analyze/store"
	"github.com/retrylens/retrylens/ingest/event"
)

// Options are what the analysis needs to be told. All functions must be set.
type Options struct {
	Workers int
	// Memory is the budget for records, in bytes.
	Memory int64
	// Abort must cancel the context of the reading and of Run: records were lost.
	Abort func(cause error)
	// Since and Until bound the period that is counted and observed, in Unix nanoseconds;
	// 0 leaves a side open, and Until is exclusive. Everything is rebuilt regardless.
	Since, Until int64
	// Name returns a dependency's name for one of its aliases.
	Name func(dependency string) string
	// Selects reports whether a dependency is counted and observed.
	Selects func(dependency string) bool
	// Traits returns an operation's traits, given what its method says.
	Traits func(dependency, operation string, byMethod Effect) Traits
}

// Locator resolves the position of a record. It is called concurrently.
type Locator func(event.Pos) event.Location

// Analysis takes events through its sinks and is then run once.
type Analysis struct {
	opts     Options
	pool     *store.Pool
	requests *store.Store
	keyed    *store.Store
	// carriers holds the groups of each business key until the shared keys are known.
	carriers *store.Store
	table    *siteTable

	mu      sync.Mutex
	intakes []*intake
	survey  *survey
	story   *story
}

// New returns an empty analysis, which must be closed.
func New(opts Options) *Analysis {
	pool := store.NewPool(opts.Memory, opts.Workers, opts.Abort)
	return &Analysis{
		opts: opts, pool: pool, requests: store.New(pool), keyed: store.New(pool), carriers: store.New(pool),
		table: newSiteTable(),
	}
}

// Close frees the records and removes the temporary files.
func (a *Analysis) Close() error {
	a.pool.Close()
	return errors.Join(a.requests.Close(), a.keyed.Close(), a.carriers.Close())
}

// NewSink returns a sink for one reading goroutine.
func (a *Analysis) NewSink() event.Sink {
	a.mu.Lock()
	defer a.mu.Unlock()
	in := &intake{sites: a.table, writer: a.requests.NewWriter(), carriers: a.carriers.NewWriter()}
	a.intakes = append(a.intakes, in)
	return in
}

// Survey ends the intake. It returns the summary with its times, dependencies and
// operations, which Run then fills in and narrows to what was selected.
func (a *Analysis) Survey() *Summary {
	for _, in := range a.intakes {
		for id := range in.censuses {
			a.table.sites[id].census.merge(&in.censuses[id])
		}
	}
	a.intakes = nil
	a.survey = takeSurvey(a.table, &a.opts)
	return a.survey.summary
}

// Run rebuilds everything, after Survey. newObserver is called once for each worker, before any starts.
func (a *Analysis) Run(ctx context.Context, locate Locator, newObserver func() Observer) error {
	shared, err := a.findSharedKeys(ctx)
	if err != nil {
		return err
	}
	workers := make([]*worker, a.opts.Workers)
	for i := range workers {
		workers[i] = a.newWorker(locate, newObserver(), shared)
	}
	err = a.eachPartition(ctx, func(i, partition int) error {
		return workers[i].reader.Drain(a.requests, partition, workers[i].rebuildGroup)
	})
	if err = errors.Join(err, a.requests.Close()); err != nil {
		return err
	}
	err = a.eachPartition(ctx, func(i, partition int) error {
		return workers[i].reader.Drain(a.keyed, partition, workers[i].rebuildKey)
	})
	if err != nil {
		return err
	}
	for _, w := range workers {
		w.tally.countPending()
	}
	for _, w := range workers[1:] {
		workers[0].tally.merge(&w.tally)
	}
	workers[0].tally.writeTo(a.survey.summary)
	return nil
}

func (a *Analysis) eachPartition(ctx context.Context, visit func(worker, partition int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int32
	for worker := range a.opts.Workers {
		group.Go(func() error {
			for ctx.Err() == nil {
				partition := int(taken.Add(1)) - 1
				if partition >= a.pool.Partitions() {
					return nil
				}
				if err := visit(worker, partition); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// scope is the part of the input that is counted and observed.
type scope struct{ since, until int64 }

func (s *scope) overlaps(from, to int64) bool {
	return to == 0 || to >= s.since && (s.until == 0 || from < s.until)
}

func (s *scope) covers(c *Call) bool {
	return c.Operation.Dependency.selected && s.overlaps(c.First().Time, c.Final().Last())
}

// worker analyses partitions for one goroutine. Its lists are scratch space, used again for every group.
type worker struct {
	*siteTable
	operations []*Operation
	locate     Locator
	observer   Observer
	scope      scope
	story      *story
	tally      tally
	reader     store.Reader
	keyed      *store.Writer
	shared     sharedKeys

	// by and requestID describe the group in hand.
	by        grouping
	requestID string
	request   Request
	own       ownKey

	recordArena arena[record]
	drafts      arena[draft]
	loopArena   arena[loop]
	implied     arena[Attempt]

	records                  []*record
	started, ended, sequence []*draft
	inbound, outbound        []*draft
	loops, waiting, headless []*loop
	clients, servers         []*Attempt
	calls, transactionCalls  []*Call
	transactions             []Transaction
	key, payload             []byte
}

func (a *Analysis) newWorker(locate Locator, observer Observer, shared sharedKeys) *worker {
	v := a.survey
	w := &worker{
		siteTable: a.table, operations: v.operations, locate: locate, observer: observer, story: a.story,
		scope: scope{a.opts.Since, a.opts.Until}, keyed: a.keyed.NewWriter(), shared: shared,
	}
	w.tally = tally{
		scope: &w.scope, step: stepFor(time.Duration(v.summary.Last - v.summary.First)),
		operations:   make([]*Stats, len(v.operations)),
		dependencies: make([]dependencyTally, len(v.summary.Dependencies)),
		services:     make([]serviceTally, len(v.summary.Services)),
	}
	return w
}
