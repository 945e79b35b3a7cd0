// Package octet looks at text eight bytes at a time. The values in a log line are short, so
// doing that in line is quicker than calling the vectorised functions of package strings.
//
// A test gives flags: the high bit of each byte that passes. Unless it says otherwise, only
// its lowest flag is exact.
package octet

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	// Each times a byte has that byte in every place.
	Each = 0x0101010101010101
	// High has every flag.
	High = 0x8080808080808080
)

// At returns the eight bytes at s[i:], which the caller has checked are there.
func At(s string, i int) uint64 {
	return littleEndian(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}

func littleEndian(p unsafe.Pointer) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }

// Byte is s[i] where the caller has checked that it is there.
func Byte(s string, i int) byte {
	return *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}

// Four returns the four words at s[i:], which the caller has checked are there.
func Four(s string, i int) *[32]byte {
	return (*[32]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}

// Slice is s[i:j] where the caller has checked that s[i] and the rest are there.
func Slice(s string, i, j int) (part string) {
	type header struct {
		data unsafe.Pointer
		size int
	}
	// unsafe.String would check the length again.
	*(*header)(unsafe.Pointer(&part)) = header{unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i), j - i}
	return part
}

// From is At for any i up to len(s), with zeros past the end. s has at least eight bytes.
func From(s string, i int) uint64 {
	if over := i + 8 - len(s); over > 0 {
		return At(s, len(s)-8) >> (8 * uint(over))
	}
	return At(s, i)
}

// Of returns up to eight bytes from the start of s.
func Of(s string) (w uint64) {
	for i := range min(len(s), 8) {
		w |= uint64(s[i]) << (8 * i)
	}
	return w
}

// Mask has ones in the bytes that Of fills.
func Mask(s string) uint64 { return 1<<(8*min(len(s), 8)) - 1 }

// Below flags the bytes of w that are less than c.
func Below(w uint64, c byte) uint64 { return (w - Each*uint64(c)) &^ w & High }

// Equal flags the bytes of w that are c.
func Equal(w uint64, c byte) uint64 { return Below(w^(Each*uint64(c)), 1) }

// Every is Equal with every flag exact.
func Every(w uint64, c byte) uint64 {
	w ^= Each * uint64(c)
	return High &^ (w&^High + Each*0x7f | w)
}

// NonDigits flags the bytes of w that are no decimal digit.
func NonDigits(w uint64) uint64 { return ((w - Each*'0') | (w + Each*(127-'9'))) & High }

// Marks flags the bytes of w that are beyond ASCII, or one of ; < = > [ \ ] ^ { | } ~, which
// are the 28th to the 31st of their rows of 32. It flags four control bytes too.
func Marks(w uint64) uint64 { return (w | ((w+Each)&(Each*31) + Each*(128-28))) & High }

// First returns the place of the lowest byte that is not zero, or 8.
func First(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// IndexEither returns the index of the first a or b from s[i] on, or len(s).
func IndexEither(s string, i int, a, b byte) int {
	for ; i+8 <= len(s); i += 8 {
		w := At(s, i)
		if flags := Equal(w, a) | Equal(w, b); flags != 0 {
			return i + First(flags)
		}
	}
	for i < len(s) && s[i] != a && s[i] != b {
		i++
	}
	return min(i, len(s))
}
