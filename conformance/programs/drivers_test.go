//go:build linux

package programs_test

// driver says how to run one real agent against a model at $URL.
type driver struct {
	name, flag string
	// command is put on PATH, and starts entry, a file below the agents' folder.
	command, entry string
	files          map[string]string // below the home folder
	env            []string
	args           []string
	// permit is the arguments without which the agent's own permissions would prompt.
	permit []string

	shell func(command string) toolCall
	read  func(path string) toolCall
	write func(path, text string) toolCall

	greets, skills bool // the model hears of the session's start; of the skills
	onRequest      bool
	// approve does what the user must after installing.
	approve func(*session)
}

func shellTool(name, field string, more ...any) func(string) toolCall {
	return func(command string) toolCall { return toolCall{name, append(object{field, command}, more...)} }
}

var readTool = shellTool

func writeTool(name, pathField, textField string) func(string, string) toolCall {
	return func(path, text string) toolCall { return toolCall{name, object{pathField, path, textField, text}} }
}

var drivers = []driver{
	{
		name: "claude-code", flag: "--claude-code", command: "claude", entry: "node_modules/@anthropic-ai/claude-code-linux-$ARCH/claude",
		env:  []string{"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=$URL", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1"},
		args: []string{"-p", "go", "--permission-mode", "default"}, permit: []string{"--allowedTools", "Bash,Read,Write"},
		shell: shellTool("Bash", "command"), read: readTool("Read", "file_path"), write: writeTool("Write", "file_path", "content"),
		greets: true, skills: true,
	},
}
