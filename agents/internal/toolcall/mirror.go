package toolcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/support/word"
)

// mirroredPrograms have MCP servers with a tool for each subcommand.
const mirroredPrograms = "git prisma terraform tofu pulumi helm"

// mirrored reads a tool such as git_reset {"mode": "hard"} as the command that
// it stands for. Its switches become options.
func (g *guesser) mirrored(input gjson.Result) {
	at := slices.IndexFunc(g.words, func(w string) bool { return word.In(w, mirroredPrograms) })
	if at < 0 || at < len(g.words)-len(g.verbs)-1 { // the program names the tool or its server
		return
	}
	command := slices.Compact(slices.Clone(g.words[at:]))
	var options []string
	input.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.True:
			options = append(options, "--"+strings.Join(wordsOf(key.Str), "-"))
		case value.Str == "" || !word.In(key.Str, "mode action operation"):
		case g.does("reset"):
			options = append(options, "--"+value.Str)
		default:
			command = append(command, value.Str)
		}
		return true
	})
	arguments := argumentsOf(input)
	if branch := arguments("branch"); branch != "" && g.does("push") {
		command = append(command, cmp.Or(arguments("remote"), "origin"), branch)
	}
	if folder := arguments("worktreePath"); folder != "" {
		command = append(command, folder)
	}
	if command[0] != "git" {
		command, options = withTarget(arguments, command, options)
	}
	folder := call.FolderIn(arguments, "repo_path repoPath projectCWD "+call.FolderArguments+" path")
	g.call.Scripts = append(g.call.Scripts, call.Script{Args: append(command, options...), Dir: folder})
}

// withTarget adds the inputs that say what the command acts on.
func withTarget(argument func(string) string, command, options []string) (_, _ []string) {
	if name := cmp.Or(argument("name"), argument("release")); name != "" && command[0] == "helm" {
		command = append(command, name)
	}
	for _, input := range [][2]string{
		{"namespace", "--namespace="}, {"context", "--kube-context="}, {"stack", "--stack="}, {"stackName", "--stack="},
	} {
		if value := argument(input[0]); value != "" {
			options = append(options, input[1]+value)
		}
	}
	return command, options
}
