package logs

import (
	"math"
	"strings"

	"github.com/retrylens/retrylens/ingest/internal/octet"
)

// A program has few log statements, and each writes the same line but for some values. A
// stencil is such a line: runs with holes between them. A value that always has the same width,
// such as a time or a UUID, is wild bytes inside a run, which spares looking for its end. The
// stencils form a trie, in which one pass over a line finds the one that fits and its values.

const (
	maxHoles = 256
	// overrun is how far match may look beyond the line.
	overrun = quadSize
	// nodeSize is what matching touches of a node and its share of the forks, roughly.
	nodeSize = 192
)

// holeKind says which values fit a hole. Each kind takes only what the full reader would
// take as one value, and none takes a line end.
type holeKind uint8

const (
	// stringHole is the inside of double quotes.
	stringHole holeKind = iota
	// scalarHole is a JSON number, true, false or null.
	scalarHole
	// wordHole is the unquoted value of a pair, without brackets or separators.
	wordHole
	// noHole follows the run that ends a line.
	noHole
)

// node is a run and the hole after it, or a fork between the runs that can come at one place.
type node struct {
	// A fork chooses by the byte at which its runs first differ. The bytes before that one are
	// compared afterwards, with the chosen run.
	ways *[256]*node
	at   int

	quads *quad
	size  int
	hole  holeKind
	// index counts the runs before this one.
	index   uint8
	next    *node
	stencil *stencil

	// run is the text of the quads. A fork has one of its runs.
	run string
}

// deadEnd is a place without runs. It fits no line.
var deadEnd = &node{size: math.MaxInt / 2}

// matcher notes how a line goes through the trie.
type matcher struct {
	// starts holds where each run begins.
	starts [maxHoles]int
}

// span is where a value is in a line, counted from the starts of two runs.
type span struct {
	first, last uint8
	start, end  uint16
}

// value returns a span of the line that was matched last.
func (m *matcher) value(line string, at *span) string {
	return octet.Slice(line, m.starts[at.first]+int(at.start), m.starts[at.last]+int(at.end))
}

// match returns the stencil that fits the rest of a line at text[i], and where the line ends
// if it does there, which is for the caller to check. It must end overrun bytes before text does.
func (m *matcher) match(place *node, text string, i int) (_ *stencil, end int) {
	place, i, ended := m.follow(place, text, i)
	if ended {
		return place.stencil, i
	}
	return m.matchOthers(place, text, i)
}

// matchOthers tries the runs that the forks of a place passed over for one that does not fit.
func (m *matcher) matchOthers(n *node, text string, i int) (_ *stencil, end int) {
	if n.ways == nil {
		return nil, 0
	}
	chosen, other := n.choice(text, i), n.ways[wild]
	if s, end := m.matchOthers(chosen, text, i); s != nil || chosen == other || other == deadEnd {
		return s, end
	}
	return m.match(other, text, i)
}

// follow goes from a place at text[i] to the end of a stencil, or to a place whose forks chose
// a run that does not fit. Most of the time of reading is spent here, so it calls nothing for most lines.
func (m *matcher) follow(place *node, text string, i int) (_ *node, at int, ended bool) {
	limit := len(text) - overrun
	for {
		n := place
		for n.ways != nil {
			n = n.choice(text, i)
		}
		start := i + n.size
		if start > limit {
			return place, i, false
		}
		for q, at := n.quads, i; ; q = q.next() {
			w := octet.Four(text, at)
			if (le.Uint64(w[:])-q.least[0])&q.mask[0]|(le.Uint64(w[8:])-q.least[1])&q.mask[1]|
				(le.Uint64(w[16:])-q.least[2])&q.mask[2]|(le.Uint64(w[24:])-q.least[3])&q.mask[3] != 0 {
				return place, i, false
			}
			if at += quadSize; at >= start {
				break
			}
		}
		m.starts[n.index], i = i, start
		switch n.hole {
		case stringHole:
			for {
				// With this bit flipped, the quote comes right after the control bytes.
				if flags := octet.Below(octet.At(text, i)^octet.Each*('"'^' '), ' '+1); flags == 0 {
					i += 8
				} else if i += octet.First(flags); octet.Byte(text, i) == '"' && (octet.Byte(text, i-1) != '\\' || backslashesBefore(text, i)%2 == 0) {
					break
				} else if octet.Byte(text, i) == '\n' {
					return deadEnd, 0, false
				} else {
					i++
				}
				if i > limit {
					return deadEnd, 0, false
				}
			}
		case scalarHole:
			// The length of a number is hard to predict, so it takes no loop by the byte.
			flags := octet.NonDigits(octet.At(text, i))
			if flags == 0 {
				i += 8
				flags = octet.NonDigits(octet.At(text, i))
			}
			if i += octet.First(flags); i > start && i < limit && !inNumber[octet.Byte(text, i)] {
				break
			}
			if i = bareEnd(text[:limit+1], start); i == start {
				return deadEnd, 0, false
			}
		case wordHole:
			if i = wordEnd(text, i); i == start {
				return deadEnd, 0, false
			}
		default:
			return n, i, true
		}
		place = n.next
	}
}

// choice is way for a line that goes on at text[i].
func (n *node) choice(text string, i int) *node {
	if i+n.at >= len(text)-overrun {
		return n.ways[wild]
	}
	return n.ways[octet.Byte(text, i+n.at)]
}

// way returns what a fork chooses for text. The way for wild is also that for a run which ends
// before the fork's byte, and for any byte that no run has there.
func (n *node) way(text string) *node { return n.ways[n.byteOf(text)] }

func (n *node) byteOf(text string) byte {
	if n.at >= len(text) {
		return wild
	}
	return text[n.at]
}

// add returns the node for run at a place, which it makes if need be.
func (all *stencils) add(place **node, run string, hole holeKind) *node {
	nearest := *place
	for nearest.ways != nil && nearest.way(run) != deadEnd {
		nearest = nearest.way(run)
	}
	if nearest.ways == nil && nearest != deadEnd && nearest.run == run {
		return nearest
	}
	added := &node{run: strings.Clone(run), size: len(run), quads: &quadsOf(run)[0], hole: hole, next: deadEnd}
	all.size += nodeSize + 2*len(run)
	if nearest == deadEnd {
		*place = added
		return added
	}
	at := 0
	for at < min(len(run), len(nearest.run)) && run[at] == nearest.run[at] {
		at++
	}
	*place = (*place).with(added, at)
	return added
}

// with returns the place n with one more run, which first differs from the others at a byte.
func (n *node) with(added *node, at int) *node {
	if n.ways != nil && n.at < at {
		n.setWay(added.run, n.way(added.run).with(added, at))
		return n
	}
	if n.ways == nil || n.at > at {
		fork := &node{ways: new([256]*node), at: at, run: n.run}
		fork.setWay("", deadEnd)
		fork.setWay(n.run, n)
		n = fork
	}
	n.setWay(added.run, added)
	return n
}

// setWay replaces the way for run. A run that ends at the fork and one that is wild there share
// theirs, so the later one wins; they meet only after the tutor has forgotten a key's outline.
func (n *node) setWay(run string, way *node) {
	if c := n.byteOf(run); c != wild {
		n.ways[c] = way
		return
	}
	other := n.ways[wild]
	for c := range n.ways {
		if n.ways[c] == other {
			n.ways[c] = way
		}
	}
}

// backslashesBefore counts those that directly precede text[i], which is inside quotes.
func backslashesBefore(text string, i int) (n uint) {
	for ; octet.Byte(text, i-1) == '\\'; i-- {
		n++
	}
	return n
}

// wordEnd returns the end of the value at text[start] if that is a plain word, or else start.
// It does not look at the last few bytes of text.
func wordEnd(text string, start int) int {
	for i := start; i+8 <= len(text); {
		w := octet.At(text, i)
		if flags := (w-octet.Each*'-')&octet.High | octet.Marks(w); flags == 0 {
			i += 8
		} else if i += octet.First(flags); alsoInWord[octet.Byte(text, i)] {
			i++
		} else if i > start && isWordEnd(octet.Byte(text, i-1)) {
			return i
		} else {
			break
		}
	}
	return start
}

var alsoInWord = byteSet("+%#$*")
