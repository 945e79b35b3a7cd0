package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrylens/retrylens/analyze"
	"github.com/retrylens/retrylens/internal/words"
	"github.com/retrylens/retrylens/rules/policy"
)

var duplicateWindow = duration("within", 24*time.Hour, "executions further apart than this are separate transactions")

var duplicateTransaction = &Rule{
	ID:          "duplicate-transaction",
	Summary:     "A write ran more than once for one business key.",
	Unit:        "transaction",
	Fix:         "Reconcile the listed keys. Then send an idempotency key made from the business key, the same on every attempt and every resubmission.",
	Settings:    []policy.Setting{duplicateWindow},
	Servers:     true,
	Lacks:       needs(ifWrites(businessKey)),
	Transaction: noteDuplicates,
	Judge:       judgeDuplicates,
}

// Parts of the tally for repeats that count only if they are the exception.
const (
	// twiceUnstated is two successes of an operation that may be a read.
	twiceUnstated = "twice, effect unstated"
	// twiceInRequest is separate calls of one request with nothing to show that they were for the same thing.
	twiceInRequest = "twice in one request"
)

func noteDuplicates(n *Notes, t *analyze.Transaction) {
	if t.Upper || t.BusinessKey == "" {
		return
	}
	for _, repeat := range t.Repeats(n.Duration(duplicateWindow, t.Operation)) {
		if !t.Operation.Repeatable {
			noteDuplicate(n.OfKey(t), repeat)
			continue
		}
		// An operation that may run again must still not be repeated by its own retries.
		for _, c := range t.Calls {
			if own := slices.DeleteFunc(slices.Clone(repeat), func(e analyze.Execution) bool { return e.Call != c }); len(own) > 1 {
				noteDuplicate(n.OfKey(t), own)
			}
		}
	}
}

// noteDuplicate decides how sure a repeat is, as the table on the rule's page does.
func noteDuplicate(t *Tally, repeat []analyze.Execution) {
	if !covered(repeat) {
		return
	}
	var acted []analyze.Execution
	unanswered, open := 0, 0
	for _, e := range repeat {
		if e.Certainty() == analyze.Acted {
			acted = append(acted, e)
		}
		if e.Certainty() >= analyze.Unlogged {
			open++
		}
		if e.Outcome == analyze.Unknown && e.Certainty() >= analyze.MaybeActed {
			unanswered++
		}
	}
	writes := t.Operation.Effect == analyze.Write
	l := Listing{Ledger: Duplicates, Confidence: Possible}
	switch {
	case writes && len(acted) > 1 && withinOneRequest(acted):
		if acted[0].Call.KeyInherited {
			return
		}
		t, l.Confidence = t.Part(twiceInRequest), Confirmed
	case writes && len(acted) > 1 && acted[0].Call.SamePath(acted[1].Call):
		l.Confidence = Confirmed
	case writes && len(acted) > 1:
		t.Add("paths", 1)
	case unanswered > 0 && open > 1:
	case len(acted) > 1 && slices.ContainsFunc(acted, func(e analyze.Execution) bool { return !e.Call.SameRequest(acted[0].Call) }):
		t = t.Part(twiceUnstated)
	case writes && len(acted) == 1 && repeat[0].Certainty() == analyze.UnlikelyActed:
		t, l.Confidence = t.Part(string(Unlikely)), Unlikely
	default:
		return
	}
	if l.Confidence == Confirmed && differInTotals(acted) {
		l.Confidence = Possible
		t.Add("totals", 1)
	}
	if l.Confidence != Unlikely {
		repeat = slices.DeleteFunc(slices.Clone(repeat), func(e analyze.Execution) bool {
			return e.Certainty() == analyze.UnlikelyActed || e.Certainty() == analyze.Unlogged && unanswered == 0
		})
	}
	l.Extra = len(repeat) - 1
	t.list(l, repeat)
	t.Add("extra", int64(l.Extra))
	t.Add("doubtful", int64(len(repeat)-len(acted)))
	t.CaseIn(int64(len(acted)<<20+l.Extra), repeat[0].Call, callsOf(repeat))
}

// withinOneRequest reports whether the executions are separate calls of one request, each
// of which was seen to succeed, so that nothing suggests a second try.
func withinOneRequest(acted []analyze.Execution) bool {
	for i, e := range acted[1:] {
		if previous := acted[i]; e.Call == previous.Call || previous.Outcome != analyze.Success || !e.Call.SameRequest(previous.Call) {
			return false
		}
	}
	return true
}

// differInTotals reports whether each execution is a call with a total of its own. If that is
// the amount, they are different payments.
func differInTotals(acted []analyze.Execution) bool {
	seen := map[uint32]bool{0: true}
	for _, e := range acted {
		total := e.Call.First().Total
		if seen[total] {
			return false
		}
		seen[total] = true
	}
	return true
}

func judgeDuplicates(p *Pass) {
	for _, t := range p.Tallies() {
		// Repeats that many keys show are how the operation works: a read, or one call for each item or step.
		shareOfKeys := func(part *Tally) float64 {
			return float64(part.Cases) / float64(max(t.Operation.Keyed-part.Sum("extra"), 1))
		}
		if part := t.Part(twiceUnstated); shareOfKeys(part) < 0.5 {
			t.Merge(part)
		}
		switch part := t.Part(twiceInRequest); {
		case part.Cases < 3 || shareOfKeys(part) < 0.1:
			t.Merge(part)
		case shareOfKeys(part) < 0.5 || slices.ContainsFunc(part.listed, func(l Listing) bool { return l.Amount != "" }):
			for i := range part.listed {
				part.listed[i].Confidence = Possible
			}
			t.Merge(part)
			t.Add("common", 1)
		}
		unlikely := t.Part(string(Unlikely))
		switch {
		case t.Cases > 0:
			f := duplicateFinding(t)
			f.Listed = append(f.Listed, unlikely.Finding(Low, "").Listed...)
			p.Report(f)
		case unlikely.Cases > 0:
			f := unlikely.Finding(Low, fmt.Sprintf("%s succeeded after a 500 or 502, which now and then follows a commit. Listed for reconciliation only.",
				words.Count(unlikely.Cases, "transaction")))
			f.Confidence = Unlikely
			p.Report(f)
		}
	}
}

func duplicateFinding(t *Tally) Finding {
	for _, l := range t.listed {
		t.Label(string(l.Confidence), 1)
	}
	f := t.Finding(Critical, "")
	confirmed, possible := t.labels[string(Confirmed)], t.labels[string(Possible)]
	extra := words.Count(t.Sum("extra"), "extra execution") + worth(f.Listed)
	if possible > 0 || t.Sum("doubtful") > 0 {
		extra = "up to " + extra
	}
	switch {
	case possible == 0:
		f.Message = fmt.Sprintf("%s ran more than once: %s.", words.Count(confirmed, "transaction"), extra)
	case confirmed > 0:
		f.Message = fmt.Sprintf("%s ran more than once, and %s more may have: %s.",
			words.Count(confirmed, "transaction"), words.Number(possible), extra)
	default:
		f.Message = fmt.Sprintf("%s may have run more than once: %s.", words.Count(possible, "transaction"), extra)
		lacks := "the dependency's own record of the attempts that got no answer"
		if t.Sum("paths") > 0 {
			lacks = "whether the different ids in their paths stand for one payment"
		}
		if t.Sum("totals") > 0 {
			lacks = "whether their differing `total` or `price` is the amount: log a currency, or use --field amount=NAME"
		}
		if t.Sum("common") > 0 {
			lacks = "what tells the calls of one request apart, since many keys show this: map it with --field item=NAME, or set `repeatable`"
		}
		f = f.Possible(lacks)
		if t.Operation.Effect != analyze.Write {
			f = f.Possible("whether the operation writes: log `method`, or set `write` in the policy file")
		}
	}
	return f
}
