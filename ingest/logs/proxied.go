package logs

import (
	"slices"
	"strings"
	"time"

	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/internal/view"
	"github.com/retrylens/retrylens/ingest/logs/field"
	"github.com/retrylens/retrylens/ingest/logs/proxy"
)

// proxySink passes on the events of a proxy's record. It adds the digest, so that a line
// that turns out not to be a proxy's is not hashed for nothing.
type proxySink Parser

func (s *proxySink) Add(ev *event.Event) {
	p := (*Parser)(s)
	ev.Digest = p.digest(ev.Time != p.ctx.Time && ev.Resolution < time.Second)
	p.tally.proxyEvents++
	p.tally.usage.span(ev.Time)
	p.sink.Add(ev)
}

// readProxyLine reads text if it is an access or error line.
func (p *Parser) readProxyLine(text string) (Verdict, bool) {
	base := &p.proxyBase
	base.Pos, base.Time, base.Resolution = p.pos, p.ctx.Time, p.ctx.Resolution
	base.Caller, base.Instance, base.TraceID = p.ctx.Caller, p.ctx.Instance, p.ctx.TraceID
	p.tally.proxyEvents = 0
	return p.countProxy(proxy.ParseLine(text, base, p.zone, (*proxySink)(p)))
}

// rereadWithSlots starts the record again, now gathering the fields that a proxy logs.
// Parsers that never meet a proxy are spared that work.
func (p *Parser) rereadWithSlots() Verdict {
	p.keys.slotting = true
	p.forget()
	if p.given != nil {
		return p.ParsePairs(p.given, p.pos, p.ctx)
	}
	return p.Parse(view.Bytes(p.text), p.pos, p.ctx)
}

// readProxyFields reads the record's fields if they are a proxy's.
func (p *Parser) readProxyFields() (Verdict, bool) {
	for slot := range p.slots {
		if p.slotted&(1<<slot) == 0 {
			p.slots[slot] = ""
		}
	}
	if !isJSON(p.text) && strings.Contains(p.text, ", ") {
		p.slots.ReadLists(p.text)
	}
	p.event = event.Blank
	p.event.Pos = p.pos
	p.readTime()
	p.readIDs()
	p.readMoney()
	p.readWriter()
	p.tally.proxyEvents = 0
	verdict, ok := p.countProxy(proxy.Emit(&p.slots, &p.event, p.zone, (*proxySink)(p)))
	if ok {
		// The proxy's own fields were read, but not by role.
		p.unseen = slices.DeleteFunc(p.unseen, func(k *key) bool { return k.slotted })
		p.filled &^= field.Durations
		p.confirmKeys()
		p.countFields()
	}
	return verdict, ok
}

func (p *Parser) countProxy(format string, ok bool) (Verdict, bool) {
	if !ok {
		return Ignored, false
	}
	p.tally.usage.Formats[format]++
	if p.tally.proxyEvents == 0 {
		return Ignored, true
	}
	return Used, true
}
