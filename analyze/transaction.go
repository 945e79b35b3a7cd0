package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylens/retrylens/ingest/event"
)

// Transaction is the calls that share a business key, a dependency, an operation, the thing
// that it is done to and the amount, across requests. Reads make none. A write without a
// business key is a transaction by itself.
type Transaction struct {
	BusinessKey string
	Operation   *Operation
	// Calls are in time order. An inbound one is a server's record that no client logged.
	Calls []*Call
	// Upper is set where deeper writes carry this one out, and say better what happened.
	Upper bool
	// Related are all the calls of the key, in time order.
	Related []*Call
}

// Checked reports whether a successful GET of the same dependency came after a call, in its
// request or under its key.
func (t *Transaction) Checked(c *Call) bool {
	return c.Checked || slices.ContainsFunc(recent(t.Related, nearby), func(o *Call) bool { return o.checks(c) })
}

// groupTransactions sorts calls, which are in time order, into w.transactions.
func (w *worker) groupTransactions(calls []*Call) {
	w.transactions, w.transactionCalls = w.transactions[:0], append(w.transactionCalls[:0], calls...)
	w.splitCalls(w.transactionCalls, calls, 0)
}

// splitCalls splits calls by operation, caller, item and amount, one level at a time.
func (w *worker) splitCalls(calls, related []*Call, level int) {
	var compare func(a, b *Call) int
	switch {
	case level == 4 || len(calls) == 1:
		w.transactions = append(w.transactions, Transaction{
			BusinessKey: calls[0].BusinessKey, Operation: calls[0].Operation, Calls: slices.Clip(calls), Related: related,
			Upper: slices.ContainsFunc(calls, func(c *Call) bool { return c.Upper }),
		})
		return
	case level == 0:
		compare = byOperation
	case level == 1:
		compare = callerOrder(calls)
	case level == 2:
		compare = itemOrder(calls)
	default:
		shareAmounts(calls)
		compare = byAmount
	}
	slices.SortStableFunc(calls, compare)
	for len(calls) > 0 {
		size := 1
		for size < len(calls) && compare(calls[0], calls[size]) == 0 {
			size++
		}
		w.splitCalls(calls[:size], related, level+1)
		calls = calls[size:]
	}
}

// byOperation puts clients' calls before servers' records, and takes two callers of one operation for equal.
func byOperation(a, b *Call) int {
	x, y := a.Operation, b.Operation
	if x == y {
		return 0
	}
	return cmp.Or(cmp.Compare(bit(a.Inbound), bit(b.Inbound)), strings.Compare(x.Dependency.Name, y.Dependency.Name), strings.Compare(x.Name, y.Name))
}

// callerOrder returns what keeps callers of one operation apart. Two services that send the same
// amount to a named dependency at different times have both charged it; two that do so in one
// request are layers, and two that send no amount each have their own business there.
func callerOrder(calls []*Call) func(a, b *Call) int {
	for i, c := range calls[1:] {
		previous := calls[i]
		if a, b := previous.First(), c.First(); previous.Operation != c.Operation && (a.Amount == "" || b.Amount == "" ||
			c.Operation.Dependency.Name == Unnamed || a.RequestID == b.RequestID || b.Time <= previous.Final().Last()+int64(clockSkew)) {
			return func(a, b *Call) int { return cmp.Compare(a.Operation.Index, b.Operation.Index) }
		}
	}
	return noOrder
}

func noOrder(*Call, *Call) int { return 0 }

// itemOrder returns what tells the items apart among calls to one operation. Where one request
// sends several URLs, each is an item. Otherwise queries are signatures and the like, and so are
// paths if every call sends the same amount: the id in them was made anew for each submission.
func itemOrder(calls []*Call) func(a, b *Call) int {
	oneAmount, onePath, path := true, true, uint64(0)
	for i, c := range calls {
		if i > 0 && c.called != calls[i-1].called && c.SameRequest(calls[i-1]) && c.called.path != 0 && calls[i-1].called.path != 0 {
			return byTarget
		}
		amount := c.First().Amount
		oneAmount = oneAmount && amount != "" && sameAmount(amount, calls[0].First().Amount)
		// The line of a failure may lack the step that the line of a success names.
		if c.Succeeded() || c.called.path&itemBits != 0 || !sharesPath(c, calls) {
			onePath, path = onePath && agree(path, c.called.path), cmp.Or(path, c.called.path)
		}
	}
	switch {
	case onePath:
		return noOrder
	case oneAmount:
		return byItem
	}
	return byPath
}

// sharesPath reports whether one of the calls names an item at the path that c gives without one.
func sharesPath(c *Call, calls []*Call) bool {
	return slices.ContainsFunc(recent(calls, nearby), func(o *Call) bool { return o.called.path&itemBits != 0 && samePath(c.called.path, o.called.path) })
}

func byItem(a, b *Call) int { return cmp.Compare(a.called.path&itemBits, b.called.path&itemBits) }
func byPath(a, b *Call) int { return cmp.Compare(a.called.path, b.called.path) }

func byTarget(a, b *Call) int {
	return cmp.Or(byPath(a, b), cmp.Compare(a.called.query, b.called.query))
}

// shareAmounts gives a call whose lines have no amount or currency those of the call nearest in time.
func shareAmounts(calls []*Call) {
	for i, c := range calls {
		own := c.First()
		if own.Amount != "" && own.Currency != "" {
			continue
		}
		var nearest *Attempt
		for _, o := range neighbours(calls, i) {
			a := o.First()
			adds := a.Amount != "" && sameAmount(a.Amount, own.Amount) && (own.Amount == "" || a.Currency != "")
			if adds && (nearest == nil || abs(a.Time-own.Time) < abs(nearest.Time-own.Time)) {
				nearest = a
			}
		}
		if nearest != nil {
			own.Amount, own.Currency = cmp.Or(own.Amount, nearest.Amount), cmp.Or(own.Currency, nearest.Currency)
		}
	}
}

func byAmount(a, b *Call) int {
	x, y := a.First(), b.First()
	return cmp.Or(strings.Compare(event.PlainDecimal(x.Amount), event.PlainDecimal(y.Amount)), strings.Compare(strings.ToUpper(x.Currency), strings.ToUpper(y.Currency)))
}

// sameAmount reports whether two amounts are equal, or one is missing.
func sameAmount(a, b string) bool {
	return a == b || agree(event.PlainDecimal(a), event.PlainDecimal(b))
}
