package redact

import (
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// maxLookahead bounds the search for a password that no option announces.
const maxLookahead = 512

// span is where a word lies in the text.
type span struct{ from, to int }

// findOperand notes a password that only its place gives away, in the command
// whose program has just been read.
func (s *scanner) findOperand(program, previous string) {
	printing := program == "echo" || program == "printf"
	batch := program == "htpasswd" || program == "mosquitto_passwd"
	always := previous == "rabbitmqctl" && word.In(program, "add_user change_password authenticate_user")
	if !printing && !batch && !always || s.operand.to > s.at {
		return
	}
	text := s.text[:min(len(s.text), s.at+maxLookahead)]
	if printing && !strings.Contains(text[s.at:], "|") {
		return
	}
	words, end := wordsAt(text, s.at)
	hasB := func(w span) bool {
		return text[w.from] == '-' && !strings.HasPrefix(text[w.from:], "--") && strings.Contains(text[w.from:w.to], "b")
	}
	if len(words) > 0 && (always || batch && slices.ContainsFunc(words, hasB) || printing && readsPassword(text, end)) {
		if last := words[len(words)-1]; !strings.HasPrefix(strings.TrimPrefix(text[last.from:], `"`), "$") { // a variable's name is no secret
			s.operand = span{last.from, valueEnd(s.text, last.from)}
		}
	}
}

// wordsAt lists a command's words but for its redirections, and finds its end.
func wordsAt(text string, at int) (words []span, end int) {
	for redirected := false; ; {
		for at < len(text) && (text[at] == ' ' || text[at] == '\t' || text[at] == '\n' && text[at-1] == '\\' || strings.HasPrefix(text[at:], "\\\n")) {
			at++
		}
		to := valueEnd(text, at)
		if to == at || text[at] == '#' {
			return words, at
		}
		operator := strings.TrimLeft(text[at:to], "12")
		isRedirection := operator != Mask && (strings.HasPrefix(operator, ">") || strings.HasPrefix(operator, "<"))
		if !isRedirection && !redirected {
			words = append(words, span{at, to})
		}
		redirected, at = isRedirection && strings.Trim(operator, "<>") == "", to
	}
}

// readsPassword reports whether a pipe starts here, into a program that takes a password from it.
func readsPassword(text string, at int) bool {
	if !strings.HasPrefix(text[at:], "|") {
		return false
	}
	words, _ := wordsAt(text, at+1)
	previous := ""
	for _, w := range words {
		this := text[w.from:w.to]
		if word.In(this, "--password-stdin --with-token chpasswd passwd htpasswd kinit") || previous == "sudo" && word.In(this, "-S -kS -Sk --stdin") {
			return true
		}
		previous = this
	}
	return false
}
