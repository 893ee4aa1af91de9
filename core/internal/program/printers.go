package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"safety-net/core/support/word"
)

// printers write what can be worked out from their arguments.
var printers = []model{
	{"echo", "", leading, echo},
	{"printf", "", leading, printf},
	{"yes", "", leading, func(c command) { c.prints(cmp.Or(strings.Join(c.Args, " "), "y")) }},
	{"pwd", "", 0, pwd},
	{"dirname", "", 0, dirname},
	{"basename", "-s|--suffix=", 0, basename},
	{"realpath readlink grealpath greadlink", "--relative-to= --relative-base=", 0, realpath},
	{"mktemp", "-p= --tmpdir? --suffix= -d|--directory -u|--dry-run", 0, mktemp},
	{"which", "", 0, which},
	{"printenv", "", 0, printenv},
	{"seq nproc uname whoami id uuidgen", "", 0, printName},
	{"date", "-s|--set= -d|--date= -r|--reference= -f|--file= -I? -v=", 0, dateOrHostname},
	{"hostname", "-F|--file=", 0, dateOrHostname},
	{"true false : sleep wait disown hash ulimit umask sync clear", "", 0, func(c command) { c.NoOtherEffects() }},
}

// prints completes a command that cannot fail and prints one line.
func (c command) prints(line string) {
	c.NoOtherEffects()
	c.Succeeds()
	c.Print(line + "\n")
}

// printName models a program that prints one short word, which is often part of a file's name.
func printName(c command) {
	c.NoOtherEffects()
	c.Print(word.Name + "\n")
}

// dateOrHostname models two programs that can also set what they usually print.
func dateOrHostname(c command) {
	hasNewValue := len(c.Operands) > 0 && !strings.HasPrefix(c.Operand(0), "+") && !c.Has("-j")
	if !hasNewValue && !c.Has("--set -F") {
		c.NoOtherEffects()
	}
	c.Print(word.Name + "\n")
}

func echo(c command) {
	args, flags := c.Args, ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags+args[0], args[1:]
	}
	text := strings.Join(args, " ")
	if strings.Contains(flags, "e") {
		text, _, _ = expand.Format(nil, "%b", []string{text}) // %b cannot fail.
	}
	if !strings.Contains(flags, "n") {
		text += "\n"
	}
	c.NoOtherEffects()
	c.Succeeds()
	c.Print(text)
}

func printf(c command) {
	c.NoOtherEffects()
	c.Succeeds()
	args := withoutFirst(c.Args, "--")
	if len(args) == 0 {
		return
	}
	format, values := args[0], slices.Clone(args[1:])
	if !plainFormat(format, values) {
		c.Print(c.DerivedFrom(strings.Join(args, "")))
		return
	}
	for {
		text, used, err := expand.Format(nil, format, values)
		if err != nil {
			c.Print(c.DerivedFrom(strings.Join(values, "")))
			return
		}
		c.Spend(1)
		c.Print(text)
		values = values[used:]
		if used == 0 || len(values) == 0 {
			return
		}
	}
}

// plainFormat reports whether formatting keeps the values' holes whole, and
// cannot pad them to an absurd width.
func plainFormat(format string, values []string) bool {
	known := word.Known(strings.Join(values, ""))
	for _, verb := range strings.Split(strings.ReplaceAll(format, "%%", ""), "%")[1:] {
		rest := strings.TrimLeft(verb, "-+ #0123456789.")
		if len(verb)-len(rest) > 4 || rest == "" || rest[0] == '*' || !known && rest[0] != 's' && rest[0] != 'b' {
			return false
		}
	}
	return true
}

func pwd(c command) {
	if c.Has("-P") {
		c.prints(c.Resolve("."))
		return
	}
	c.prints(c.Dir())
}

func dirname(c command) {
	for _, name := range c.Operands {
		trimmed := strings.TrimRight(name, "/")
		at := strings.LastIndexByte(trimmed, '/')
		switch {
		case at > 0:
			c.prints(cmp.Or(strings.TrimRight(trimmed[:at], "/"), "/"))
		case strings.HasPrefix(name, "/"):
			c.prints("/")
		case word.Known(name):
			c.prints(".")
		default:
			c.prints(word.Given)
		}
	}
}

func basename(c command) {
	name := path.Base(c.Operand(0))
	if c.Has("-a -s") || word.StartsUnknown(name) && word.Fill(name, "") == "" {
		name = word.Name
	} else if name != c.Operand(1) {
		name = strings.TrimSuffix(name, c.Operand(1))
	}
	c.prints(name)
}

func realpath(c command) {
	c.NoOtherEffects()
	for _, name := range c.Operands {
		if c.Has("--relative-to --relative-base") || strings.HasSuffix(c.Name, "readlink") && !c.Has("-f -e -m") {
			c.Print(word.Output + "\n")
		} else {
			c.Print(c.Resolve(name) + "\n")
		}
	}
}

func mktemp(c command) {
	template := cmp.Or(c.Operand(0), "tmp.XXX")
	name := strings.TrimRight(template, "X") + word.Name
	if before, after, ok := strings.Cut(template, "XXX"); ok {
		name = before + word.Name + strings.TrimLeft(after, "X")
	}
	if len(c.Operands) == 0 || c.Has("-t -p --tmpdir") {
		folder, _ := c.LookupEnv("TMPDIR")
		name = cmp.Or(c.Value("-p --tmpdir"), folder, "/tmp") + "/" + name
	}
	name = strings.ReplaceAll(name, "//", "/") + c.Value("--suffix")
	if c.Has("-d") {
		c.MakeFolder(name)
	}
	c.prints(name)
}

// which prints a path that ends in the name, so that $(which rm) is still rm.
func which(c command) {
	c.NoOtherEffects()
	for _, name := range c.Operands {
		c.Print(word.Given + "/" + path.Base(name) + "\n")
	}
}

func printenv(c command) {
	if len(c.Operands) == 0 {
		env(c)
	}
	c.NoOtherEffects()
	for _, name := range c.Operands {
		if _, set := c.LookupEnv(name); !set && c.Remote() && namesCredential(name) {
			c.Print(word.Credential) // The other machine's variables cannot be seen.
		}
		c.Print(c.Getenv(name) + "\n")
	}
}
