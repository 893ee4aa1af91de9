// Package word represents text that is only partly known.
//
// A word is an ordinary string in which each unknown stretch is one reserved
// rune, a hole. Holes therefore survive concatenation, quoting and a second
// parse: the unknown value in `sh -c "rm -rf $X/*"` is still unknown when the
// inner script is traced. The runes are Unicode noncharacters and the last
// private-use plane; [Literal] removes them from outside text.
package word

import (
	"strings"
	"unicode/utf8"
)

// The holes. Those up to Download may turn out to be empty.
const (
	Unset      = "\uFDD0" // a variable that the hook's environment lacks
	Output     = "\uFDD1" // what some program prints
	Download   = "\uFDD2" // what came from the network
	Given      = "\uFDD3" // any text but the empty one
	Input      = "\uFDD4" // an item that xargs or parallel reads
	Credential = "\uFDD5" // a token or password
	Name       = "\uFDD6" // a number or part of one file name, as from date or mktemp
	Some       = "\uFDD7" // some of the paths below the folder before it
	Every      = "\uFDD8" // all of the paths below the folder before it
	// HiddenToo comes before Every in a listing that includes hidden names, as that
	// of `ls -a` does. It occurs only in text, and never in the path of an effect.
	HiddenToo = "\uFDD9"
)

// Setting is how a list of settings shows a credential: after its name and a colon.
const Setting = Name + ": " + Credential

// Assignment is how a list of variables shows one: after its name and "=".
const Assignment = Name + "=" + Credential

const (
	firstHole    = '\uFDD0'
	lastMayEmpty = '\uFDD2'
	lastHole     = '\uFDD9'
	firstFile    = '\U00100000'

	// MaxFiles is how many files' contents can be told apart.
	MaxFiles = 0xFFFE
)

// File is the hole for the contents of the file with the given number.
func File(number int) string { return string(rune(firstFile + number)) }

// FileNumber is the inverse of [File].
func FileNumber(r rune) (int, bool) { return int(r - firstFile), r >= firstFile }

// HoldsFile reports whether s has a hole for a file's contents, which may be many lines.
func HoldsFile(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r >= firstFile })
}

// IsHole reports whether r stands for unknown text.
func IsHole(r rune) bool { return r >= firstHole && (r <= lastHole || r >= firstFile) }

// Known reports whether s has no hole.
func Known(s string) bool {
	// Every hole starts with one of two bytes, which most text lacks.
	if strings.IndexByte(s, 0xEF) < 0 && strings.IndexByte(s, 0xF4) < 0 {
		return true
	}
	return !strings.ContainsFunc(s, IsHole)
}

// Verifiable reports whether s is known but for file names in a known folder.
func Verifiable(s string) bool {
	return !StartsUnknown(s) && !strings.ContainsFunc(Holes(s), func(r rune) bool {
		return !strings.ContainsRune(Name+Some+Every+HiddenToo, r)
	})
}

// StartsUnknown reports whether s begins with a hole.
func StartsUnknown(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return IsHole(first)
}

// Literal makes text from outside safe to use as a word.
func Literal(s string) string { return Fill(s, string(utf8.RuneError)) }

// Show renders s for a person.
func Show(s string) string { return Fill(s, "‹?›") }

// Fill replaces every hole.
func Fill(s, with string) string { return Replace(s, func(rune) string { return with }) }

// Emptied is what s becomes if every hole that may be empty turns out to be.
func Emptied(s string) string {
	return Replace(s, func(hole rune) string {
		if hole <= lastMayEmpty || hole >= firstFile {
			return ""
		}
		return string(hole)
	})
}

// Replace rewrites each hole and keeps the known text.
func Replace(s string, with func(hole rune) string) string {
	if Known(s) {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for _, r := range s {
		if IsHole(r) {
			out.WriteString(with(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Holes lists the distinct holes of s.
func Holes(s string) string {
	if Known(s) {
		return ""
	}
	var holes []rune
	seen := map[rune]bool{}
	for _, r := range s {
		if IsHole(r) && !seen[r] {
			seen[r] = true
			holes = append(holes, r)
		}
	}
	return string(holes)
}

// Quote writes words as shell source that expands to exactly those words.
// Unlike syntax.Quote it leaves holes as they are.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = w
		if w == "" || strings.ContainsAny(w, " \t\r\n'\"\\$`;&|<>()*?[]{}~#!") {
			quoted[i] = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// In reports whether s is one of the space-separated entries of list. Tables
// use such lists because, unlike maps, they cost nothing at start-up.
func In(s, list string) bool {
	for from := 0; s != "" && from+len(s) <= len(list); {
		at := strings.Index(list[from:], s)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(s)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(s, " ")
		}
		from = start + 1
	}
	return false
}

// Unescape removes the backslash before each of the special characters.
func Unescape(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
