package logs

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/logs/field"
)

// readIDs is left out for the values that asCopy says it would only copy. Keep the two in step.
func (p *Parser) readIDs() {
	ev := &p.event
	ev.RequestID, ev.TraceID, ev.SpanID = p.value(field.RequestID), p.value(field.TraceID), p.value(field.SpanID)
	if ev.TraceID != "" {
		ev.TraceID = bareTraceID(ev.TraceID)
	}
	if p.prefixed {
		setIfEmpty(&ev.RequestID, p.line.RequestID)
		setIfEmpty(&ev.TraceID, p.line.TraceID)
		setIfEmpty(&ev.SpanID, p.line.SpanID)
	}
	setIfEmpty(&ev.TraceID, p.ctx.TraceID)
	setIfEmpty(&ev.SpanID, p.ctx.SpanID)
	ev.ParentID, ev.ResultID = p.value(field.ParentID), p.value(field.ResultID)
	ev.VagueResult = p.vague(field.ResultID)
	if p.filled.Has(field.BusinessKey) {
		p.readBusinessKey()
	}
	if ev.KeyLogged = p.marks&keyMark != 0; ev.KeyLogged {
		ev.IdempotencyKey = strings.Trim(p.value(field.IdempotencyKey), `"`)
	}
	ev.Replay = isTrue(p.value(field.Replay))
}

func (p *Parser) readMoney() {
	ev := &p.event
	ev.Amount, ev.Currency, ev.Total = "", p.value(field.Currency), 0
	switch amount := p.value(field.Amount); {
	case amount == "":
	case p.vague(field.Amount) && ev.Currency == "": // a total of anything
		p.drop(field.Amount)
		ev.Total = uint32(xxh3.HashString(event.PlainDecimal(amount))) | 1
	default:
		p.readAmount(amount)
	}
}

// readBusinessKey is wary, because a value that unrelated writes share would show them as
// duplicates: order=desc, or the transaction.id that Elastic APM gives a whole request.
func (p *Parser) readBusinessKey() {
	c := &p.cells[field.BusinessKey]
	switch {
	case c.key.Vague && !strings.ContainsAny(c.value, "0123456789"),
		c.key.mayBeAPM() && p.event.TraceID != "":
		p.drop(field.BusinessKey)
	case c.value[0] == '\'': // Python's repr
		p.event.BusinessKey = strings.Trim(c.value, "'")
	default:
		p.event.BusinessKey = c.value
	}
}

func (k *key) mayBeAPM() bool { return k.name == "transaction.id" && !k.Chosen() }

// longestBareID is the length of a UUID.
const longestBareID = 36

// bareTraceID returns the trace id in a W3C traceparent or in Google's projects/p/traces/id.
// Other values of a field called trace, such as a stack trace, are no id.
func bareTraceID(id string) string {
	const traceparent, longest = len("00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"), 128
	switch {
	case len(id) <= longestBareID:
		return id
	case len(id) == traceparent && id[2] == '-':
		return id[3:35]
	case len(id) > longest || strings.ContainsAny(id, " \n"):
		return ""
	}
	return id[strings.LastIndexByte(id, '/')+1:]
}
