package logs

import (
	"strings"

	"github.com/retrylens/retrylens/ingest/logs/field"
	"github.com/retrylens/retrylens/ingest/logs/proxy"
)

// record holds the best value that one log record has for each role.
type record struct {
	filled field.Set
	marks  marks
	// cells count only where filled says so, which spares clearing them.
	cells [field.Count]cell
	// units are what the durations were read in.
	units [field.Count]unit

	// slotted and slots are the same for the fields that a proxy logs.
	slotted uint64
	slots   proxy.Fields

	// unseen holds the keys that are not yet in the usage.
	unseen []*key
}

type cell struct {
	value string
	key   *key
}

func (r *record) clear() {
	r.filled, r.marks, r.slotted, r.unseen = 0, 0, 0, r.unseen[:0]
}

// value returns the value for role, or "".
func (r *record) value(role field.Role) string {
	if r.filled.Has(role) {
		return r.cells[role&63].value
	}
	return ""
}

// vague reports whether role is filled by a name that often means something else.
func (r *record) vague(role field.Role) bool {
	return r.filled.Has(role) && r.cells[role].key.Vague
}

// filledBy reports whether role is filled by a field whose path ends in name.
func (r *record) filledBy(role field.Role, name string) bool {
	return r.filled.Has(role) && strings.HasSuffix(r.cells[role].key.name, name)
}

// put adds a field to the record.
func (r *record) put(k *key, value string) {
	r.marks |= k.marks
	if !k.inert && !r.putPlain(k, value) {
		r.weigh(k, value)
	}
}

// putPlain is put for the first value of a role, where that value is plainly good. It is
// small enough to be inlined.
func (r *record) putPlain(k *key, value string) bool {
	if k.plain&^r.filled == 0 || !k.isPlainly(value) {
		return false
	}
	r.filled |= k.plain
	r.cells[k.Role&63] = cell{value, k}
	return true
}

// weigh is put for a field that needs a closer look.
func (r *record) weigh(k *key, value string) {
	if k.slotted && r.slotted&(1<<k.slot) == 0 {
		r.slotted |= 1 << k.slot
		r.slots[k.slot] = value
	}
	if k.Role == field.None {
		if !k.seen {
			r.unseen = append(r.unseen, k)
		}
		return
	}
	for ; k != nil; k = k.twin {
		r.offer(shift(k.Role, value), k, value)
	}
}

// offer gives role the value, unless it is a placeholder or the role has a better one.
func (r *record) offer(role field.Role, k *key, value string) {
	if role == field.None || r.filled.Has(role) && r.cells[role].key.rankAs(role) <= k.rankAs(role) {
		return
	}
	// gRPC has a code called Unknown.
	if value != "" && (leads[value[0]]&placeholderLead == 0 || !isPlaceholder(value, role) || role == field.GRPCStatus && value != "null") {
		r.filled |= 1 << (role & 63)
		r.cells[role&63] = cell{value, k}
	}
}

// settle moves the value of an ambient role to the role that it turned out to have.
func (r *record) settle(from, to field.Role) {
	if !r.filled.Has(to) {
		r.filled |= 1 << to
		r.cells[to] = r.cells[from]
	}
}

// drop empties a role whose value turned out to be of no use.
func (r *record) drop(role field.Role) { r.filled &^= 1 << role }

// shift returns the role that a value has, given the role of its name.
func shift(role field.Role, value string) field.Role {
	if value == "" {
		return field.None
	}
	switch role {
	case field.Time:
		short := len(value) < len("1000000000") && strings.IndexByte(value, ':') < 0
		if isDigit(value[0]) && (short || value[len(value)-1] == 's') { // time=15ms
			return field.Elapsed
		}
	case field.Status:
		if !isDigit(value[0]) { // status=timeout
			return field.Outcome
		}
	case field.Attempt, field.Retry:
		if !isDigit(value[0]) && value[0] != '#' { // retry=true
			return field.None
		}
	case field.Breaker:
		if breakerState(value) == 0 { // breaker=payment
			return field.Policy
		}
	case field.Timeout:
		if isTrue(value) && value != "1" { // timeout=true
			return field.TimeoutType
		}
	case field.Target:
		if value[0] == '/' || strings.Contains(value, "://") {
			return field.URL
		}
	}
	return role
}

// lead is what the first byte of a value says about it.
type lead uint8

const (
	placeholderLead lead = 1 << iota
	nonDigitLead
	// quoteLead starts a value that a reader may trim, which is therefore no copy.
	quoteLead
)

var leads = func() (table [256]lead) {
	for c := range table {
		if !isDigit(byte(c)) {
			table[c] = nonDigitLead
		}
	}
	for _, c := range "-0nNuU<(" {
		table[c] |= placeholderLead
	}
	table['\''] |= quoteLead
	return table
}()

// ids are the roles in which a value of all zeros is a placeholder, as it is for an error.
const ids field.Set = 1<<field.RequestID | 1<<field.TraceID | 1<<field.SpanID | 1<<field.ParentID |
	1<<field.BusinessKey | 1<<field.IdempotencyKey | 1<<field.ResultID

// isPlaceholder reports whether a value stands for the lack of one.
func isPlaceholder(value string, role field.Role) bool {
	if value[0] == '0' {
		for i := range len(value) {
			if value[i] != '0' && value[i] != '-' {
				return false
			}
		}
		return ids.Has(role) || role == field.Error
	}
	return len(value) <= len("undefined") &&
		isAny(value, "-", "null", "nil", "none", "n/a", "nan", "unknown", "undefined", "unset", "<nil>", "<none>", "<null>", "(null)")
}

// isAny reports whether value is one of words, in any letter case.
func isAny(value string, words ...string) bool {
	for _, word := range words {
		if len(word) == len(value) && strings.EqualFold(word, value) {
			return true
		}
	}
	return false
}

func isTrue(value string) bool { return value != "" && isAny(value, "true", "1", "yes", "y") }

func isFalse(value string) bool { return isAny(value, "false", "0", "no", "n") }
