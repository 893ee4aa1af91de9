package program

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"safety-net/core/internal/filter"
	"safety-net/core/internal/option"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// textTools print their files or their input, in some form. Programs share a row
// only if their options agree: a flag that is taken to have a value would swallow
// the name of a file.
var textTools = []model{
	{"cat gcat", "", 0, cat},
	{"head tail", "-n|--lines= -c|--bytes= --pid= -s|--sleep-interval=", 0, selectLines},
	{"sort", "-k|--key= -t|--field-separator= -o|--output=> -S|--buffer-size= -T|--temporary-directory= " +
		"--compress-program= --parallel= --sort= --batch-size= --random-source=", gnu, sortLines},
	{"uniq", "-f|--skip-fields= -s|--skip-chars= -w|--check-chars= -c|--count", gnu, uniq},
	{"tac", "-s|--separator=", gnu, sortLines},
	{"shuf", "-i|--input-range= -n|--head-count= -o|--output=> --random-source=", gnu, sortLines},
	{"cut", "-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes=", 0, cut},
	{"sed gsed", sedOptions, 0, sed},
	{"tr", "", leading, tr},
	{"rev", "", 0, rev},
	{"tee sponge", "-a|--append", 0, tee},
	{"base64 base32 basenc", "-d|-D|--decode -w|--wrap= -i|--input? -o|--output=> -b=", 0, base64Tool},
	{"xxd", "-c|-cols= -g|-groupsize= -l|-len= -n|-name= -o= -s|-seek= -R= -r|-revert -p|-ps|-plain|-postscript " +
		"-i|-include -b|-bits -a|-autoskip -C|-capitalize", 0, xxd},
	{"jq gojq jaq yq", "", leading, jq},
	{"split", "-a|--suffix-length= -b|--bytes= -C|--line-bytes= -l|--lines= -n|--number= -t|--separator= --filter=",
		0, split},
	{"csplit", "-b|--suffix-format= -f|--prefix= -n|--digits=", 0, split},

	{"most comm zcat gzcat bzcat xzcat look envsubst", "", 0, transform},
	{"zstdcat", "-o=> -D=", 0, transform},
	{"less more zless", "-o|--log-file=+ -O|--LOG-FILE=+ -p|--pattern= -P|--prompt= -x|--tabs=", 0, transform},
	{"bat batcat", "-l|--language= -H|--highlight-line= -r|--line-range= -m|--map-syntax= --file-name= --pager=",
		0, transform},
	{"glow", "-s|--style= -w|--width=", 0, transform},
	{"view", "-c= -u= -S= -w=+ -W=+", 0, view},
	{"nl", "-b= -d= -f= -h= -i= -l= -n= -s= -v= -w=", 0, nl},
	{"od", "-A= -j= -N= -t=", 0, transform},
	{"hexdump hd", "-e= -n= -s=", 0, transform},
	{"strings", "-n= -t= -e=", 0, transform},
	{"paste", "-d|--delimiters=", 0, transform},
	{"join", "-a= -e= -j= -o= -t= -v= -1= -2=", 0, transform},
	{"column", "-c= -o= -s= -N=", 0, transform},
	{"fold fmt", "-w|--width=", 0, transform},
	{"expand unexpand", "-t|--tabs=", 0, transform},
	{"pr", "-D= -h|--header= -l|--length= -N= -o|--indent= -w|--width= -W=", 0, transform},
	{"iconv", "-f|--from-code= -t|--to-code= -o|--output=>", gnu, transform},
	{"pv", "-o|--output=> -P|--pidfile=+ -s|--size= -i|--interval= -N|--name= -L|--rate-limit= -B|--buffer-size= " +
		"-F|--format=", 0, transform},
	{"diff colordiff", "-x|--exclude= -X|--exclude-from= -I|--ignore-matching-lines= -L|--label= -U= -C= " +
		"-W|--width= -F= -S= -D= --from-file= --to-file= -r|--recursive -q|--brief " +
		"-N|--new-file|--unidirectional-new-file", 0, diff},
	{"sdiff", "-o|--output=> -I|--ignore-matching-lines= -w|--width= --diff-program=", gnu, transform},
	{"diff3", "-L|--label= --diff-program=", 0, transform},
	{"delta", "-w|--width= --pager=", 0, transform},
}

// readAll reports the files as read, and returns their contents or else the input.
func (c command) readAll(names []string) string { return strings.Join(c.readEach(names), "") }

// readEach is [command.readAll] with the contents of each file apart.
func (c command) readEach(names []string) []string {
	if len(names) == 0 {
		return []string{c.Input()}
	}
	var texts []string
	for _, name := range names {
		texts = append(texts, c.Read(name))
		if folder, isListing := listedFolder(name); isListing {
			for _, file := range c.SecretsBelow(folder, secret.Walk{}) {
				texts = append(texts, c.Read(file))
			}
		}
	}
	return texts
}

// filtered reads the files, or else the input. If they hold a secret, and f can work
// out what is printed, it prints that. Otherwise it returns their contents.
func (c command) filtered(f filter.Filter, names []string) (text string, printed bool) {
	inputs := c.readEach(names)
	return strings.Join(inputs, ""), c.Filter(f, inputs...)
}

func cat(c command) {
	c.NoOtherEffects()
	if !strings.HasSuffix(c.Name, "cat") || !c.Has("-n -b -A -E -e -v") {
		c.Print(c.readAll(c.Operands))
		return
	}
	c.printThrough(filter.Annotate{Numbers: c.Has("-n -b"), SkipsEmpty: c.Has("-b"), Ends: c.Has("-A -E -e")}.Run)
}

func nl(c command) {
	c.NoOtherEffects()
	if slices.ContainsFunc(c.Options, func(o option.Option) bool { return !o.Is("-b") || !word.In(o.Value, "a t") }) {
		transform(c)
		return
	}
	c.printThrough(filter.Annotate{Numbers: true, SkipsEmpty: c.Value("-b") != "a"}.Run)
}

// printThrough prints what a filter makes of the operands, or else of the input.
func (c command) printThrough(f filter.Filter) {
	text, printed := c.filtered(f, c.Operands)
	if !printed {
		c.printFiltered(text)
	}
}

// transform models a program that prints its files in a form that is not worked out.
func transform(c command) {
	c.NoOtherEffects()
	c.runHelpers("--pager --diff-program")
	c.printFiltered(c.readAll(c.Operands))
}

// runHelpers traces the commands that the given options name, such as a pager.
func (c command) runHelpers(options string) {
	for _, code := range c.Values(options) {
		c.WithInput(word.Output).Shell(code)
	}
}

func diff(c command) {
	c.Operands = append(c.Values("--from-file --to-file"), c.Operands...)
	if c.Has("--brief") {
		inspect(c)
		return
	}
	left, right := c.Operand(0), c.Operand(1)
	c.Operands = slices.Concat(c.Operands, c.comparedSecrets(left, right), c.comparedSecrets(right, left))
	transform(c)
}

// view is an editor, whose commands can write files although it starts as read-only.
func view(c command) { c.printFiltered(c.readAll(c.Operands)) }

// split writes files whose names are not worked out.
func split(c command) {
	c.Read(c.Operand(0))
	c.runHelpers("--filter")
}

// printFiltered prints unknown text that may hold any part of the given one.
func (c command) printFiltered(text string) { c.Print(c.FilteredFrom(text) + "\n") }

// printResembling is [command.printFiltered] for a program that may not pass its
// input on, and so is not taken to disclose it.
func (c command) printResembling(text string) {
	if (!isBlank(text) || word.HoldsFile(text)) && c.DerivedFrom(text) == word.Output {
		c.Print(c.FilteredFrom(text))
	}
}

// listsPaths reports whether text is what a listing or a search for files prints.
func listsPaths(text string) bool {
	return strings.ContainsAny(text, word.Some+word.Every)
}

// printSome prints some of the lines of text. Paths that a search found stay
// paths below the same folder.
func (c command) printSome(text string) {
	switch {
	case listsPaths(text):
		c.Print(strings.ReplaceAll(text, word.Every, word.Some))
	case word.Known(text) && strings.Count(strings.TrimSuffix(text, "\n"), "\n") == 0:
		c.Print(text)
	default:
		c.printFiltered(text)
	}
}

// selectLines models head and tail.
func selectLines(c command) {
	c.NoOtherEffects()
	end := filter.End{Count: c.lineCount(), IsTail: c.Name == "tail", Bytes: c.Has("-c")}
	names := slices.DeleteFunc(c.Operands, func(name string) bool { return strings.HasPrefix(name, "+") })
	text, printed := c.filtered(end.Run, names)
	switch {
	case printed:
	case c.Has("-c"):
		c.Print(c.DerivedFrom(text))
	default:
		c.printSome(text)
	}
}

// lineCount is the count that head or tail is given, in any of its spellings.
func (c command) lineCount() string {
	for _, arg := range c.Args {
		if len(arg) > 1 && (arg[0] == '-' || arg[0] == '+') && atoi(arg[1:], 0) > 0 && !c.Has("-n -c") {
			return strings.TrimPrefix(arg, "-")
		}
	}
	return c.Value("-n -c")
}

func sortLines(c command) {
	c.runHelpers("--compress-program")
	c.printLinesOf(c.Operands)
}

// uniq reads only its first operand, and replaces the second.
func uniq(c command) {
	c.printTo(c.Operand(1))
	c.printLinesOf(c.Operands[:min(len(c.Operands), 1)])
}

// printLinesOf completes sort and uniq, which keep each line as it is unless they have -c.
func (c command) printLinesOf(names []string) {
	c.NoOtherEffects()
	order := filter.Order{Sort: c.Name == "sort", Unique: c.Name == "uniq" || c.Has("-u")}
	order.Reverse = c.Name == "tac" || c.Has("-r")
	isPlain := !slices.ContainsFunc(c.Options, func(o option.Option) bool { return c.Name != "sort" || !o.Is("-r -u") })
	isPlain = isPlain && word.In(c.Name, "sort uniq tac")
	text := c.readAll(names)
	switch {
	case isPlain && c.Filter(order.Run, text):
	case c.Has("-c") || c.DerivedFrom(text) != word.Output && !listsPaths(text):
		c.printFiltered(text) // A later filter must not count on the order of a secret's lines.
	default:
		c.Print(text)
	}
}

func cut(c command) {
	c.NoOtherEffects()
	f := filter.Cut{List: c.Value("-f -c -b"), Complement: c.Has("--complement"), OnlyDelimited: c.Has("-s")}
	if c.Has("-f") {
		f.Delimiter = cmp.Or(c.Value("-d"), "\t")
	}
	if c.Has("-z --zero-terminated") {
		f.List = word.Given
	}
	if len(c.Operands) == 0 && listsPaths(c.Input()) && word.In(c.Value("-f"), "2 2-") && isBlank(f.Delimiter) {
		c.printWithoutDetails(c.Input())
		return
	}
	c.printThrough(f.Run)
}

// maxSet is the largest set of characters for which tr is worked out.
const maxSet = 256

func tr(c command) {
	c.NoOtherEffects()
	from, to, text := characterSet(c.Operand(0)), characterSet(c.Operand(1)), c.Input()
	isSpelledOut := word.Known(from+to) && !strings.Contains(from+to, "[:")
	isPlain := word.Known(text+from+to) && !strings.ContainsAny(from+to, `[\`)
	switch {
	case c.Has("-c -s"):
		c.printFiltered(text)
	case isSpelledOut && c.Filter(filter.Translate{From: from, To: to}.Run, text):
	case len(from) == 1 && len(to) <= 1:
		c.Print(strings.ReplaceAll(text, from, to))
	case len(from) == len(to) && len(from) <= maxSet && isPlain:
		c.Print(strings.Map(func(r rune) rune {
			if at := strings.LastIndex(from, string(r)); at >= 0 && r < 0x80 {
				return rune(to[at])
			}
			return r
		}, text))
	default:
		c.printFiltered(text)
	}
}

// characterSet spells out the ranges and the commonest escapes in an operand
// of tr. It stops once the set is longer than maxSet.
func characterSet(operand string) string {
	operand = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\0`, "\x00",
		"[:upper:]", "A-Z", "[:lower:]", "a-z").Replace(operand)
	var set []byte
	for i := 0; i < len(operand) && len(set) <= maxSet; i++ {
		if operand[i] != '-' || i == 0 || i+1 == len(operand) {
			set = append(set, operand[i])
			continue
		}
		for between := operand[i-1] + 1; between < operand[i+1]; between++ {
			set = append(set, between)
		}
	}
	return string(set)
}

func rev(c command) {
	c.NoOtherEffects()
	for line := range strings.Lines(c.readAll(c.Operands)) {
		if !word.Known(line) {
			c.Print(c.DerivedFrom(line) + "\n")
			continue
		}
		letters := []rune(strings.TrimSuffix(line, "\n"))
		slices.Reverse(letters)
		c.Print(string(letters) + "\n")
	}
}

func tee(c command) {
	c.NoOtherEffects()
	for _, name := range c.Operands {
		if c.Has("-a") {
			c.Append(name, c.Input())
		} else {
			c.Write(name, c.Input())
		}
	}
	if c.Name == "tee" {
		c.Print(c.Input())
	}
}

// base64Tool decodes what it can, since code is often passed to a shell that way.
func base64Tool(c command) {
	c.NoOtherEffects()
	if name := c.Value("-i"); name != "" {
		c.Operands = append(c.Operands, name)
	}
	text := c.readAll(c.Operands)
	result := c.DerivedFrom(text)
	if c.Has("-d") && c.Name == "base64" {
		encoded := strings.TrimRight(strings.Join(strings.Fields(c.FillIn(text)), ""), "=")
		if decoded, err := base64.RawStdEncoding.DecodeString(encoded); err == nil {
			result = word.Literal(string(decoded))
		}
	} else if c.Name == "base64" && word.Known(text) {
		result = base64.StdEncoding.EncodeToString([]byte(text)) + "\n"
	}
	c.Print(result)
}

func xxd(c command) {
	c.NoOtherEffects()
	text := c.readAll(c.Operands[:min(len(c.Operands), 1)])
	result := c.DerivedFrom(text)
	if decoded, err := hex.DecodeString(strings.Join(strings.Fields(text), "")); err == nil && c.Has("-r") {
		result = word.Literal(string(decoded))
	}
	c.printTo(c.Operand(1))
	c.Print(result)
}
