package redact

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// scanner finds the credentials in a command, name by name.
type scanner struct {
	text          string
	at, copied    int
	out           strings.Builder
	hidden        []string
	previous      string
	operand       span   // a password further on, known by its place
	passwordFlags string // of the program being read
	// The quotes that have been opened since its name.
	inSingle, inDouble bool
}

func scan(text string) *scanner {
	s := &scanner{text: text}
	for s.at < len(text) {
		start := s.at
		if s.operand.to > start && s.operand.from <= start {
			s.hide(start, s.operand.to)
			continue
		}
		for s.at < len(text) && isNameByte(text[s.at]) {
			s.at++
		}
		if s.at > start {
			s.name(start)
			continue
		}
		s.punctuation(text[s.at])
		s.at++
	}
	return s
}

// punctuation notices where the command that takes a password ends.
func (s *scanner) punctuation(c byte) {
	switch escaped := s.at > 0 && s.text[s.at-1] == '\\' || s.at > 1 && s.text[s.at-2:s.at] == "\\\r"; {
	case c == '\'':
		s.inSingle = !s.inSingle
	case c == '"':
		s.inDouble = !s.inDouble
	case escaped || s.inSingle || s.inDouble:
	case c == ';' || c == '|' || c == '\n' || c == '&' && (s.at == 0 || s.text[s.at-1] != '>'):
		s.passwordFlags = ""
	}
}

func isNameByte(c byte) bool {
	return ascii.IsLetter(c) || ascii.IsDigit(c) || c == '_' || c == '-' || c == '.'
}

func (s *scanner) hide(from, to int) {
	if to > from {
		s.out.WriteString(s.text[s.copied:from])
		s.out.WriteString(Mask)
		s.hidden = append(s.hidden, s.text[from:to])
		s.copied, s.at = to, to
	}
}

// hideValue hides the shell word or quoted string that starts at from.
func (s *scanner) hideValue(from int) { s.hide(from, valueEnd(s.text, from)) }

func valueEnd(text string, from int) int {
	end := from
	for end < len(text) && !strings.ContainsRune(" \t\r\n;&|)", rune(text[end])) {
		quote := text[end]
		if end++; quote == '\\' {
			end++
		} else if quote == '"' || quote == '\'' {
			length := strings.IndexByte(text[end:], quote)
			if length < 0 && end-1 > from { // it closes a string that began earlier
				end--
				break
			}
			if end += length + 1; length < 0 {
				end = len(text)
			}
		}
	}
	return min(end, len(text))
}

func (s *scanner) hideUntil(from int, stops string) {
	length := strings.IndexAny(s.text[from:], stops)
	if length < 0 {
		length = len(s.text) - from
	}
	s.hide(from, from+length)
}

// name looks at the run of letters that ends at s.at, and at what follows it.
func (s *scanner) name(start int) {
	name, rest, previous := s.text[start:s.at], s.text[s.at:], s.previous
	s.previous = name
	s.findOperand(name, previous)
	argument := len(s.text) - len(strings.TrimLeft(rest, " \t"))
	hasArgument := argument > s.at && argument < len(s.text) && s.text[argument] != '-'
	switch {
	case isToken(name):
		s.hide(start, s.at)
	case strings.HasSuffix(name, "-----BEGIN") && strings.Contains(rest[:min(len(rest), 40)], "PRIVATE KEY"):
		s.hidePrivateKey(s.at - len("-----BEGIN"))
	case strings.HasPrefix(rest, "://"):
		s.hideAccount(s.at + len("://"))
	case strings.HasPrefix(rest, "=") && (isSensitive(name) || word.In(name, s.passwordFlags) || name == "--user" && strings.Contains(firstWord(rest), ":")):
		s.hideValue(s.at + 1)
	case s.hideField(name, rest):
	case len(name) >= 2 && name[0] == '-' && name[1] != '-' && word.In(name[:2], s.passwordFlags) && (len(name) > 2 || argument == s.at):
		s.hidePassword(start + 2)
	case len(name) > 2 && name[:2] == "-u" && strings.HasPrefix(rest, ":") && isAccount(firstWord(s.text[start+2:])):
		s.hideValue(start + 2)
	case s.startsProgram(name, previous), !hasArgument:
	case word.In(name, s.passwordFlags) && !strings.Contains(s.passwordFlags, attachedOnly):
		s.hidePassword(argument)
	case takesSecret(name, previous), word.In(name, "-u --user --proxy-user") && isAccount(firstWord(s.text[argument:])),
		name == "-U" && strings.Contains(firstWord(s.text[argument:]), "%"):
		s.hideValue(argument)
	case word.In(strings.ToUpper(name), "PASSWORD BY") && s.text[argument] == '\'' && (len(name) > 2 || strings.EqualFold(previous, "identified")):
		s.hideValue(argument)
	}
}

// startsProgram notes the password options of the program that name may be.
func (s *scanner) startsProgram(name, previous string) bool {
	flags := passwordFlags(strings.TrimSuffix(name, ".exe"), previous)
	switch {
	case flags == "":
	case s.passwordFlags == "":
		s.passwordFlags, s.inSingle, s.inDouble = flags, false, false
	case len(s.passwordFlags) < 64 && !strings.Contains(s.passwordFlags, flags): // in `mysql zip -pX` it is only an argument
		s.passwordFlags += " " + flags
	}
	return flags != ""
}

func (s *scanner) hidePassword(from int) {
	if s.hideValue(from); strings.Contains(s.passwordFlags, wraps) {
		s.passwordFlags = ""
	}
}

func firstWord(text string) string {
	text = text[:min(len(text), 256)]
	first, _, _ := strings.Cut(text, " ")
	return first
}

// isAccount tells user:password from the uid:gid that containers take.
func isAccount(text string) bool {
	return strings.Contains(text, ":") && strings.Trim(text, `0123456789:"'`) != "" && !strings.Contains(text, "://")
}

func (s *scanner) hidePrivateKey(from int) {
	end := len(s.text)
	if _, after, ok := strings.Cut(s.text[from:], "-----END"); ok {
		_, after, _ = strings.Cut(after, "-----")
		end -= len(after)
	}
	s.hide(max(from, s.copied), end)
}

func (s *scanner) hideAccount(from int) {
	authority := s.text[from:min(len(s.text), from+1024)]
	if end := strings.IndexAny(authority, "/ \t\r\n\"'"); end >= 0 {
		authority = authority[:end]
	}
	if at := strings.LastIndexByte(authority, '@'); at > 0 && authority[:at] != "git" {
		s.hide(from, from+at)
	}
}

// hideField hides the value of a header, or of a key in JSON or YAML.
func (s *scanner) hideField(name, rest string) bool {
	value, isField := strings.CutPrefix(strings.TrimLeft(rest, `\"'`), ":")
	if !isField {
		return false
	}
	spaced := strings.TrimLeft(value, " ")
	bare := strings.TrimLeft(spaced, `\"'`)
	from := len(s.text) - len(bare)
	switch lower := strings.ToLower(name); {
	case word.In(lower, "authorization proxy-authorization cookie set-cookie") || strings.Contains(lower, "-") && lower[0] != '-' && isSensitive(name):
		s.hideUntil(from, "\"'\\\r\n")
	case !isSensitive(name) || spaced == value && bare == spaced && (rest[0] == ':' || strings.HasPrefix(bare, "{") || strings.HasPrefix(bare, "[")):
		return false
	case bare != spaced:
		s.hideString(from, spaced[:len(spaced)-len(bare)])
	default:
		s.hideUntil(from, " ,}\"'\r\n")
	}
	return true
}

// hideString hides the rest of a string that opened with quote, which in JSON
// inside a shell string is escaped too.
func (s *scanner) hideString(from int, quote string) {
	if len(quote) > 1 && quote[0] == quote[1] && quote[0] != '\\' { // it is empty
		return
	}
	end := from
	for ; end < len(s.text) && s.text[end] != '\n' && !strings.HasPrefix(s.text[end:], quote); end++ {
		if s.text[end] == '\\' && end+1 < len(s.text) {
			end++
		}
	}
	s.hide(from, end)
}
