package event

import "strings"

// PlainDecimal spells an amount so that 10, 10.0 and 10.00 are equal.
func PlainDecimal(s string) string {
	if !strings.Contains(s, ".") || strings.ContainsAny(s, "eE") {
		return s
	}
	return strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
}
