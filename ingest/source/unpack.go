package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxDepth is how many layers of compression and archive may surround a text.
	// A rotated .gz in a .tar.gz in a .zip has four.
	MaxDepth = 8
	// HeadSize is how much of a text is shown before it is read.
	HeadSize = 64 << 10
	// A file may unpack to freeBytes plus maxRatio times its size. Logs shrink by 10 to 100.
	freeBytes = 1 << 30
	maxRatio  = 10_000
)

// Text is the content of a file or of an archive's member, as UTF-8 without a byte
// order mark. It can be read only during the call that receives it.
type Text struct {
	// Path is the file's path; a member's name follows its archive's after a slash.
	Path string
	// Named is set where the user gave this very path.
	Named bool
	// Head is the start of the text. It is valid until the first read.
	Head []byte
	// Reader delivers the whole text, Head included.
	io.Reader
	// Plain is set for a file that needs no decoding, which can be read in parallel.
	// Bytes read through it are not reported as progress.
	Plain *io.SectionReader
}

// Visitor is told what a file holds.
type Visitor interface {
	// Text returns the error that stopped the reading of t, if any.
	Text(t *Text) error
	// Damaged says why the text or archive at path could not be read to its end.
	Damaged(path, reason string)
	// Advance reports that n more bytes of the file were read.
	Advance(n int64)
}

// Unpack shows v the texts in file. Damage is reported to v; an error means that the
// file itself could not be read, or that ctx ended.
func (o Origin) Unpack(ctx context.Context, file File, v Visitor) error {
	u := unpacker{ctx: ctx, visitor: v}
	top := Text{Path: file.Path, Named: file.Named}
	if file.Pipe && o.Kept != nil {
		r, err := o.Kept.reader(file.Path, o.open)
		if err != nil {
			return err
		}
		u.file = r
	} else {
		r, err := o.open(file.Path)
		if err != nil {
			return cannotRead(file.Path, err)
		}
		defer r.Close()
		u.file = r
		if at, ok := r.(io.ReaderAt); ok && file.Size > 0 {
			top.Plain = io.NewSectionReader(readerAt(at), 0, file.Size)
		}
	}
	top.Reader = readerFunc(u.readFile)
	u.size = file.Size
	u.visit(top, 0)
	if u.failure != nil {
		return cannotRead(file.Path, u.failure)
	}
	return ctx.Err()
}

type unpacker struct {
	ctx     context.Context
	visitor Visitor
	file    io.Reader
	// failure is an error of the machine, as opposed to damage in the data.
	failure              error
	size, read, unpacked int64
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (u *unpacker) readFile(p []byte) (int, error) {
	n, err := u.file.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		u.failure = err
	}
	u.read += int64(n)
	u.visitor.Advance(int64(n))
	return n, err
}

var errExpands = fmt.Errorf("it unpacks to more than %d times its size; unpack it first", maxRatio)

// guard stops r when the context ends or the file has unpacked to too much. It also
// repeats r's error, which a look at the head would otherwise use up.
func (u *unpacker) guard(r io.Reader) io.Reader {
	var err error
	return readerFunc(func(p []byte) (n int, _ error) {
		if err == nil {
			err = u.ctx.Err()
		}
		if err == nil && u.unpacked > freeBytes+maxRatio*max(u.size, u.read) {
			err = errExpands
		}
		if err == nil {
			n, err = r.Read(p)
			u.unpacked += int64(n)
		}
		return n, err
	})
}

// visit unpacks a file or member and reports its damage.
func (u *unpacker) visit(t Text, depth int) { u.report(t.Path, u.unpack(t, depth)) }

func (u *unpacker) report(path string, err error) {
	switch {
	case err == nil:
	case errors.Is(err, io.ErrUnexpectedEOF):
		u.visitor.Damaged(path, "it is cut off before its end")
	case errors.Is(err, zstd.ErrWindowSizeExceeded):
		u.visitor.Damaged(path, fmt.Sprintf("its zstd window is over %d MiB; unpack it first, with zstd -d --long=31", maxWindow>>20))
	case errors.Is(err, errExpands), errors.Is(err, errTooDeep), errors.Is(err, errEncrypted):
		u.visitor.Damaged(path, err.Error())
	default:
		u.visitor.Damaged(path, "it is damaged ("+err.Error()+")")
	}
}

var (
	errTooDeep = fmt.Errorf("it is packed more than %d layers deep; unpack it first", MaxDepth)
	buffers    = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, HeadSize) }}
)

// unpack takes one layer off t, or hands it to the visitor if it has none left.
func (u *unpacker) unpack(t Text, depth int) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	buffered := buffers.Get().(*bufio.Reader)
	defer buffers.Put(buffered)
	buffered.Reset(u.guard(t.Reader))
	t.Reader = buffered
	t.Head, _ = buffered.Peek(HeadSize) // an error comes again when the text is read

	switch {
	case isZip(t.Head):
		return u.unzip(t, depth)
	case isTar(t.Head):
		return u.untar(t, depth)
	}
	inner, err := decode(t.Head, buffered)
	if err != nil {
		return err
	}
	if inner == nil {
		return u.visitor.Text(&t)
	}
	defer inner.Close()
	return u.unpack(Text{Path: t.Path, Named: t.Named, Reader: inner}, depth+1)
}

// decode returns what r holds under its compression or encoding, or nil if it has neither.
func decode(head []byte, r io.Reader) (io.ReadCloser, error) {
	for _, c := range compressions {
		if c.starts(head) {
			return c.open(r)
		}
	}
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(head, []byte(mark)) {
			return io.NopCloser(transform.NewReader(r, unicode.BOMOverride(transform.Nop))), nil
		}
	}
	return nil, nil
}
