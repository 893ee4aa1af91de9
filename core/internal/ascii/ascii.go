// Package ascii classifies the bytes of source code, for the scanners of every
// language. Their syntax is ASCII, so none of them needs to decode a rune.
package ascii

// IsLetter reports whether c is a letter of either case.
func IsLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// InName reports whether c can be part of a name. Every byte beyond ASCII can,
// so a hole of package word reads as an unknown name.
func InName(c byte) bool { return IsLetter(c) || IsDigit(c) || c == '_' || c >= 0x80 }

// NameLength is the length of the name or number that s starts with.
func NameLength(s string) int {
	n := 0
	for n < len(s) && InName(s[n]) {
		n++
	}
	return n
}

// At is the byte at an index, or 0 outside s.
func At(s string, index int) byte {
	if index < 0 || index >= len(s) {
		return 0
	}
	return s[index]
}
