package redact

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// Telling a credential from what else may stand in its place: a reference to one, a
// placeholder, a product's default, or a name in a program.

const (
	defaults = "postgres postgresql mysql mariadb root admin administrator guest user username password passwd " +
		"pass pwd secret token redis mongo mongodb rabbitmq minio minioadmin elastic neo4j sa oracle keycloak grafana " +
		"docker default local localhost dev development changeit none null nil undefined true false yes no on off " +
		"string required optional bearer basic x-oauth-basic x-access-token"
	placeholderWords = "your my here test testing fake mock demo dummy sample todo replace insert change invalid " +
		"wrong foo bar some secret password pass token key value hidden masked"
	placeholderParts = "example placeholder changeme redacted xxxxx ***** ... abcdef 123456 012345 abc123 000000 " +
		"deadbeef s3cret s3cr3t"
)

// accepts reports whether a value, found where a credential of this role belongs, is one.
func (s *scanner) accepts(value string, as role) bool {
	switch {
	case s.reach == Possible:
		return true
	case as == noSecret || value == "" || IsReference(value):
		return false
	case s.reach == Declared:
		return !IsDefault(value) && !asksToBeFilledIn(value)
	case as == password:
		return looksChosen(value)
	}
	return LooksRandom(value)
}

// IsReference reports whether a value only says where a credential is to be found:
// it is a variable, a template's field, a path, or the address of a vault.
func IsReference(value string) bool {
	for _, mark := range []string{"${", "$(", "{{", "#{", "%(", "<%"} {
		if strings.Contains(value, mark) {
			return true
		}
	}
	for _, start := range []string{"./", "../", "~/", "op://", "vault:", "arn:", "env:", "env(", "ENC[", "%s", "%v"} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	first, last := ascii.At(value, 0), ascii.At(value, len(value)-1)
	switch first {
	case '$':
		name := strings.TrimPrefix(value[1:], "env:")
		return runLength(name, "_") == len(name) && (isUpperCase(name) || isMadeOfWords(name))
	case '/':
		return strings.Count(value, "/") > 1 && isMadeOfWords(value)
	}
	return first == '<' && last == '>' || first == '{' && last == '}' || first == '%' && last == '%'
}

// IsDefault reports whether a value is one that products ship with, or that says "none".
func IsDefault(value string) bool {
	return word.In(strings.ToLower(value), defaults) || strings.Trim(value, "*x.-•") == ""
}

// asksToBeFilledIn recognises the plainest placeholders, such as "your-key-here".
func asksToBeFilledIn(value string) bool {
	lower := strings.ToLower(value)
	return strings.HasPrefix(lower, "your") || strings.HasSuffix(lower, "here") || strings.HasSuffix(lower, "xxxx")
}

// isPlaceholder reports whether a value was made up to show where a real one goes.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	for part := range strings.FieldsSeq(placeholderParts) {
		if strings.Contains(lower, part) {
			return true
		}
	}
	// A short word turns up in random text by chance, so it counts only among others.
	amongWords := isMadeOfWords(value)
	for part := range wordsOf(value) {
		part = strings.TrimRight(part, "0123456789")
		if (amongWords || len(part) > 4) && word.In(strings.ToLower(part), placeholderWords) {
			return true
		}
	}
	return len(value) >= 16 && distinctBytes(value) < 7
}

func distinctBytes(text string) (count int) {
	var seen [256]bool
	for i := range len(text) {
		if !seen[text[i]] {
			seen[text[i]] = true
			count++
		}
	}
	return count
}

// LooksRandom reports whether a machine may have made the value as a key.
func LooksRandom(value string) bool {
	const shortest = 16
	return len(value) >= shortest && runLength(value, "_-+/=.~:|%!@#$^&*") == len(value) &&
		hasByte(value, ascii.IsLetter) && !strings.Contains(value, "://") && !isMadeOfWords(value) && !isPlaceholder(value)
}

// looksChosen reports whether a person or a machine may have chosen the value as a
// password. Plain words could be, but far more often are code or prose.
func looksChosen(value string) bool {
	const shortest = 6
	if len(value) < shortest || !hasByte(value, ascii.IsLetter) || !isOneWord(value) || isPlaceholder(value) {
		return false
	}
	isCode := isMadeOfWords(value) && strings.ContainsAny(value, ".([/")
	isMixed := hasByte(value, ascii.IsDigit) || strings.ContainsAny(strings.Trim(value, "*&!"), "!@#$%^&*")
	return !isCode && (isMixed || LooksRandom(value))
}

func isOneWord(value string) bool {
	return !hasByte(value, func(c byte) bool { return c <= ' ' || c > '~' })
}

// isMadeOfWords reports whether most of text could be read aloud, as names in
// programs can and keys cannot.
func isMadeOfWords(text string) bool {
	spoken, all := 0, 0
	for i := range len(text) {
		if isAlphanumeric(text[i]) {
			all++
		}
	}
	// In a key of one case, as in hex or base32, only a sign would set a word apart.
	for part := range wordsOf(text) {
		letters := strings.TrimRight(part, "0123456789")
		if canBeSpoken(letters) && (!isUpperCase(letters) || strings.ContainsAny(text[:min(len(text), 64)], "_-. ")) {
			spoken += len(letters)
		}
	}
	return spoken*3 >= all*2 || spoken*2 >= all && all < 16
}

func canBeSpoken(letters string) bool {
	vowels, consonantsInRow := 0, 0
	for i := range len(letters) {
		switch letters[i] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			vowels++
			consonantsInRow = 0
		default:
			consonantsInRow++
		}
		if consonantsInRow > 4 {
			return false
		}
	}
	return len(letters) >= 3 && vowels*5 >= len(letters)
}
