package ingest

import (
	"cmp"
	"slices"

	"github.com/retrylens/retrylens/ingest/envelope"
	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/internal/view"
	"github.com/retrylens/retrylens/ingest/logs"
)

// maxExamples is the number of unreadable records that an Input locates.
const maxExamples = 10

// counts are indexed by verdict.
type counts [logs.Unreadable + 1]count

type count struct {
	n int64
	// first holds the earliest positions, in order.
	first []event.Pos
}

// comparePos orders the records of one input, whose blocks are numbered in order.
func comparePos(a, b event.Pos) int {
	return cmp.Compare(uint64(a.Block)<<32|uint64(a.Line), uint64(b.Block)<<32|uint64(b.Line))
}

func (c *count) note(pos event.Pos) {
	if len(c.first) == maxExamples {
		if comparePos(pos, c.first[maxExamples-1]) > 0 {
			return
		}
		c.first = c.first[:maxExamples-1]
	}
	if c.first == nil {
		c.first = make([]event.Pos, 0, maxExamples)
	}
	i := len(c.first)
	for i > 0 && comparePos(pos, c.first[i-1]) < 0 {
		i--
	}
	c.first = slices.Insert(c.first, i, pos)
}

// tally is the consumer that parses records and counts what became of them.
type tally struct {
	parser *logs.Parser
	counts counts
	known  logs.Known
}

func (t *tally) take(record *envelope.Entry, pos event.Pos, wrapped bool) {
	c := &t.counts[parse(t.parser, record, pos, wrapped)]
	c.n++
	c.note(pos)
}

func (t *tally) takeKnown(text string, pos event.Pos) (string, event.Pos) {
	return t.parser.ParseKnown(text, pos, &t.known)
}

func parse(parser *logs.Parser, record *envelope.Entry, pos event.Pos, wrapped bool) logs.Verdict {
	var ctx *logs.Context
	if wrapped {
		ctx = &record.Context
	}
	switch {
	case record.Fate == envelope.Broken:
		return logs.Unreadable
	case record.Fate == envelope.Irrelevant:
		return logs.Ignored
	case record.Fields != nil:
		return parser.ParsePairs(record.Fields, pos, ctx)
	}
	return parser.Parse(view.Bytes(record.Text), pos, ctx)
}

func (t *tally) settle(in *input) {
	in.Usage.Merge(t.parser.TakeUsage())
	for v, k := range t.known {
		if k.Count > 0 {
			t.counts[v].n += k.Count
			t.counts[v].note(k.First)
		}
	}
	t.known = logs.Known{}
	for v := range t.counts {
		from, to := &t.counts[v], &in.counts[v]
		to.n += from.n
		for _, pos := range from.first {
			to.note(pos)
		}
		from.n, from.first = 0, from.first[:0]
	}
}
