package logs

import (
	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/logs/field"
	"github.com/retrylens/retrylens/ingest/logs/wording"
)

// evidence holds the roles of which a record needs one to be an event, unless its message
// makes it one.
const evidence = counters | errorRoles | 1<<field.Status | 1<<field.GRPCStatus | 1<<field.Method | 1<<field.URL |
	1<<field.Host | 1<<field.Request | 1<<field.Dependency | 1<<field.Direction | 1<<field.Step | 1<<field.Wait | 1<<field.Breaker |
	1<<field.Fallback | 1<<field.PoolActive | 1<<field.PoolPending | 1<<field.IdempotencyKey | 1<<field.ResultID

// telling holds the roles that promising looks at, or whose values can shift into one that it
// does. An elapsed time needs one of them, or a telling message, beside it.
const telling = evidence | 1<<field.NewState | 1<<field.Target | 1<<field.Outcome | 1<<field.Timeout | 1<<field.Event

// A key's interest is 0, messageInterest or fullInterest. The sum over a record is
// messageInterest only if its message alone could make it an event.
const (
	messageInterest = 1
	fullInterest    = 2
)

func (k *key) interest() int {
	switch {
	case telling.Has(k.Role), k.twin != nil, k.marks&proxyMark != 0:
		return fullInterest
	case k.Role == field.Message:
		return messageInterest
	}
	return 0
}

// isDull reports whether m cannot make an event of a record whose other keys have no interest.
func (m *message) isDull() bool {
	return m.reading.Source == wording.Nothing && m.reading.Hints&(wording.Outbound|wording.Fails) == 0 &&
		len(m.pairs) == 0 && m.object == "" && m.trace == ""
}

// promising spares describe the many records that plainly are no event.
func (p *Parser) promising(m *message) bool {
	switch {
	case m.reading.Source != wording.Nothing:
		return m.reading.Source != wording.Veto
	case p.filled&evidence != 0 || m.trace != "":
		return true
	case p.filled.Has(field.NewState) && breakerState(p.value(field.NewState)) != event.NoBreaker:
		return true
	}
	return p.filled.Has(field.Elapsed) &&
		(m.reading.Hints&(wording.Outbound|wording.Fails) != 0 || p.filled&(1<<field.Target|1<<field.Outcome) != 0)
}

// describe makes p.event from the record and its message, and reports whether there is one.
// What it decides may depend on the values of the volatile roles only through their facts.
func (p *Parser) describe(m *message) bool {
	ev := &p.event
	*ev = event.Blank
	ev.Pos = p.pos
	ambiguous := p.readTime()
	p.readIDs()
	p.readMoney()
	p.readWriter()
	p.readCounter()
	p.readTarget()
	said := p.readOutcome(m)
	if p.lesson != nil {
		p.lesson.stated = ev.Failure
	}
	p.readDurations()
	p.settleSleep(m)
	p.readStates(m)

	// In "sending update status=failed", the status is what is being sent.
	sending := m.reading.Hints&^wording.Outbound == wording.Starts && ev.Elapsed == event.Unset
	if p.filled&(1<<field.Outcome|1<<field.ErrorCode) != 0 && !sending && p.signs().call(m) {
		said.addTo(ev)
	}
	if m.reading.Apply(ev).Source == wording.Nothing {
		ev.Kind = p.kind(m, said)
	} else if ev.Kind != event.State && ev.Kind != event.Start && !ev.Succeeded {
		said.succeeded = false
		said.addTo(ev)
	}
	p.settleStates(m)
	p.settleStep()
	if ev.Direction == event.Unstated || p.filled&(1<<field.Direction|1<<field.Step) != 0 {
		ev.Direction = p.direction(m)
	}
	if ev.Kind == event.None || p.givesTotals(m) || ev.Direction == event.Inbound && !p.asInbound() {
		return false
	}
	if ev.Wording == 0 {
		ev.Wording = m.statement()
	}
	if ev.Time == 0 {
		p.tally.usage.noteAmbiguous(ambiguous, p.pos)
	}
	return true
}

func setIfEmpty(s *string, value string) {
	if *s == "" {
		*s = value
	}
}
