package logs

import (
	"slices"
	"strings"

	"github.com/retrylens/retrylens/ingest/internal/octet"
	"github.com/retrylens/retrylens/ingest/logs/field"
	"github.com/retrylens/retrylens/ingest/logs/proxy"
)

const (
	// maxKeys bounds the keys that a parser remembers. Past it the parser starts afresh.
	maxKeys = 4096
	// maxNameSize is the longest dotted path that can have a role.
	maxNameSize = 256
)

// key is all that follows from a field's name.
type key struct {
	field.Match
	marks marks
	// inert keys have no role or slot, and are already in the usage.
	inert bool
	// plain holds the key's role if it has just that one, for any value that isPlainly passes.
	plain field.Set
	plainness
	// seen is set once a readable record has had the key, since the last report.
	seen    bool
	slotted bool
	slot    proxy.Slot

	name string
	// head, under mask, is the first eight bytes of name, if a key=value pair can have that name.
	head, mask uint64
	// twin is the same field in a further role, which only the user can give it.
	twin *key
	// outline is what the key's quoted values have had in common, once the tutor has seen one.
	outline string
	// next holds the keys that last followed this one in a list of pairs.
	next [4]*key

	// uses counts the events that the key has served as use says, since the last report.
	uses int64
	use  use
}

// keys holds one key for each name.
type keys struct {
	overrides map[field.Role]string
	byName    map[string]*key
	// slotting is set once a proxy's record has come. Until then no key is slotted.
	slotting bool
	// start stands before the first key of a list, and unnamed for any name past a limit.
	start, unnamed key
	// afterProse stands before a key that no other key gave away.
	afterProse key
}

func (ks *keys) full() bool { return len(ks.byName) >= maxKeys }

func (ks *keys) forget() {
	ks.byName = make(map[string]*key)
	ks.start, ks.afterProse, ks.unnamed = key{}, key{}, key{inert: true}
}

// named returns the key for a dotted path.
func (ks *keys) named(name string) *key {
	if len(name) > maxNameSize {
		return &ks.unnamed
	}
	if k, ok := ks.byName[name]; ok {
		return k
	}
	k := &key{name: strings.Clone(name), Match: field.Lookup(name), marks: marksOf(name)}
	if k.head = 1; name != "" && keyStart(name, 0, len(name)) == 0 {
		k.head, k.mask = octet.Of(name), octet.Mask(name)
	}
	ks.override(k)
	if slot, ok := proxy.Lookup(name); ok {
		if k.slot, k.slotted = slot, ks.slotting; slot.Marks() {
			k.marks |= proxyMark
		}
	}
	switch k.Role {
	case field.IdempotencyKey:
		k.marks |= keyMark
	case field.Status:
		k.marks |= statusMark
	}
	k.setPlain()
	ks.byName[k.name] = k
	return k
}

// setPlain says for which values neither shift nor isPlaceholder need be asked.
func (k *key) setPlain() {
	k.plain, k.shortest, k.doubts = 1<<k.Role, 1, placeholderLead
	switch k.Role {
	case field.None, field.Breaker, field.Target:
		k.plain = 0
	case field.Time:
		k.shortest = uint8(len("1000000000.0"))
	case field.Status, field.Attempt, field.Retry, field.Timeout:
		k.doubts = nonDigitLead
	}
	if k.twin != nil || k.slotted {
		k.plain = 0
	}
}

// plainness passes the values that have shortest bytes and start with none of doubts.
type plainness struct {
	shortest uint8
	doubts   lead
}

// isPlainly is a short cut for isOrdinary, for a key that has a plain role.
func (p plainness) isPlainly(value string) bool {
	return len(value) >= int(p.shortest) && leads[octet.Byte(value, 0)]&p.doubts == 0
}

// isOrdinary reports whether value is no placeholder, and has the role of the key.
func (k *key) isOrdinary(value string) bool {
	return shift(k.Role, value) == k.Role && !isPlaceholder(value, k.Role)
}

// rankAs returns the key's rank in a role. In any but its own it is a last resort.
func (k *key) rankAs(role field.Role) int {
	const lastResort = 1 << 24
	if role != k.Role {
		return k.Rank + lastResort
	}
	return k.Rank
}

// after is named for a name that follows previous in a list. Lists repeat, so it can
// mostly spare the hashing.
func (ks *keys) after(previous *key, name string) *key {
	for _, k := range &previous.next {
		if k != nil && k.name == name {
			return k
		}
	}
	k := ks.named(name)
	previous.precedes(k)
	return k
}

func (k *key) precedes(next *key) {
	if next.name != "" && !slices.Contains(k.next[:], next) {
		k.next = [...]*key{next, k.next[0], k.next[1], k.next[2]}
	}
}

// override gives k the roles that the user chose in place of its built-in one. A request
// or trace id stays one as well: it can be a business key too, and calls hang on it.
func (ks *keys) override(k *key) {
	keep := k.Role == field.RequestID || k.Role == field.TraceID
	for role := range field.Ambient {
		name, chosen := ks.overrides[role]
		if !chosen {
			continue
		}
		match, ok := field.Override(role, name, k.name)
		if !ok {
			continue
		}
		if keep && k.Role != role {
			k.twin = &key{name: k.name, Match: k.Match, twin: k.twin}
		}
		k.Match, keep = match, true
		if role == field.IdempotencyKey {
			k.marks |= keyMark
		}
	}
}
