//go:build !linux

package source

import "io"

func readerAt(r io.ReaderAt) io.ReaderAt { return r }
