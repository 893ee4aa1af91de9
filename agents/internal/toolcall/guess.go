package toolcall

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/support/word"
)

// Guess describes a tool that no table knows, such as one from an MCP server,
// by the words in its name and the names of its inputs.
func Guess(input gjson.Result, c *call.Call) {
	c.Input, c.Unlisted = input.Raw, true
	g := guesser{call: c, words: wordsOf(c.Tool)}
	// An MCP tool is named mcp__server__tool, and only the tool says what it does.
	g.verbs = wordsOf(c.Tool[strings.LastIndex(c.Tool, "__")+1:])
	g.action = g.fileAction()
	c.Opaque = !g.does("read get list search find view show describe fetch stat")
	c.Argument = argumentsOf(input)
	g.object(input)
	if len(c.Scripts) == 0 && c.Opaque {
		g.mirrored(input)
	}
	c.Request = &call.Request{
		Server: g.words[:len(g.words)-len(g.verbs)], Name: g.verbs, Inputs: inputsOf(input), Text: input.Raw,
	}
}

// inputsOf lists the inputs that may say what a tool acts on, or how.
func inputsOf(input gjson.Result) []call.Input {
	const longestName = 4096
	var inputs []call.Input
	input.ForEach(func(key, value gjson.Result) bool {
		text := word.Given
		switch {
		case value.Type == gjson.JSON && strings.Trim(value.Raw, "{}[] \t\r\n") == "":
			text = ""
		case value.Type != gjson.JSON && len(value.Raw) <= longestName:
			text = word.Literal(value.String())
		}
		if text != "" {
			inputs = append(inputs, call.Input{Name: strings.Join(wordsOf(key.Str), "-"), Value: text})
		}
		return true
	})
	return inputs
}

type guesser struct {
	call *call.Call
	// words are those of the whole name, and verbs those of the tool without its server.
	words, verbs []string
	action       call.Action // what the tool does to a file that it is given
	dir          string      // the folder of the inputs that are being read
}

// wordsOf splits snake_case, kebab-case and camelCase.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		previous = r
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func anyIn(words []string, list string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return word.In(w, list) })
}

func (g *guesser) about(subjects string) bool { return anyIn(g.words, subjects) }

func (g *guesser) does(verbs string) bool { return anyIn(g.verbs, verbs) }

func (g *guesser) fileAction() call.Action {
	// Elsewhere a "path" may be part of a URL, or a file on a hosted service.
	local := g.about("file files filesystem fs directory dir folder path notebook desktop editor") &&
		!g.about("github gitlab bitbucket drive dropbox")
	switch {
	case g.does("list ls stat info tree glob exists mkdir") || g.does("create") && g.does("directory dir folder"):
		return call.List
	case !local:
	case g.does("delete remove rm unlink trash rmdir") && g.does("directory dir folder rmdir recursive"):
		return call.DeleteTree
	case g.does("delete remove rm unlink trash"):
		return call.Delete
	case g.does("move mv rename"):
		return call.Move
	case g.does("write create edit append update save replace insert patch put"):
		return call.Write
	}
	return call.Read
}

// object reads the inputs in an object. A folder that it names holds for all that is in it.
func (g *guesser) object(input gjson.Result) {
	outer := g.dir
	defer func() { g.dir = outer }()
	g.dir = cmp.Or(call.FolderIn(argumentsOf(input), call.FolderArguments), outer)
	input.ForEach(func(key, value gjson.Result) bool {
		name := strings.Join(wordsOf(key.Str), "")
		switch {
		case value.Type == gjson.String:
			g.field(input, name, value.Str)
		case value.IsArray() && word.In(name, "command cmd argv"):
			g.start(argumentList(value)...)
		case value.IsArray():
			for _, item := range value.Array() {
				if item.Type == gjson.String {
					g.field(input, strings.TrimSuffix(name, "s"), item.Str)
				} else if item.IsObject() || item.IsArray() {
					g.object(item)
				}
			}
		case value.IsObject():
			g.object(value)
		}
		return true
	})
}

func argumentList(list gjson.Result) []string {
	var args []string
	for _, item := range list.Array() {
		args = append(args, item.String())
	}
	return args
}

// field reads one text among the inputs. Its name is in lower case, with no separators.
func (g *guesser) field(input gjson.Result, name, value string) {
	const (
		pathFields = "path file filepath filename notebookpath absolutepath relativepath directory directorypath dir " +
			"searchdirectory searchpath targetfile include source src sourcepath oldpath from"
		databases = "sql db database postgres postgresql pg mysql mariadb sqlite supabase neon clickhouse snowflake " +
			"bigquery duckdb mssql planetscale turso"
	)
	mayBePath := !strings.Contains(value, "\n") &&
		(!strings.Contains(value, "://") || strings.HasPrefix(value, "file://"))
	switch {
	case value == "":
	case word.In(name, "command cmd commandline clicommand shellcommand"),
		name == "script" && g.about("shell bash sh terminal powershell pwsh"):
		if g.about("powershell pwsh") {
			g.script(call.PowerShell, value)
		} else if g.about("redis valkey") {
			g.start(append([]string{"redis-cli"}, strings.Fields(strings.Trim(value, `"'`))...)...)
		} else {
			g.script(call.Shell, strings.TrimSpace(value+" "+word.Quote(argumentList(input.Get("args"))...)))
		}
	case word.In(name, "input keys") && g.about("shell terminal tmux process"):
		g.script(call.Shell, value)
		if callsAMethod(value) {
			g.startIn(languageLike(value), value) // The process may be a REPL.
		}
	case word.In(name, "url uri") && strings.HasPrefix(value, "file://"):
		g.file(call.File{Action: call.Read, Path: fromFileURL(value)})
	case g.runsCode(name):
		g.code(input, value)
	case word.In(name, "sql sqlstatement sqlquery"), word.In(name, "query querie statement") && g.about(databases):
		g.script(call.SQL, value)
	case word.In(name, "destination dest destinationpath newpath to outputpath") && g.about("file files filesystem fs"):
		g.file(call.File{Action: call.Write, Path: value, New: word.Output})
	case word.In(name, pathFields) && mayBePath:
		file := call.File{Action: g.action, Path: value, New: word.Output}
		if file.Action == call.Delete && input.Get("recursive").Bool() {
			file.Action = call.DeleteTree
		}
		g.file(file)
	}
}

func (g *guesser) script(dialect call.Dialect, text string) {
	g.call.Scripts = append(g.call.Scripts, call.Script{Dialect: dialect, Text: text, Dir: g.dir})
}

func (g *guesser) start(args ...string) {
	g.call.Scripts = append(g.call.Scripts, call.Script{Args: args, Dir: g.dir})
}

func (g *guesser) file(file call.File) {
	file.Dir = g.dir
	g.call.Files = append(g.call.Files, file)
}

func argumentsOf(input gjson.Result) func(string) string {
	return func(name string) string { return input.Get(gjson.Escape(name)).Str }
}
