package redact

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// longestValue bounds how far a value is followed. Keys and tokens are shorter.
const longestValue = 8 << 10

// setting looks at what a name is given, in any of the ways that settings are written.
func (s *scanner) setting(name span) {
	text := s.text[name.from:name.to]
	afterName := s.skip(name.to, "\\\"'`]")
	at := s.skip(afterName, " \t")
	quoted, rest := afterName > name.to, s.text[at:]
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "://"):
	case strings.HasPrefix(rest, "=") && at == name.to && !strings.HasPrefix(rest, "=>"):
		s.assignment(name)
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?="):
		s.field(text, at+2)
	case strings.HasPrefix(rest, "="):
		s.field(text, at+1)
	case strings.HasPrefix(rest, ":") && len(text) > 2 && text[:2] == "-u" && s.isAccount("-u", name.from+2):
		s.account(name.from + 2)
	case strings.HasPrefix(rest, ":") && isHeader(text):
		s.header(text, at+1)
	case strings.HasPrefix(rest, ":") && (quoted || strings.IndexByte(" \t\"'", ascii.At(rest, 1)) >= 0):
		s.field(text, s.afterType(at+1))
	case strings.HasPrefix(rest, ":") && at == name.to:
		if value := s.value(at + 1); SecretName(text) && LooksRandom(s.text[value.from:value.to]) {
			s.take(value, text)
		}
	case strings.HasPrefix(rest, ",") && quoted && s.isFirstArgument(name):
		s.secondArgument(text, at+1)
	case strings.HasPrefix(rest, ">") && ascii.At(s.text, name.from-1) == '<':
		s.offer(s.until(at+1, "<\r\n"), text)
	case s.valueOfEntry(text, at):
	case at > name.to && !quoted:
		s.nextWord(name, at)
	}
}

// skip passes over a few of the given bytes.
func (s *scanner) skip(at int, bytes string) int {
	const most = 80
	for end := min(len(s.text), at+most); at < end && strings.IndexByte(bytes, s.text[at]) >= 0; {
		at++
	}
	return at
}

// until is the text from an offset up to any of the stops.
func (s *scanner) until(from int, stops string) span {
	text := s.ahead(from, s.longest(longestValue))
	if length := strings.IndexAny(text, stops); length >= 0 {
		text = text[:length]
	}
	s.readAhead += len(text)
	return span{from, from + len(text)}
}

// offer records a value if its name, and at the narrower reaches the value itself, say so.
func (s *scanner) offer(value span, name string) {
	text := s.text[value.from:value.to]
	var isSecret bool
	switch {
	case s.reach == Possible:
		isSecret = isSensitive(name)
	case s.reach == Likely && len(text) < 6:
	case name == "auth":
		isSecret = LooksRandom(text) // Docker's settings
	default:
		isSecret = s.accepts(text, roleOf(name))
	}
	if isSecret {
		s.take(value, name)
	}
}

// take records the value of a name, in which no other name need be looked for.
func (s *scanner) take(value span, name string) {
	s.add(value, name, byName)
	s.nameRead = max(s.nameRead, value.to)
}

// assignment reads NAME=value, as in a shell, an address or a connection string.
func (s *scanner) assignment(name span) {
	text, from := s.text[name.from:name.to], name.to+1
	if s.reach == Possible {
		if isSensitive(text) || isSessionCookie(text) && ascii.At(s.text, from) != '$' || s.isAccount(text, from) {
			s.take(span{from, wordEnd(s.text, from)}, text)
		}
		return
	}
	value := s.value(from)
	isVariable := isUpperCase(text) && strings.IndexByte("?&;", ascii.At(s.text, name.from-1)) < 0
	if isVariable && value.from == from {
		value = s.until(from, " \t\r\n\"'`\\\x00\x1b")
		value.to = from + len(strings.TrimRight(s.text[from:value.to], ",;)]"))
	}
	given := s.text[value.from:value.to]
	inAddress := strings.IndexByte("?&", ascii.At(s.text, name.from-1)) >= 0
	switch {
	case isSessionCookie(text) && !isIdentifier(given), inAddress && (text == "key" || isSignature(text)),
		isBareKey(text, given):
		if LooksRandom(given) {
			s.take(value, text)
		}
	case isVariable && len(given) >= 8 && !IsReference(given) && s.isChosenSetting(text, given):
		s.take(value, text)
	default:
		s.offer(value, text)
	}
}

// isChosenSetting accepts more of an environment variable than of a name in code,
// since what follows its "=" is never an expression.
func (s *scanner) isChosenSetting(name, value string) bool {
	switch roleOf(name) {
	case password:
		return isPassword(value) && !strings.ContainsAny(value, ".([")
	case madeKey:
		return looksChosen(value)
	}
	return false
}

// isPassword reports whether a value, in a place that is only ever a password's, is a real one.
func isPassword(value string) bool {
	const shortest = 5
	return len(value) >= shortest && isOneWord(value) && !IsReference(value) && !IsDefault(value) && !isPlaceholder(value)
}

// isBareKey reports whether what is only called a key is a credential. The keys of
// caches and tables are shorter, or in one case, or have signs in them.
func isBareKey(name, value string) bool {
	const shortest, longest = 32, 64
	return strings.EqualFold(name, "key") && len(value) >= shortest && len(value) <= longest &&
		runLength(value, plain) == len(value) && hasByte(value, isSmall) && hasByte(value, isCapital)
}

// isIdentifier reports whether a value is a UUID, by which sessions are mostly named and not opened.
func isIdentifier(value string) bool { return strings.Count(value, "-") >= 4 }

func isSessionCookie(name string) bool {
	return word.In(name, "session _session sessionid JSESSIONID PHPSESSID") || strings.HasSuffix(name, "_session")
}

// field reads the value that follows a colon or a spaced "=".
func (s *scanner) field(name string, at int) {
	from := s.skip(at, " \t")
	value := s.value(from)
	next := ascii.At(s.text, value.to)
	if isExpression := value.from == from && (next == '(' || next == '[' || next == '{'); !isExpression {
		s.offer(value, name)
	}
}

// afterType passes over the type in `apiKey: string = "…"`.
func (s *scanner) afterType(at int) int {
	from := s.skip(at, " ")
	rest := s.ahead(from, 16)
	for _, declared := range []string{"string = ", "str = ", "String = ", "&str = "} {
		if strings.HasPrefix(rest, declared) {
			return from + len(declared)
		}
	}
	return at
}

func (s *scanner) isFirstArgument(name span) bool {
	return strings.HasSuffix(strings.TrimRight(s.text[max(0, name.from-4):name.from], `"' `), "(")
}

// secondArgument reads define('DB_PASSWORD', '…') and its like.
func (s *scanner) secondArgument(name string, at int) {
	from := s.skip(at, " ")
	if value := s.value(from); value.from > from && SecretName(name) {
		s.offer(value, name)
	}
}

// valueOfEntry reads a setting whose name and value are two fields, as in a
// Kubernetes manifest or in XML's attributes. It reports whether there is one.
func (s *scanner) valueOfEntry(name string, at int) bool {
	at = s.skip(at, " \t\r\n,\"")
	if rest := s.text[at:]; !strings.HasPrefix(rest, "value") && !strings.HasPrefix(rest, "Value") {
		return false
	}
	at = s.skip(at+len("value"), `"`)
	if sign := ascii.At(s.text, at); sign != ':' && sign != '=' {
		return false
	}
	s.field(name, at+1)
	return true
}

// value is the inside of the string that starts at the offset, or else the word there.
func (s *scanner) value(at int) span {
	from := s.skip(at, `\`)
	if strings.IndexByte("\"'`", ascii.At(s.text, from)) < 0 {
		return s.until(at, " \t\r\n\"'`\\,;&|()[]{}<>\x00\x1b")
	}
	from++
	// In JSON inside a shell's string, the quote is escaped too.
	quote, text := s.text[at:from], s.ahead(from, longestValue)
	end := 0
	for ; end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], quote); end++ {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
	}
	return span{from, from + end}
}

func isHeader(name string) bool {
	return strings.EqualFold(name, "authorization") || strings.EqualFold(name, "proxy-authorization") ||
		strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie")
}

// header reads the value of an HTTP header that carries credentials.
func (s *scanner) header(name string, at int) {
	line := s.until(s.skip(at, " \t\\\"'["), "\"'\\\r\n")
	if s.reach == Possible {
		s.take(line, name)
		return
	}
	isCookie := len(name) <= len("set-cookie")
	from := line.from
	for position := 0; from < line.to && (isCookie || position < 2); position++ {
		part := s.until(from, " ;,]\"'`\\\r\n")
		from = part.to + 1
		if _, value, named := strings.Cut(s.text[part.from:part.to], "="); named && isCookie {
			part.from = part.to - len(value)
		}
		value := s.text[part.from:part.to]
		if s.accepts(value, madeKey) && !word.In(value, "Token Digest ApiKey") || position == 1 && isBasicAccount(value) {
			s.add(part, name, byName)
		}
	}
	if isCookie {
		s.nameRead = line.to
	}
}

// nextWord reads a value that only spaces set apart from its name. Prose is written
// that way too, so the name alone is not enough.
func (s *scanner) nextWord(name span, at int) {
	text := s.text[name.from:name.to]
	if strings.HasPrefix(s.text[at:], "is ") {
		at += len("is ")
	}
	if at == len(s.text) || s.text[at] == '-' {
		return
	}
	switch as := s.announces(name, at); {
	case as != noSecret:
		s.argument(at, text, as)
	case runLength(s.ahead(at, 20), base64ed+`"'`) == 20:
		value := s.value(at)
		given := strings.TrimRight(s.text[value.from:value.to], ".")
		isOwnWord := !strings.ContainsAny(strings.TrimRight(given, "="), ".=")
		isNamed := SecretName(text) || strings.EqualFold(text, "bearer") || isBareKey(text, given)
		if isOwnWord && isNamed && LooksRandom(given) {
			s.take(span{value.from, value.from + len(given)}, text)
		}
	}
}

// announces tells what the word after a name is, where the syntax leaves no doubt.
func (s *scanner) announces(name span, at int) role {
	text := s.text[name.from:name.to]
	if text[0] == '-' {
		return s.optionRole(text, at)
	}
	switch text {
	case "Bearer":
		return madeKey
	case "requirepass", "masterauth", "ConvertTo-SecureString":
		return password
	}
	previous := s.nameBefore(name.from)
	switch {
	case s.text[at] == '\'' && strings.EqualFold(text, "password"):
		return password
	case strings.EqualFold(text, "identified"):
		if strings.EqualFold(s.ahead(at, 4), "by '") {
			s.argument(at+len("by "), "password", password)
		}
	case text == "password" && s.inNetrcEntry(name.from):
		return password
	case strings.HasSuffix(text, "_authToken"):
		return madeKey
	case previous == "set" || previous == "setx" || previous == "setenv" || previous == "ENV":
		if s.reach == Possible && isSensitive(text) {
			return password
		}
		return roleOf(text)
	}
	return noSecret
}

// inNetrcEntry reports whether "machine HOST" or "login USER" comes just before the offset.
func (s *scanner) inNetrcEntry(at int) bool {
	const longest = 200
	before := strings.TrimRight(s.text[max(0, at-longest):at], " \t\r\n")
	before = strings.TrimRight(before[:strings.LastIndexAny(before, " \t")+1], " \t")
	return strings.HasSuffix(before, "machine") || strings.HasSuffix(before, "login")
}

// address reads the account in a URL, whose authority starts at the offset.
func (s *scanner) address(from int) {
	text := s.text[from:s.until(from, " \t\r\n\"'`").to]
	account := accountOf(text)
	user, secret, hasPassword := strings.Cut(account, ":")
	switch {
	case account == "" || account == "git":
	case s.reach == Possible:
		s.add(span{from, from + len(account)}, "password", byPlace)
	case hasPassword && secret != user && s.acceptsPassword(secret):
		s.add(span{from + len(user) + 1, from + len(account)}, "password", byPlace)
	case LooksRandom(user) && !strings.Contains(text, "sentry.io"): // Sentry's key is meant for browsers.
		s.add(span{from, from + len(user)}, "token", byPlace)
	}
}

// socketMark follows the account in a MySQL address as Go programs write it.
const socketMark = "@tcp("

// accountBefore reads the user:password that ends at the offset.
func (s *scanner) accountBefore(at int) {
	const longest = 256
	before := s.text[max(0, at-longest):at]
	_, secret, _ := strings.Cut(before[strings.LastIndexAny(before, " \t\n\"'`=/")+1:], ":")
	if s.acceptsPassword(secret) {
		s.add(span{at - len(secret), at}, "password", byPlace)
	}
}

func (s *scanner) acceptsPassword(value string) bool {
	return isPassword(value) || s.reach != Likely && s.accepts(value, password)
}

// accountOf is what comes before the host in an address without its scheme, or "".
// People do not escape a slash in a password, so one may come before the "@".
func accountOf(address string) string {
	authority, _, _ := strings.Cut(address, "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		return authority[:at]
	}
	_, port, hasColon := strings.Cut(authority, ":")
	isPort := port != "" && strings.Trim(port, "0123456789,;)") == "" || strings.ContainsAny(authority, "[${")
	at := strings.IndexByte(address, '@')
	if !hasColon || isPort || at < 0 || address[at-1] == '/' && port == "" {
		return ""
	}
	return address[:at]
}
