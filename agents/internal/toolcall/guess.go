package toolcall

import (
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
	if g.deletesHosted(input) {
		c.Deletion = c.Tool + " " + input.Raw
	}
}

// deletesHosted recognises a tool such as delete_repository: one that deletes
// something which holds data, and not a comment or a label.
func (g *guesser) deletesHosted(input gjson.Result) bool {
	const holders = "repo repository project organization database db table collection volume bucket cluster namespace " +
		"instance stack app service deployment backup snapshot"
	if !g.does("delete destroy drop purge terminate") || input.Get("dryRun").Bool() || input.Get("dry_run").Bool() {
		return false
	}
	last := g.verbs[len(g.verbs)-1]
	if last == "many" && g.about("mongo mongodb") {
		return len(input.Get("filter").Map()) == 0
	}
	if word.In(last, "delete destroy drop purge") && len(g.verbs) > 1 { // volume_delete
		last = g.verbs[len(g.verbs)-2]
	}
	return word.In(last, holders) || last == "kubectl" && !word.In(input.Get("resourceType").Str, "pod pods job jobs")
}

type guesser struct {
	call         *call.Call
	words, verbs []string
	action       call.Action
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
	local := g.about("file files filesystem fs directory dir folder path notebook desktop editor") && !g.about("github gitlab bitbucket drive dropbox")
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

func (g *guesser) object(input gjson.Result) {
	input.ForEach(func(key, value gjson.Result) bool {
		name := strings.Join(wordsOf(key.Str), "")
		switch {
		case value.Type == gjson.String:
			g.field(input, name, value.Str)
		case value.IsArray() && word.In(name, "command cmd argv"):
			g.script(input, call.Shell, commandLine(value))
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

func commandLine(list gjson.Result) string {
	var args []string
	for _, item := range list.Array() {
		args = append(args, item.String())
	}
	return word.Quote(args...)
}

func (g *guesser) field(input gjson.Result, name, value string) {
	const pathFields = "path file filepath filename notebookpath absolutepath relativepath directory directorypath dir " +
		"searchdirectory searchpath targetfile include source src sourcepath oldpath from"
	runs := g.about("shell bash sh terminal exec execute run command process powershell pwsh")
	switch {
	case value == "":
	case word.In(name, "command cmd commandline clicommand shellcommand") || name == "script" && g.about("shell bash sh terminal powershell pwsh"):
		if g.about("powershell pwsh") {
			g.script(input, call.PowerShell, value)
		} else if g.about("redis valkey") {
			g.script(input, call.Shell, "redis-cli "+value)
		} else {
			g.script(input, call.Shell, strings.TrimSpace(value+" "+commandLine(input.Get("args"))))
		}
	case word.In(name, "input keys") && g.about("shell terminal tmux process"):
		g.script(input, call.Shell, value)
	case word.In(name, "url uri") && strings.HasPrefix(value, "file://"):
		g.call.Files = append(g.call.Files, call.File{Action: call.Read, Path: fromFileURL(value)})
	case name == "code" && runs && !g.about("browser playwright puppeteer chrome"):
		g.code(input, value)
	case word.In(name, "sql sqlstatement sqlquery") || word.In(name, "query querie statement") &&
		g.about("sql db database postgres postgresql pg mysql mariadb sqlite supabase neon clickhouse snowflake bigquery duckdb mssql planetscale turso"):
		g.script(input, call.SQL, value)
	case word.In(name, "destination dest destinationpath newpath to outputpath") && g.about("file files filesystem fs"):
		g.call.Files = append(g.call.Files, call.File{Action: call.Write, Path: value, New: word.Output})
	case word.In(name, pathFields) && !strings.Contains(value, "\n") && (!strings.Contains(value, "://") || strings.HasPrefix(value, "file://")):
		file := call.File{Action: g.action, Path: value, New: word.Output}
		if file.Action == call.Delete && input.Get("recursive").Bool() {
			file.Action = call.DeleteTree
		}
		g.call.Files = append(g.call.Files, file)
	}
}

func (g *guesser) code(input gjson.Result, code string) {
	runner := "python3 -c "
	switch language := strings.ToLower(input.Get("language").Str); {
	case word.In(language, "bash sh shell") || g.about("bash shell"):
		runner = "bash -c "
	case word.In(language, "javascript typescript js node") || g.about("js javascript node"):
		runner = "node -e "
	}
	// In a notebook, "%%bash" makes a cell shell code, and "!" a line.
	if first, rest, _ := strings.Cut(code, "\n"); word.In(strings.TrimSpace(first), "%%bash %%sh") {
		runner, code = "bash -c ", rest
	}
	g.script(input, call.Shell, runner+word.Quote(code))
	for line := range strings.Lines(code) {
		if command, escapes := strings.CutPrefix(strings.TrimSpace(line), "!"); escapes && strings.HasPrefix(runner, "python") {
			g.script(input, call.Shell, command)
		}
	}
}

func (g *guesser) script(input gjson.Result, dialect call.Dialect, text string) {
	g.call.Scripts = append(g.call.Scripts, call.Script{Dialect: dialect, Text: text}.In(argumentsOf(input), call.FolderArguments))
}

func argumentsOf(input gjson.Result) func(string) string {
	return func(name string) string { return input.Get(gjson.Escape(name)).Str }
}
