package logs

import (
	"math"
	"math/bits"
	"strings"

	"github.com/retrylens/retrylens/ingest/event"
	"github.com/retrylens/retrylens/ingest/logs/field"
)

// The roles that each of the readers in readVolatile looks at.
const (
	idRoles        = ids | 1<<field.Item | 1<<field.Replay
	moneyRoles     = field.Set(1<<field.Amount | 1<<field.Currency)
	writerRoles    = field.Set(1<<field.Instance | 1<<field.Machine | 1<<field.Thread | 1<<field.Caller | 1<<field.Service | 1<<field.Name)
	skippableRoles = idRoles | moneyRoles | writerRoles
	reread         = volatile | field.Durations | 1<<field.Level | skippableRoles
)

// recipe says how the values of a line turn the event of its stencil into its own.
type recipe struct {
	// copies go into the event as they are.
	copies []variable
	// cells and constants go into the record, for the readers of roles.
	cells     []variable
	constants []constant
	roles     field.Set
	// facts are what the readers found in the stencil's own line.
	facts facts
}

type constant struct {
	role field.Role
	cell
}

// variable is a hole whose key has a role.
type variable struct {
	span
	plainness
	// role is None if another key fills it.
	role field.Role
	// A copy goes into a field of the parser's event, unless it has more than longest bytes.
	longest uint16
	into    *string
	key     *key
}

// fullRecipe has every reader read the record r again, whose holes are at spans.
func fullRecipe(r *record, holes []value, spans []span) recipe {
	full, constants := recipe{roles: reread}, r.filled&reread
	for i, h := range holes {
		if role := h.key.Role; role != field.None {
			if !r.filled.Has(role) || r.cells[role].key != h.key {
				role = field.None
			}
			full.cells = append(full.cells, variable{span: spans[i], plainness: h.key.plainness, role: role, key: h.key})
			constants &^= 1 << role
		}
	}
	for ; constants != 0; constants &= constants - 1 {
		role := field.Role(bits.TrailingZeros64(uint64(constants)))
		full.constants = append(full.constants, constant{role, cell{strings.Clone(r.cells[role].value), r.cells[role].key}})
	}
	return full
}

// quickRecipe leaves out each reader that would only copy the values of s into ev.
func quickRecipe(s *stencil, ev *event.Event) recipe {
	quick := recipe{roles: reread &^ skippableRoles}
	for _, v := range s.full.cells {
		for _, roles := range [...]field.Set{idRoles, moneyRoles, writerRoles} {
			if roles.Has(v.role) && v.asCopy(ev, s.filled).into == nil {
				quick.roles |= roles
			}
		}
	}
	for _, v := range s.full.cells {
		if v.role == field.None || quick.roles.Has(v.role) {
			quick.cells = append(quick.cells, v)
		} else {
			quick.copies = append(quick.copies, v.asCopy(ev, s.filled))
		}
	}
	for _, c := range s.full.constants {
		if quick.roles.Has(c.role) {
			quick.constants = append(quick.constants, c)
		}
	}
	return quick
}

// asCopy sets the field of ev that the reader of v's role gives an ordinary value as it is, in
// a record with the filled roles. It sets none where the reader has more to decide.
func (v variable) asCopy(ev *event.Event, filled field.Set) variable {
	v.longest = math.MaxUint16
	switch v.role {
	case field.RequestID:
		v.into = &ev.RequestID
	case field.TraceID:
		v.into, v.longest = &ev.TraceID, longestBareID
	case field.SpanID:
		v.into = &ev.SpanID
	case field.ParentID:
		v.into = &ev.ParentID
	case field.ResultID:
		v.into = &ev.ResultID
	case field.IdempotencyKey:
		v.into = &ev.IdempotencyKey
	case field.Item:
		v.into = &ev.Item
	case field.BusinessKey:
		if !v.key.Vague && !v.key.mayBeAPM() {
			v.into, v.doubts = &ev.BusinessKey, v.doubts|quoteLead
		}
	case field.Thread:
		v.into = &ev.Thread
	case field.Instance:
		if !filled.Has(field.Machine) {
			v.into = &ev.Instance
		}
	}
	return v
}

// cook makes p.event by a recipe of s, and reports whether describe would have made the same.
func (p *Parser) cook(s *stencil, r *recipe, line string) bool {
	return p.prepare(s, r, line) && p.readVolatile(s, r.roles) == r.facts
}

// prepare puts the values of a line in place, and reports whether they are all ordinary.
func (p *Parser) prepare(s *stencil, r *recipe, line string) bool {
	p.event = s.event
	p.filled, p.marks = s.filled, s.marks
	return p.putValues(r, line) || p.areOrdinary(r, line)
}

// putValues reports whether all values are plainly ordinary. It calls nothing, so that its
// loops stay in registers.
func (p *Parser) putValues(r *recipe, line string) (plain bool) {
	plain = true
	for list, i := r.copies, 0; i < len(list); i++ {
		v := &list[i]
		value := p.stencils.value(line, &v.span)
		if *v.into = value; !v.isPlainly(value) || len(value) > int(v.longest) {
			plain = false
		}
	}
	for list, i := r.cells, 0; i < len(list); i++ {
		v := &list[i]
		value := p.stencils.value(line, &v.span)
		if p.cells[v.role&63] = (cell{value, v.key}); !v.isPlainly(value) {
			plain = false
		}
	}
	for list, i := r.constants, 0; i < len(list); i++ {
		p.cells[list[i].role&63] = list[i].cell
	}
	return plain
}

func (p *Parser) areOrdinary(r *recipe, line string) bool {
	for i := range r.copies {
		v := &r.copies[i]
		if value := *v.into; len(value) > int(v.longest) || !v.isPlainly(value) && (!v.key.isOrdinary(value) || leads[value[0]]&quoteLead != 0) {
			return false
		}
	}
	for i := range r.cells {
		v := &r.cells[i]
		if value := p.stencils.value(line, &v.span); !v.isPlainly(value) && !v.key.isOrdinary(value) {
			return false
		}
	}
	return true
}

// facts is all that describe's decisions know of the volatile values.
type facts struct {
	filled  field.Set
	present uint8
	stamp   event.Stamp
	// unfit is set if only describe can read the values.
	unfit bool
}

// readVolatile is describe for a record that differs from that of s only in the volatile values of roles.
func (p *Parser) readVolatile(s *stencil, roles field.Set) facts {
	ev := &p.event
	ev.Pos, ev.Failure, ev.Time, ev.Resolution = p.pos, s.stated, 0, 0
	unfit := p.readTime() != ""
	present := bit(ev.Time != 0)
	if roles&idRoles != 0 {
		ev.BusinessKey, ev.Item = "", p.value(field.Item)
		p.readIDs()
		present |= bit(ev.RequestID != "")<<1 | bit(ev.TraceID != "")<<2 | bit(ev.BusinessKey != "")<<3
	}
	if roles&moneyRoles != 0 {
		p.readMoney()
	}
	if roles&writerRoles != 0 {
		p.readWriter()
		present |= bit(ev.Thread != "") << 4
	}
	if url := p.value(field.URL); url != "" {
		ev.Host, ev.Path, ev.Query = "", "", ""
		p.readURL(url)
		unfit = unfit || !isBareURL(url)
		present |= bit(ev.Host != "")<<5 | bit(ev.Path != "")<<6
		setIfEmpty(&ev.Host, s.event.Host)
	}
	p.readDurations()
	present |= bit(ev.Wait > 0) << 7
	if ev.Failure = s.event.Failure; s.event.Wait == event.Unset {
		ev.Wait = event.Unset
	}
	return facts{p.filled, present, ev.Stamp, unfit}
}

// isBareURL reports whether a value can say nothing but a host, a path and a query.
func isBareURL(value string) bool {
	return value[0] == '/' || strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "https://")
}
