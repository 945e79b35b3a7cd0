package analyze

import (
	"cmp"
	"unsafe"
)

// The first byte of a payload of the second grouping.
const (
	// forwardedRecords are uneventful calls, already counted: their request id, and then
	// each packed record behind its size.
	forwardedRecords byte = iota
	// forwardedCall is a call that is yet to be counted.
	forwardedCall
	// forwardedPiece is part of a call too long for one payload, already counted.
	forwardedPiece
)

func (w *worker) forwardCall(by grouping, key string, c *Call) {
	w.key = append(append(w.key[:0], byte(by)), key...)
	if !c.contradicted() || c.Operation.Effect != Write {
		c.Handler, c.Asker = nil, nil
	}
	if w.encode(forwardedCall, c) {
		w.forward()
		return
	}
	w.finishCall(c)
	const pieceSize = 4
	piece := *c
	piece.Handler, piece.Asker = nil, nil
	for rest := c.Attempts; len(rest) > 0; rest = rest[len(piece.Attempts):] {
		piece.Attempts = rest[:min(pieceSize, len(rest))]
		w.encode(forwardedPiece, &piece)
		w.forward()
	}
}

// mostEncoded is the longest call, with its key, that can be joined to those of other requests.
// It is below store.MaxRecord, so that the store's layout cannot change a report.
const mostEncoded = 16_000

// encode spells c into w.payload, and reports whether it is within mostEncoded.
func (w *worker) encode(tag byte, c *Call) bool {
	w.payload = appendCall(append(w.payload[:0], tag), c, true)
	return len(w.key)+len(w.payload) <= mostEncoded
}

// decode appends the calls in a payload of the second grouping.
func (w *worker) decode(calls []*Call, payload []byte) []*Call {
	if payload[0] != forwardedRecords {
		c, _ := w.cutCall(payload[1:])
		c.tallied = payload[0] == forwardedPiece || c.Inbound
		return append(calls, c)
	}
	requestID, _ := cutText(payload[1:])
	for p := range recordsIn(payload).all {
		r := w.recordArena.next()
		r.unpack(p, w.siteTable, w.locate)
		d := w.newDraft(r)
		d.takeEnd(r)
		d.Time, d.RequestID = cmp.Or(d.Start, d.at), requestID
		c := w.newCall()
		c.Operation, c.BusinessKey, c.called, c.Inbound, c.tallied = r.site.op, r.businessKey, r.target, r.site.inbound, true
		c.Inferred = requestID == ""
		c.add(&d.Attempt, 1)
		calls = append(calls, c)
	}
	return calls
}

// headerOf returns the header of the call in a payload.
func headerOf(payload []byte) (h callHeader) {
	copy(bytesOf(&h), payload[1:])
	return h
}

func (w *worker) newCall() *Call {
	c := &w.loopArena.next().Call
	*c = Call{Attempts: c.Attempts[:0]}
	return c
}

// callHeader starts a stored call. Its facts, key and attempts follow, and then the layers
// above it. Only this process reads what it stored, so values are copied as they are in memory.
type callHeader struct {
	operation, attempts  int32
	hasHandler, hasAsker bool
}

// bytesOf returns the memory of a value, which must hold no pointer.
func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

func appendCall(b []byte, c *Call, withLayers bool) []byte {
	h := callHeader{
		operation: int32(c.Operation.Index), attempts: int32(len(c.Attempts)),
		hasHandler: withLayers && c.Handler != nil, hasAsker: withLayers && c.Asker != nil && len(c.Asker.Attempts) <= nearby,
	}
	b = appendText(append(append(b, bytesOf(&h)...), bytesOf(&c.Facts)...), c.BusinessKey)
	for _, a := range c.Attempts {
		b = append(append(b, bytesOf(&a.Figures)...), byte(a.Lines.n))
		for i := range a.Lines.n {
			b = append(b, bytesOf(&a.Lines.at[i])...)
		}
		for _, s := range a.texts() {
			b = appendText(b, *s)
		}
	}
	if h.hasHandler {
		b = appendCall(b, c.Handler, false)
	}
	if h.hasAsker {
		b = appendCall(b, c.Asker, false)
	}
	return b
}

func (w *worker) cutCall(b []byte) (c *Call, rest []byte) {
	var h callHeader
	b = b[copy(bytesOf(&h), b):]
	c = w.newCall()
	c.Operation = w.operations[h.operation]
	c.BusinessKey, b = cutText(b[copy(bytesOf(&c.Facts), b):])
	for range h.attempts {
		a := w.implied.next()
		a.call, a.up = c, nil
		b = b[copy(bytesOf(&a.Figures), b):]
		a.Lines, b = Lines{n: int(b[0])}, b[1:]
		for i := range a.Lines.n {
			b = b[copy(bytesOf(&a.Lines.at[i]), b):]
		}
		for _, s := range a.texts() {
			*s, b = cutText(b)
		}
		c.Attempts = append(c.Attempts, a)
	}
	if h.hasHandler {
		c.Handler, b = w.cutCall(b)
	}
	if h.hasAsker {
		c.Asker, b = w.cutCall(b)
	}
	return c, b
}
