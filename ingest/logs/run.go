package logs

import (
	"encoding/binary"
	"strings"
	"unsafe"

	"github.com/retrylens/retrylens/ingest/logs/field"
)

// wild stands in a run for any byte from firstWild to 127 above it, so for none that ends a
// string or a line. A record that holds one gets no stencil.
const (
	wild      = '\r'
	firstWild = '"' + 1
)

const quadSize = 32

// quad is four words of a run. A word of a line fits if, less least, it has no bit of mask.
// Only a byte that does not fit borrows from the next.
type quad struct{ least, mask [4]uint64 }

// next returns the quad after q, which must have one. An index would take a third more instructions.
func (q *quad) next() *quad { return (*quad)(unsafe.Add(unsafe.Pointer(q), unsafe.Sizeof(*q))) }

var le = binary.LittleEndian

// quadsOf returns at least one quad.
func quadsOf(run string) []quad {
	quads := make([]quad, max(len(run)-1, 0)/quadSize+1)
	for i := range len(run) {
		least, mask := run[i], byte(0xFF)
		if least == wild {
			least, mask = firstWild, 0x80
		}
		q, word, shift := &quads[i/quadSize], i%quadSize/8, i%8*8
		q.least[word] |= uint64(least) << shift
		q.mask[word] |= uint64(mask) << shift
	}
	return quads
}

// steadyRoles are those whose values often have one width throughout a log. They are few,
// because all stencils are made again when one turns out not to.
const steadyRoles = ids | 1<<field.Time | 1<<field.StartTime | 1<<field.Instance | 1<<field.Machine

// maxSteady is the most values of one stencil that are wild bytes.
const maxSteady = 8

// unsteady is the outline of a key whose values differ in theirs.
const unsteady = "unsteady"

// outlineOf returns value with wild bytes wherever they fit. A value that cannot end in a wild byte is unsteady.
func outlineOf(value string) string {
	outline := []byte(value)
	for i, c := range outline {
		if c-firstWild < 0x80 && c != '\\' {
			outline[i] = wild
		} else if c != ' ' || i == len(value)-1 {
			return unsteady
		}
	}
	return string(outline)
}

// outline notes the outlines of the steady values among the holes of body. It returns false
// if that changes a key's, so that the stencils with the old one no longer serve.
func outline(body string, holes []value) (kept bool) {
	kept = true
	for _, h := range holes {
		k := h.key
		if h.kind != stringHole || !steadyRoles.Has(k.Role) || k.outline == unsteady {
			continue
		}
		if now := outlineOf(body[h.start:h.end]); k.outline == "" {
			k.outline = now
		} else if now != k.outline {
			k.outline, kept = unsteady, false
		}
	}
	return kept
}

func (v value) isSteady() bool {
	return v.kind == stringHole && v.key.outline != "" && v.key.outline != unsteady
}

// run is a part of a stencil, with the hole that follows it.
type run struct {
	text string
	hole holeKind
	// start is where it begins in the subject that it was cut from.
	start int
}

// runsOf cuts the holes out of subject, whose body starts at offset, and returns where each is.
func runsOf(subject string, offset int, holes []value) (runs []run, spans []span) {
	var text strings.Builder
	start := 0
	for _, h := range holes {
		text.WriteString(subject[start+text.Len() : offset+h.start])
		at := span{first: uint8(len(runs)), last: uint8(len(runs)), start: uint16(text.Len())}
		if h.isSteady() && len(spans)-len(runs) < maxSteady {
			text.WriteString(h.key.outline)
			at.end = uint16(text.Len())
		} else {
			runs = append(runs, run{text.String(), h.kind, start})
			text.Reset()
			start = offset + h.end
			at.last++
		}
		spans = append(spans, at)
	}
	return append(runs, run{text.String() + subject[start+text.Len():], noHole, start}), spans
}
