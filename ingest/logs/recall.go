package logs

import (
	"strings"

	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/internal/octet"
	"github.com/retrylens/retrylens/ingest/internal/view"
	"github.com/retrylens/retrylens/ingest/logs/field"
)

// volatile are the roles whose values change from line to line of one statement. They are
// holes, like the values without a role; all others are a part of the runs.
const volatile = ids | 1<<field.Time | 1<<field.StartTime | 1<<field.Nanos | 1<<field.Amount | 1<<field.Instance |
	1<<field.Machine | 1<<field.Thread | 1<<field.URL | 1<<field.Item | 1<<field.Client |
	1<<field.Elapsed | 1<<field.Wait | 1<<field.RetryAfter

// stencils is a cache of the parser's own results.
type stencils struct {
	// records holds whole records, and messages what follows a logger's prefix.
	records, messages *node
	// size is the memory that matching touches, roughly.
	size int
	// hits and misses count the records of this term that a stencil did and did not fit.
	hits, misses int
	tutor        tutor

	matcher
	subject []byte
	// missed holds the last two lines that ParseKnown found no stencil for.
	missed [2]uint32
}

func (all *stencils) forget() {
	all.records, all.messages, all.size = deadEnd, deadEnd, 0
	clear(all.tutor.sighted)
}

// stencil is what the parser made of a line that had the same runs.
type stencil struct {
	format  format
	verdict Verdict
	// dull is set if no values in the holes can make an event, apart from a message.
	dull bool
	// message is where a dull line has its message, if hasMessage says that this is a hole.
	hasMessage bool
	message    span
	// steady are the values that are wild bytes.
	steadyCount uint8
	steady      [maxSteady]span
	// silent is the message that was there, if it has no escapes and isSilent holds for it.
	silent string

	// The line's record, as it was before describe.
	filled field.Set
	marks  marks
	// event is the line's, which a recipe turns into that of another.
	event event.Event
	// stated is the failure that the fields alone gave, which a guess at a unit relies on.
	stated event.Failure
	// full serves any line, and quick one without prefix and envelope.
	full, quick recipe
}

// Known counts the lines that ParseKnown has read by their verdict, Ignored or Used, and locates the first of each.
type Known [Unreadable]struct {
	Count int64
	First event.Pos
}

// ParseKnown is a short cut for Parse. It reads the lines at the start of text for as long as
// a stencil fits each and the next begins another record, and returns the rest.
func (p *Parser) ParseKnown(text string, pos event.Pos, known *Known) (rest string, restPos event.Pos) {
	all := &p.stencils
	if all.records == deadEnd {
		return text, pos
	}
	for p.begin("", nil, pos, nil); ; p.pos.Line++ {
		s, end := all.match(all.records, text, 0)
		if s == nil {
			all.missed[p.pos.Line%2] = p.pos.Line
			return text, p.pos
		}
		next := end + 1
		if octet.Byte(text, end) == '\r' {
			next++
		}
		line, rest := octet.Slice(text, 0, end), octet.Slice(text, next, len(text))
		if octet.Byte(text, next-1) != '\n' || !isASCIIGraphic(octet.Byte(text, next)) || s.format != jsonFormat && !startsWithPair(rest) {
			return text, p.pos
		}
		if p.text = line; !p.fill(s, line) {
			return text, p.pos
		}
		k := &known[p.conclude(s)]
		if k.Count++; k.Count == 1 {
			k.First = p.pos
		}
		text = rest
	}
}

func isASCIIGraphic(c byte) bool { return ' ' < c && c <= '~' }

// recall reads the record that has begun by a stencil, or else lets the tutor see it. body
// is the record, or its message if it has a prefix.
func (p *Parser) recall(body string) (Verdict, bool) {
	if !p.skims || len(p.ctx.Pairs) > 0 || p.prefixed && len(p.line.Context) > 0 || len(body) > maxStencilText {
		return Ignored, false
	}
	if root := *p.root(); root != deadEnd && !p.wasMissed() {
		subject := p.subject(body)
		if s, length := p.stencils.match(root, view.String(p.stencils.subject), 0); s != nil && length == len(subject) {
			if p.fill(s, subject) {
				return p.conclude(s), true
			}
			p.clear()
		}
	}
	if p.stencils.miss() {
		p.stencils.tutor.see(p, body)
	}
	return Ignored, false
}

// wasMissed reports whether ParseKnown has just found no stencil for the record.
func (p *Parser) wasMissed() bool {
	line := p.pos.Line
	return line != 0 && line == p.stencils.missed[line%2] && p.isBare()
}

// isBare reports whether the record has no prefix and no envelope.
func (p *Parser) isBare() bool { return !p.prefixed && p.ctx == &noContext }

func (p *Parser) root() **node {
	if p.prefixed {
		return &p.stencils.messages
	}
	return &p.stencils.records
}

// subject returns a copy of body, and leaves it padded as match needs it. A message is preceded by the parts of its prefix
// that are not volatile.
func (p *Parser) subject(body string) string {
	text := p.stencils.subject[:0]
	if p.prefixed {
		line := &p.line
		text = append(text, 'a'+byte(line.Level)<<2+bit(line.App != "")<<1+bit(line.Time != 0))
		text = append(append(text, line.Logger...), '\n')
	}
	text = append(append(text, body...), padding[:]...)
	p.stencils.subject = text
	return view.String(text[:len(text)-overrun])
}

var padding = [overrun]byte{'\n'}

func (p *Parser) conclude(s *stencil) Verdict {
	p.stencils.hits++
	if p.tally.formats[s.format]++; s.verdict == Used {
		p.emit()
	}
	return s.verdict
}

// fill makes p.event from s and the values in its holes. It returns false if one of them
// could change what describe decides.
func (p *Parser) fill(s *stencil, line string) bool {
	if s.dull {
		return p.endsSteadyValues(s, line) && (!s.hasMessage || p.isDullMessage(s, line))
	}
	if strings.IndexByte(line, '\\') >= 0 && p.hasEscapedValue(s, line) {
		return false
	}
	return p.isBare() && p.cook(s, &s.quick, line) || p.cook(s, &s.full, line)
}

func (p *Parser) hasEscapedValue(s *stencil, line string) bool {
	for _, v := range s.full.cells {
		if strings.IndexByte(p.stencils.value(line, &v.span), '\\') >= 0 {
			return true
		}
	}
	return false
}

// endsSteadyValues reports whether the quote after each ends it. A wild byte may be a backslash.
func (p *Parser) endsSteadyValues(s *stencil, line string) bool {
	for i := range int(s.steadyCount) {
		if at := &s.steady[i%maxSteady]; octet.Byte(line, p.stencils.starts[at.last]+int(at.end)-1) == '\\' {
			return false
		}
	}
	return true
}

func (p *Parser) isDullMessage(s *stencil, line string) bool {
	text := p.stencils.value(line, &s.message)
	if differsInNumbers(text, s.silent) {
		return true
	}
	if strings.IndexByte(text, '\\') >= 0 {
		start := view.Offset(line, text)
		p.scratch = p.scratch[:0]
		text = p.unquote(line[start-1 : start+len(text)+1])
	}
	return p.isSilent(text) || p.message(&p.labels, text).isDull()
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
