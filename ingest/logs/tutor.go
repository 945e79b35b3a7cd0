package logs

import (
	"reflect"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/internal/octet"
	"github.com/retrylens/retrylens/ingest/internal/view"
	"github.com/retrylens/retrylens/ingest/logs/field"
	"github.com/retrylens/retrylens/ingest/logs/wording"
)

const (
	// maxStencilText is the longest record that a stencil is made of.
	maxStencilText = 8 << 10
	// maxStencilMemory bounds what matching touches. Stencils that do not stay in a core's
	// cache are slower than none, and the commonest statements are the first to recur.
	maxStencilMemory = 256 << 10
	// stencilSize is what a stencil that makes an event adds to its nodes, roughly.
	stencilSize = 1024

	// A record that no stencil fits pays off 1 of the tutor's debt, so that a log whose
	// lines never recur loses only a few percent of its time to the tutor.
	sightCost   = 64
	stencilCost = 128
	maxDebt     = 1 << 16
	// After each term of such records the stencils must have paid their way, or the tutor
	// drops them and rests.
	term = 1 << 12
	rest = 1 << 19
)

// tutor makes stencils. It has a parser of its own read a record, so that this leaves no
// trace in the usage or the sink.
type tutor struct {
	opts   Options
	parser *Parser
	debt   int
	// sighted holds hashes of runs: even once they are seen, odd once they have been tried.
	sighted []uint32
	values  []value
}

// lesson is what the tutor's parser made of the last record.
type lesson struct {
	noted  bool
	format format
	record record
	source wording.Source
	// dull is set if no volatile value could make the record an event, and mute if no
	// other dull message could either.
	dull, mute bool
	stated     event.Failure
}

func (l *lesson) note(p *Parser, f format, m *message) {
	l.noted, l.format, l.record, l.source = true, f, p.record, m.reading.Source
	p.filled |= 1 << field.Elapsed // as a time can turn out to be
	l.dull = !p.promising(m)
	l.mute = m.isDull() && p.filled&telling == 0
	p.filled = l.record.filled
}

// Add makes a lesson the sink that drops the tutor's events.
func (*lesson) Add(*event.Event) {}

// miss counts a record that no stencil fits, and reports whether the tutor has time and
// room for it.
func (all *stencils) miss() bool {
	t := &all.tutor
	if all.misses++; all.misses == term {
		// The more stencils there are, the more a miss costs and the less a hit saves.
		const hitsPerMissWhenFull = 4
		if all.size > 0 && all.hits/hitsPerMissWhenFull <= all.size/(maxStencilMemory/term) {
			all.forget()
			t.debt = maxDebt + rest
		}
		all.hits, all.misses = 0, 0
	}
	t.debt = max(t.debt-1, 0)
	return t.debt <= maxDebt && all.size <= maxStencilMemory
}

// see makes a stencil for the record that p is reading, the second time that its runs come.
func (t *tutor) see(p *Parser, body string) {
	t.debt += sightCost
	if !strings.HasSuffix(p.text, body) || octet.IndexEither(p.text, 0, '\r', '\n') < len(p.text) {
		return
	}
	verdict, ok := t.read(p.text, p.ctx)
	if !ok {
		return
	}
	holes := t.holes(body)
	if len(holes) == 0 && !p.prefixed || len(holes) >= maxHoles || len(p.text) > 2*maxStencilText {
		return
	}
	if !outline(body, holes) {
		p.stencils.forget()
	}
	subject := p.subject(body)
	offset := len(subject) - len(body)
	if skeleton := skeletonOf(subject, offset, holes); !t.isSecondSight(skeleton) || !p.prefixed && continuesText("", skeleton) {
		return
	}
	t.debt += stencilCost
	runs, spans := runsOf(subject, offset, holes)
	s := t.stencil(verdict, body, holes, spans)
	for i, r := range runs {
		t.parser.stencils.starts[i] = r.start + len(p.text) - len(subject)
	}
	if t.reproduces(s, p, spans) {
		p.keepStencil(s, runs)
	}
}

// read has the tutor's parser read a record, and reports whether a stencil could stand for it.
func (t *tutor) read(text string, ctx *Context) (Verdict, bool) {
	if t.parser == nil {
		l, opts := new(lesson), t.opts
		opts.CountFields = true // which rules out every short cut
		t.parser = NewParser(opts, l)
		t.parser.lesson, t.sighted = l, make([]uint32, 1<<11)
	}
	l := t.parser.lesson
	l.noted = false
	verdict := t.parser.Parse(view.Bytes(text), event.Pos{}, ctx)
	// A template may compute with any value, and these roles take turns with the URL.
	const rivals field.Set = 1<<field.Request | 1<<field.Query
	return verdict, l.noted && l.record.marks&proxyMark == 0 && l.source != wording.Library && l.record.filled&rivals == 0
}

func (t *tutor) isSecondSight(skeleton string) bool {
	hash := xxh3.HashString(skeleton)
	slot, seen := &t.sighted[hash>>32%uint64(len(t.sighted))], uint32(hash)&^1
	switch *slot {
	case seen:
		*slot |= 1
		return true
	case seen | 1:
	default:
		*slot = seen
	}
	return false
}

// skeletonOf returns subject without the holes of its body, which starts at offset.
func skeletonOf(subject string, offset int, holes []value) string {
	var skeleton strings.Builder
	from := 0
	for _, h := range holes {
		skeleton.WriteString(subject[from : offset+h.start])
		from = offset + h.end
	}
	return skeleton.String() + subject[from:]
}

// stencil returns the stencil of the record that was read last.
func (t *tutor) stencil(verdict Verdict, body string, holes []value, spans []span) *stencil {
	l := t.parser.lesson
	s := &stencil{
		format: l.format, verdict: verdict, dull: l.dull, filled: l.record.filled, marks: l.record.marks, stated: l.stated,
		event: event.Blank, full: fullRecipe(&l.record, holes, spans),
	}
	if verdict == Used {
		s.event = cloneEvent(&t.parser.event)
		s.event.Digest = 0
	}
	for i, h := range holes {
		if at := spans[i]; at.first == at.last {
			s.steady[s.steadyCount] = at
			s.steadyCount++
		}
		if text := body[h.start:h.end]; h.key.Role == field.Message && !s.hasMessage {
			if s.message, s.hasMessage = spans[i], true; !h.escaped && t.parser.isSilent(text) {
				s.silent = strings.Clone(text)
			}
		}
	}
	return s
}

// cloneEvent returns a copy of ev that borrows no memory.
func cloneEvent(ev *event.Event) event.Event {
	clone := *ev
	fields := reflect.ValueOf(&clone).Elem()
	for i := range fields.NumField() { //nolint:modernize // Fields allocates for each one.
		if f := fields.Field(i); f.Kind() == reflect.String {
			f.SetString(strings.Clone(f.String()))
		}
	}
	return clone
}

// reproduces settles the recipes of s for the pupil, and reports whether they give what the
// parser gives: for the pupil's record, and for one with other values, which shows up a chance agreement.
func (t *tutor) reproduces(s *stencil, pupil *Parser, spans []span) bool {
	p, text := t.parser, pupil.text
	varied := []byte(text)
	for _, at := range spans {
		value := p.stencils.value(text, &at)
		if digit := strings.LastIndexAny(value, "0123456789"); digit >= 0 && !strings.Contains(value, `\`) {
			varied[view.Offset(text, value)+digit] ^= 1
		}
	}
	if s.dull {
		verdict, _ := t.read(string(varied), pupil.ctx)
		return p.fill(s, text) && (verdict == s.verdict || !p.fill(s, string(varied)))
	}
	texts := [...]string{text, string(varied)}
	if p.hasEscapedValue(s, text) || !t.serves(s, &s.full, texts, pupil.ctx) {
		return false
	}
	s.quick = s.full
	// A quick recipe copies into one parser's event, so the tutor tries a twin of the pupil's.
	if trial := quickRecipe(s, &p.event); pupil.isBare() && t.serves(s, &trial, texts, pupil.ctx) {
		s.quick = quickRecipe(s, &pupil.event)
		s.quick.facts = trial.facts
	}
	return true
}

// serves takes the facts of r from the first text, which it must fit, and reports whether r
// gives the parser's event for each text that it fits.
func (t *tutor) serves(s *stencil, r *recipe, texts [2]string, ctx *Context) bool {
	p := t.parser
	for i, text := range texts {
		verdict, _ := t.read(text, ctx)
		want := cloneEvent(&p.event)
		want.Digest = 0
		if i == 0 {
			if !p.prepare(s, r, text) {
				return false
			}
			r.facts = p.readVolatile(s, r.roles)
		}
		fits := !r.facts.unfit && p.cook(s, r, text)
		if i == 0 && !fits || fits && (verdict != s.verdict || verdict == Used && p.event != want) {
			return false
		}
	}
	return true
}

// statementCount numbers the stencils of all parsers.
var statementCount atomic.Uint32

func (p *Parser) keepStencil(s *stencil, runs []run) {
	all := &p.stencils
	var n *node
	for i, place := 0, p.root(); i < len(runs); i, place = i+1, &n.next {
		if n = all.add(place, runs[i].text, runs[i].hole); n.hole != runs[i].hole {
			return
		}
		n.index = uint8(i)
	}
	n.stencil = s
	s.event.Statement = statementCount.Add(1)
	if !s.dull {
		all.size += stencilSize
	}
}
