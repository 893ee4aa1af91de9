package program

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

// textTools print their files or their input, in some form.
var textTools = []model{
	{"cat gcat", "", 0, cat},
	{"head tail", "-n|--lines= -c|--bytes= --pid= -s|--sleep-interval=", 0, selectLines},
	{"sort", "-k|--key= -t|--field-separator= -o|--output=> -S|--buffer-size= -T|--temporary-directory=", 0, reorderLines},
	{"uniq tac shuf", "-f= -s= -w= -n= -o|--output=>", 0, reorderLines},
	{"cut", "-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes=", 0, cut},
	{"sed gsed", "-e|--expression= -f|--file= -i|--in-place? -l|--line-length= -E|-r|--regexp-extended -n|--quiet|--silent", 0, sed},
	{"tr", "", leading, tr},
	{"rev", "", 0, rev},
	{"tee", "-a|--append", 0, tee},
	{"sponge", "-a", 0, tee},
	{"base64 base32 basenc", "-d|-D|--decode -w|--wrap= -i|--input? -o|--output= -b=", 0, base64Tool},
	{"xxd", "-l= -s= -c= -g=", 0, xxd},
	{"jq gojq jaq yq", "", leading, jq},
	{"less more most bat batcat nl od hexdump hd strings paste join comm column fold fmt pr expand unexpand " +
		"zcat zless bzcat xzcat zstdcat diff sdiff colordiff delta diff3 iconv look envsubst pv view glow",
		"-I= -x|--exclude= -L|--label= -l|--language= -U= -W=", 0, transform},
	{"split csplit", "-l= -b= -n= -a=", 0, func(c command) { c.Read(c.Operand(0)) }},
}

// readAll reports the files as read, and returns their contents or else the input.
func (c command) readAll(names []string) string {
	if len(names) == 0 {
		return c.Input()
	}
	var text strings.Builder
	for _, name := range names {
		text.WriteString(c.Read(name))
		// A search of everything is not aimed at secrets, but printing everything is.
		if folder, ok := strings.CutSuffix(name, everyHiddenToo); ok && !word.In(c.Name, searchers) {
			for _, entry := range c.List(folder) {
				c.ReadIfSecret(folder + "/" + entry)
			}
		}
	}
	return text.String()
}

func cat(c command) {
	c.NoOtherEffects()
	if c.Has("-n -b -A -E -v") {
		transform(c)
		return
	}
	c.Print(c.readAll(c.Operands))
}

func transform(c command) {
	c.NoOtherEffects()
	c.printFiltered(c.readAll(c.Operands))
}

func (c command) printFiltered(text string) { c.Print(c.FilteredFrom(text) + "\n") }

// printResembling is [command.printFiltered] for a program that may not pass its
// input on, and so is not taken to disclose it.
func (c command) printResembling(text string) {
	if (!isBlank(text) || holdsFile(text)) && c.DerivedFrom(text) == word.Output {
		c.Print(c.FilteredFrom(text))
	}
}

func listsPaths(text string) bool { return strings.ContainsAny(text, word.Some+word.Every) }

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

func selectLines(c command) {
	c.NoOtherEffects()
	names := slices.DeleteFunc(c.Operands, func(name string) bool { return strings.HasPrefix(name, "+") })
	if text := c.readAll(names); c.Has("-c") {
		c.Print(c.DerivedFrom(text))
	} else {
		c.printSome(text)
	}
}

func reorderLines(c command) {
	c.NoOtherEffects()
	text := c.readAll(c.Operands)
	if c.Has("-c") {
		c.printFiltered(text)
	} else {
		c.Print(text)
	}
}

// printValuesDropped prints NAME=value lines without their values.
func (c command) printValuesDropped(text string) {
	c.Print(strings.ReplaceAll(c.DerivedFrom(text), word.Credential, "") + "\n")
}

func cut(c command) {
	c.NoOtherEffects()
	switch text, first := c.readAll(c.Operands), c.Value("-f") == "1" && !c.Has("--complement"); {
	case first && c.Value("-d") == "=":
		c.printValuesDropped(text)
	case first && (c.Value("-d") == ":" || c.Value("-d") == " "):
		c.printFiltered(strings.ReplaceAll(text, word.Setting, word.Name))
	default:
		c.printFiltered(text)
	}
}

const maxSet = 256

func tr(c command) {
	c.NoOtherEffects()
	from, to, text := characterSet(c.Operand(0)), characterSet(c.Operand(1)), c.Input()
	switch {
	case c.Has("-c -s"):
		c.printFiltered(text)
	case len(from) == 1 && len(to) <= 1:
		c.Print(strings.ReplaceAll(text, from, to))
	case len(from) == len(to) && len(from) <= maxSet && word.Known(text+from+to) && !strings.ContainsAny(from+to, `[\`):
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
	operand = strings.NewReplacer(`\n`, "\n", `\0`, "\x00", "[:upper:]", "A-Z", "[:lower:]", "a-z").Replace(operand)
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
	if c.Has("-o") {
		c.Write(c.Value("-o"), result)
		return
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
	if len(c.Operands) > 1 {
		c.Write(c.Operand(1), result)
		return
	}
	c.Print(result)
}

func jq(c command) {
	var args, extra []string
	for i := 0; i < len(c.Args); i++ {
		switch {
		case i+2 < len(c.Args) && word.In(c.Args[i], "--rawfile --slurpfile"):
			extra = append(extra, c.Args[i+2])
			i += 2
		case word.In(c.Args[i], "--arg --argjson"):
			i += 2
		default:
			args = append(args, c.Args[i])
		}
	}
	c.parsed = option.Parse(args, "-f|--from-file= --indent= -L= -i|--inplace -o|--output-format= -p|--input-format=", 0)
	if word.In(c.Operand(0), "eval e eval-all") && c.Name == "yq" {
		c.Operands = c.From(1)
	}
	if word.In(c.Operand(0), "env $ENV") {
		c.Run("env")
	}
	if len(c.Operands) == 1 && selectsNoValue(c.Operand(0)) {
		c.NoOtherEffects()
		c.printValuesDropped(c.Input())
		return
	}
	if !c.Has("-f") && (c.Name != "yq" || len(c.Operands) > 1 || !c.Exists(c.Operand(0))) {
		c.Operands = c.From(1)
	}
	if c.Has("-i") {
		for _, name := range c.Operands {
			c.Edit(name)
		}
		c.Operands = nil
	}
	c.Operands = append(c.Operands, extra...)
	transform(c)
}

// selectsNoValue reports whether a filter of jq keeps only names, sizes or metadata.
func selectsNoValue(filter string) bool {
	filter = strings.TrimRight(filter, "[] ")
	isPath := !strings.ContainsAny(filter, "(={+/")
	return !strings.Contains(filter, ",") && (isPath && selectsMetadata(filter) ||
		strings.HasSuffix(filter, "keys") || strings.HasSuffix(filter, "length") || strings.HasSuffix(filter, ".name"))
}

// holdsFile reports whether text has a hole for a file, which stands for many lines.
func holdsFile(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { _, isFile := word.FileNumber(r); return isFile })
}
