package redact

import (
	"encoding/base64"
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// Passwords on a command line, which only their place gives away.

// programCues has, for every program and option that this file knows, a few letters that it contains.
const programCues = "mysq,riad,mong,qlsh,twin,logi,s-cli,y-cli,qlcm,bcp ,zip ,7z ,7za,nrar,osqu,ipmi,ldap,curl," +
	"echo,intf,d_use,e_use, -u,--us,y-us,m-li"

// longestCommand bounds the search for a password among a command's words.
const longestCommand = 4096

// passwordOptions says which options of a program take a password.
type passwordOptions struct {
	names string
	// attached is set when the password is never a word of its own.
	attached bool
	// wraps is set when later options belong to the command that the program runs.
	wraps bool
}

func (s *scanner) passwordOptionsOf(name span) passwordOptions {
	switch strings.TrimSuffix(s.text[name.from:name.to], ".exe") {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh",
		"mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za", "unrar":
		return passwordOptions{names: "-p", attached: true}
	case "sshpass":
		return passwordOptions{names: "-p", wraps: true}
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "twine":
		return passwordOptions{names: "-p"}
	case "redis-cli", "valkey-cli":
		return passwordOptions{names: "-a"}
	case "sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return passwordOptions{names: "-P"}
	case "ssh-keygen":
		return passwordOptions{names: "-P -N"}
	case "ldapsearch", "ldapmodify", "ldapadd", "add-generic-password", "add-internet-password":
		return passwordOptions{names: "-w"}
	case "curl":
		return passwordOptions{names: "-b --cookie"}
	case "login":
		if previous := s.nameBefore(name.from); previous != "" && !word.In(previous, "grep rg ag mkdir cd echo") {
			return passwordOptions{names: "-p"}
		}
	case "secret":
		if strings.HasPrefix(s.text[name.to:], " set ") {
			return passwordOptions{names: "-b --body"}
		}
	}
	return passwordOptions{}
}

// program looks through the words of a command, if name is a program that takes a password.
func (s *scanner) program(name span) {
	if next := ascii.At(s.text, name.to); next != ' ' && next != '\t' {
		return
	}
	if options := s.passwordOptionsOf(name); options.names != "" {
		s.options(name.to, options)
	}
	switch program := s.text[name.from:name.to]; program {
	case "echo", "printf", "htpasswd", "mosquitto_passwd", "add_user", "change_password", "authenticate_user":
		s.lastOperand(program, name)
	}
}

func (s *scanner) options(at int, options passwordOptions) {
	words, _ := s.wordsAt(at)
	for i, w := range words {
		text := s.text[w.from:w.to]
		name, _, assigned := strings.Cut(text, "=")
		value := w
		switch {
		case word.In(text, options.names):
			if options.attached || i+1 == len(words) || s.text[words[i+1].from] == '-' {
				continue
			}
			value = words[i+1]
		case assigned && word.In(name, options.names):
			value.from += len(name) + 1
		case len(text) > 2 && word.In(text[:2], options.names):
			value.from += 2
		default:
			continue
		}
		s.optionValue(value, strings.Contains(options.names, "--cookie"))
		if options.wraps {
			return
		}
	}
}

func (s *scanner) optionValue(value span, isCookie bool) {
	if !isCookie {
		s.word(value, "password", password)
		return
	}
	// Without "=", it names a file of cookies.
	name, _, assigned := strings.Cut(s.text[value.from:value.to], "=")
	if assigned && s.reach == Possible {
		s.add(value, "cookie", byPlace)
	} else if assigned {
		s.word(s.value(value.from+len(name)+1), "cookie", madeKey)
	}
}

// argument records the word that starts at the offset, which is in a credential's place.
func (s *scanner) argument(at int, name string, as role) {
	value := span{at, wordEnd(s.text, at)}
	s.word(value, name, as)
	s.nameRead = max(s.nameRead, value.to)
}

// word records a word of a command that is in a credential's place.
func (s *scanner) word(value span, name string, as role) {
	if s.reach != Possible {
		text := s.text[value.from:value.to]
		value.to = value.from + len(strings.TrimRight(text, "\"'`,.\\"))
		value.from = min(value.to, value.from+len(text)-len(strings.TrimLeft(text, "\"'`")))
	}
	if s.accepts(s.text[value.from:value.to], as) {
		s.add(value, name, byPlace)
	}
}

// optionRole tells what the word after an option is, whatever the program.
func (s *scanner) optionRole(option string, at int) role {
	last := strings.ToLower(option[strings.LastIndexByte(option, '-')+1:])
	switch {
	case word.In(last, "password passwd pass passphrase passin passout storepass keypass requirepass"):
		return password
	case word.In(last, "token secret apikey bearer"), word.In(option, "--secret-string --from-literal"),
		last == "key" && option != "--key" && (s.reach == Possible || SecretName(option)):
		return madeKey
	case s.isAccount(option, at):
		s.account(at)
	}
	return noSecret
}

// account records the user:password at the offset. The user is hidden only in commands.
func (s *scanner) account(at int) {
	value := span{at, wordEnd(s.text, at)}
	if s.reach != Possible {
		value.from += strings.IndexAny(s.text[value.from:value.to], ":%") + 1
	}
	s.word(value, "password", password)
}

// isAccount reports whether an option's value is user:password, and not the uid:gid
// that containers take or the from:to of a git push.
func (s *scanner) isAccount(option string, at int) bool {
	if !word.In(option, "-u -U --user --proxy-user") {
		return false
	}
	text, _, _ := strings.Cut(s.ahead(at, 256), " ")
	if option == "-U" {
		return strings.Contains(text, "%")
	}
	isDateFormat := strings.HasPrefix(strings.TrimLeft(text, `"'`), "+")
	isNumbers := strings.Trim(text, `0123456789:"'`) == ""
	return strings.Contains(text, ":") && !isDateFormat && !isNumbers && !strings.Contains(text, "://")
}

// isBasicAccount reports whether text is user:password in base64.
func isBasicAccount(text string) bool {
	decoded, err := base64.StdEncoding.DecodeString(text)
	_, secret, _ := strings.Cut(string(decoded), ":")
	return err == nil && isPassword(secret)
}

// lastOperand records a password that is a command's last word.
func (s *scanner) lastOperand(program string, name span) {
	printing := program == "echo" || program == "printf"
	if name.to < s.pipeRead {
		return
	}
	words, end := s.wordsAt(name.to)
	s.pipeRead = end
	hasB := func(w span) bool {
		text := s.text[w.from:w.to]
		return text[0] == '-' && !strings.HasPrefix(text, "--") && strings.Contains(text, "b")
	}
	switch {
	case len(words) == 0:
		return
	case printing && s.pipesToPassword(end):
	case strings.HasSuffix(program, "passwd") && slices.ContainsFunc(words, hasB):
	case !printing && s.nameBefore(name.from) == "rabbitmqctl":
	default:
		// A command may be quoted in what is printed.
		if printing && len(words) == 1 {
			s.pipeRead = name.to
		}
		return
	}
	last := words[len(words)-1]
	if text := s.text[last.from:last.to]; strings.HasPrefix(strings.TrimPrefix(text, `"`), "$") {
		s.noteVariables(text) // A variable's name is no secret.
	} else {
		s.word(last, "password", password)
	}
}

// pipesToPassword reports whether a pipe starts at the offset, into a program that
// takes a credential from it.
func (s *scanner) pipesToPassword(at int) bool {
	if ascii.At(s.text, at) != '|' {
		return false
	}
	words, _ := s.wordsAt(at + 1)
	previous := ""
	for _, w := range words {
		this := s.text[w.from:w.to]
		switch {
		case word.In(this, "--password-stdin --with-token --with-api-key --passphrase-fd chpasswd passwd htpasswd kinit"),
			previous == "sudo" && word.In(this, "-S -kS -Sk --stdin"),
			word.In(previous, "secret secrets") && word.In(this, "put set create add versions import"),
			previous == "env" && this == "add":
			return true
		}
		previous = this
	}
	return false
}

// wordsAt lists a command's words but for its redirections, and finds its end.
func (s *scanner) wordsAt(at int) (words []span, end int) {
	text := s.text[:min(len(s.text), at+s.longest(longestCommand))]
	defer func(from int) { s.readAhead += end - from }(at)
	if length := strings.IndexByte(text[at:], '\n'); s.reach != Possible && length > 0 && text[at+length-1] != '\\' {
		text = text[:at+length] // In output, a stray quote joins no lines.
	}
	for redirected := false; ; {
		at = afterSpace(text, at)
		to := wordEnd(text, at)
		if to == at || text[at] == '#' {
			return words, at
		}
		operator := strings.TrimLeft(text[at:to], "12")
		isRedirection := !strings.HasPrefix(operator, Mask) && strings.IndexAny(operator, "<>") == 0
		if isRedirection && ascii.At(text, to) == '&' {
			to = wordEnd(text, to+1)
			operator = ">&"
		}
		if !isRedirection && !redirected {
			words = append(words, span{at, to})
		}
		redirected, at = isRedirection && strings.Trim(operator, "<>") == "", to
	}
}

// afterSpace passes over spaces, and line breaks that are escaped.
func afterSpace(text string, at int) int {
	for {
		rest := strings.TrimLeft(text[at:], " \t")
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "\\\n"), "\\\r\n")
		if len(rest) == len(text)-at {
			return at
		}
		at = len(text) - len(rest)
	}
}

// wordEnd is where the shell word that starts at from ends.
func wordEnd(text string, from int) int {
	text = text[:min(len(text), from+longestValue)]
	end := from
	for end < len(text) && strings.IndexByte(" \t\r\n;&|)", text[end]) < 0 {
		c := text[end]
		end++
		if c == '\\' {
			end++
		}
		if c != '"' && c != '\'' {
			continue
		}
		length := strings.IndexByte(text[end:], c)
		switch {
		case length >= 0:
			end += length + 1
		case end-1 > from:
			return end - 1 // It closes a string that began earlier.
		default:
			return len(text)
		}
	}
	return min(end, len(text))
}

// noteVariables remembers the variables that a credential is made of.
func (s *scanner) noteVariables(value string) {
	const most = 32
	for s.reach == Possible && len(s.variables) < most {
		_, rest, found := strings.Cut(value, "$")
		if !found {
			return
		}
		value = strings.TrimPrefix(rest, "{")
		if name := value[:ascii.NameLength(value)]; name != "" && !slices.Contains(s.variables, name) {
			s.variables = append(s.variables, name)
		}
	}
}

// followVariables records what is assigned to the variables that are used as
// credentials, as in `P=hunter2; mysql -p$P`. Each may lead to others.
func (s *scanner) followVariables() {
	for i := 0; i < len(s.variables); i++ {
		assigned := s.variables[i] + "="
		for at := 0; ; {
			offset := strings.Index(s.text[at:], assigned)
			if offset < 0 {
				break
			}
			isWholeName := !isNameByte(ascii.At(s.text, at+offset-1))
			at += offset + len(assigned)
			// What a command prints is not in the text, and the command is worth seeing.
			if isWholeName && !strings.HasPrefix(strings.TrimPrefix(s.text[at:], `"`), "$(") {
				value := span{at, wordEnd(s.text, at)}
				s.add(value, s.variables[i], byName)
				at = value.to
			}
		}
	}
}
