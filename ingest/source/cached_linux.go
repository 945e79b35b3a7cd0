package source

import (
	"io"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// readerAt returns r, or one that reads the cached part of a file without telling the
// scheduler. That would take each long copy for a blocked thread, and wake another in its place.
func readerAt(r io.ReaderAt) io.ReaderAt {
	if file, ok := r.(*os.File); ok && unsafe.Sizeof(uintptr(0)) == 8 {
		return cachedFile{file}
	}
	return r
}

type cachedFile struct{ *os.File }

func (f cachedFile) ReadAt(p []byte, offset int64) (int, error) {
	into := unix.Iovec{Base: unsafe.SliceData(p)}
	into.SetLen(len(p))
	cached, _, errno := unix.RawSyscall6(unix.SYS_PREADV2, f.Fd(), uintptr(unsafe.Pointer(&into)), 1, uintptr(offset), 0, unix.RWF_NOWAIT)
	if runtime.KeepAlive(f.File); errno != 0 {
		cached = 0
	}
	n, err := f.File.ReadAt(p[cached:], offset+int64(cached))
	return int(cached) + n, err
}
