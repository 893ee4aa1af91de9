package toolcall

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/support/word"
)

// Tools that run code: REPLs, notebook kernels and consoles inside an application.

// language is one whose code can be traced, by the command that would run it.
type language struct {
	names string
	// signs are pieces of code that give it away when nothing names it.
	signs []string
	// command takes the code as its last argument. Where it can, it shows the last value, as a REPL does.
	command []string
}

// languages ends with the one that is assumed when there is no sign of another.
var languages = []language{
	{"bash sh shell shellscript", nil, []string{"bash", "-c"}},
	{"zsh", nil, []string{"zsh", "-c"}},
	{"powershell pwsh", nil, []string{"pwsh", "-Command"}},
	{"php tinker laravel", []string{"<?php", "DB::", "Schema::"}, []string{"php", "-r"}},
	{"ruby rb irb rails", []string{"FileUtils.", "File.read", "File.delete", "ActiveRecord::"}, []string{"ruby", "-e"}},
	{"perl", nil, []string{"perl", "-e"}},
	{"r rscript", nil, []string{"Rscript", "-e"}},
	{"julia", nil, []string{"julia", "-e"}},
	{"elixir iex", nil, []string{"elixir", "-e"}},
	{"lua", nil, []string{"lua", "-e"}},
	{
		"javascript typescript js ts node nodejs deno bun",
		[]string{"require(", "console.log(", "await import(", " from '", ` from "`, "Sync(", "process.env", "Deno.", "Bun."},
		[]string{"node", "-p"},
	},
	{"python py ipython jupyter", nil, []string{"ipython", "-c"}},
}

// runsCode reports whether an input of this name holds code that the tool runs on this
// machine, as opposed to code that it stores, checks or runs in a web page.
func (g *guesser) runsCode(name string) bool {
	const (
		fields = "code codesnippet snippet source sourcecode cellsource script expression statement input " +
			"pythoncode jscode javascript python"
		running = "run exec execute eval evaluate repl interpreter tinker"
		places  = "repl interpreter kernel shell bash sh terminal process powershell pwsh command python node js"
	)
	if !word.In(name, fields) || g.about("browser playwright puppeteer chrome devtools page") {
		return false
	}
	isPlain := name == "code" || strings.HasSuffix(name, "code")
	if word.In(name, "source input statement") && !g.about("repl interpreter kernel cell python node js") {
		return false
	}
	storesOrChecks := g.does("write insert edit add create update save format lint check analyze search validate explain")
	return g.does(running) || !storesOrChecks && (g.about("repl interpreter") || isPlain && g.about(running+" "+places))
}

// languageOf goes by the tool's input, then by its name, and then by the code itself.
func (g *guesser) languageOf(input gjson.Result, code string) (language, bool) {
	for key := range strings.FieldsSeq("language languageId lang runtime") {
		if stated := wordsOf(strings.ToLower(input.Get(key).Str)); len(stated) > 0 {
			return firstLanguage(func(l language) bool { return anyIn(stated, l.names) })
		}
	}
	for _, words := range [][]string{g.verbs, g.words} {
		if named, found := firstLanguage(func(l language) bool { return anyIn(words, l.names) }); found {
			return named, true
		}
	}
	return languageLike(code), true
}

func languageLike(code string) language {
	holds := func(sign string) bool { return strings.Contains(code, sign) }
	if alike, found := firstLanguage(func(l language) bool { return slices.ContainsFunc(l.signs, holds) }); found {
		return alike
	}
	return languages[len(languages)-1]
}

func firstLanguage(fits func(language) bool) (language, bool) {
	if at := slices.IndexFunc(languages, fits); at >= 0 {
		return languages[at], true
	}
	return language{}, false
}

func (g *guesser) code(input gjson.Result, code string) {
	l, isTraceable := g.languageOf(input, code)
	// In a notebook, a first line such as "%%bash" names the language of the cell.
	first, rest, _ := strings.Cut(strings.TrimSpace(code), "\n")
	if magic, isMagic := strings.CutPrefix(first, "%%"); isMagic {
		named, found := firstLanguage(func(l language) bool { return anyIn(strings.Fields(magic), l.names) })
		if found {
			l, isTraceable = named, true
		}
		code = rest
		if words := strings.Fields(magic); len(words) > 1 && words[0] == "writefile" {
			g.file(call.File{Action: call.Write, Path: words[len(words)-1], New: rest})
			return
		}
	}
	if !isTraceable {
		return
	}
	if l.command[0] == "ipython" {
		code = g.withoutShellLines(code)
	}
	g.startIn(l, code)
}

func (g *guesser) startIn(l language, code string) {
	g.start(append(slices.Clip(l.command), strings.TrimPrefix(code, "<?php"))...)
}

// withoutShellLines takes the lines that IPython hands to a shell out of a cell, and
// adds them to the call. They are traced together, since "%cd" lasts.
func (g *guesser) withoutShellLines(cell string) string {
	var python, shell strings.Builder
	for line := range strings.Lines(cell) {
		command, isShell := shellLine(strings.TrimSpace(line))
		if isShell {
			shell.WriteString(command + "\n")
			line = line[:len(line)-len(strings.TrimLeft(line, " \t"))] + "pass\n"
		}
		python.WriteString(line)
	}
	if shell.Len() > 0 {
		g.script(call.Shell, shell.String())
	}
	return python.String()
}

// shellLine reads "!ls", "names = !ls", "%sx ls" and aliases such as "%rm".
func shellLine(line string) (command string, isShell bool) {
	if name, value, isAssignment := strings.Cut(line, "= !"); isAssignment && !strings.ContainsAny(name, `("'#`) {
		line = "!" + value
	}
	switch magic, rest, _ := strings.Cut(line, " "); {
	case strings.HasPrefix(line, "!") && !strings.HasPrefix(line, "!="):
		return "(" + strings.TrimLeft(line, "!") + "\n)", true
	case word.In(magic, "%sx %system"):
		return rest, true
	case word.In(magic, "%cd %rm %rmdir %mv %cp %cat %less %more %pip %conda"):
		return line[1:], true
	case magic == "%run":
		return "python " + rest, true
	case line == "%env":
		return "env", true
	}
	return "", false
}

// callsAMethod reports whether text has a call such as os.remove(, which no shell accepts.
func callsAMethod(text string) bool {
	for before := range strings.SplitSeq(text[:max(strings.LastIndexByte(text, '('), 0)], "(") {
		name := strings.TrimRightFunc(before, unicode.IsLetter)
		if name != before && strings.HasSuffix(name, ".") {
			return true
		}
	}
	return false
}
