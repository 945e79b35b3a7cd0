package store

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// newSlab maps memory outside the collected heap, which would otherwise be let grow to twice
// the records' size. Huge pages are no gain: a virtual machine's host has often taken the free ones back.
func newSlab(willFill bool) (slab []byte, release func()) {
	slab, err := unix.Mmap(-1, 0, slabSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return make([]byte, slabSize), func() {}
	}
	if willFill {
		// Pages are cheaper to fault in at once. The call is raw, since the scheduler would take it for a blocked thread.
		_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, uintptr(unsafe.Pointer(&slab[0])), slabSize, unix.MADV_POPULATE_WRITE)
	}
	return slab, func() { _ = unix.Munmap(slab) }
}
