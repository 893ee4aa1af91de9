//go:build linux

package programs_test

import (
	"bufio"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/support/word"
)

// driver says how to run one real agent against a model at $URL.
type driver struct {
	name, flag string
	home       string // the folder's name, if not the usual awkward one
	// command is put on PATH, and starts entry, a file below the agents' folder.
	command, entry string
	files          map[string]string // below the home folder
	env            []string
	args           []string // "go" stands for the prompt
	// resume turns the arguments into those that go on with the last session.
	resume func(args []string) []string
	omits  []omission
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

// omission is something that an agent does not tell a hook, when it runs without a terminal.
type omission int

const (
	noPrompts omission = iota
	noTurnEnds
	noFailures
	noExitStatus
)

// adding resumes a session by further arguments.
func adding(more ...string) func([]string) []string {
	return func(args []string) []string { return append(args, more...) }
}

func resumeCodex(args []string) []string {
	return slices.Insert(args, slices.Index(args, "go"), "resume", "--last")
}

// toolOf makes calls of a tool whose one text goes in a field.
func toolOf(name, field string, more ...any) func(string) toolCall {
	return func(text string) toolCall { return toolCall{name, append(object{field, text}, more...)} }
}

func writeTool(name, pathField, textField string) func(string, string) toolCall {
	return func(path, text string) toolCall { return toolCall{name, object{pathField, path, textField, text}} }
}

var drivers = []driver{
	{
		name: "claude-code", flag: "--claude-code", command: "claude", entry: "node_modules/@anthropic-ai/claude-code-linux-$ARCH/claude",
		resume: adding("--continue"),
		env:    []string{"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=$URL", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1"},
		args:   []string{"-p", "go", "--permission-mode", "default"}, permit: []string{"--allowedTools", "Bash,Read,Write"},
		shell: toolOf("Bash", "command"), read: toolOf("Read", "file_path"), write: writeTool("Write", "file_path", "content"),
		greets: true, skills: true,
	},
	{
		name: "codex", flag: "--codex", command: "codex", entry: "node_modules/@openai/codex-linux-$ARCH/vendor/*/bin/codex",
		resume: resumeCodex, omits: []omission{noExitStatus},
		files: map[string]string{".codex/config.toml": `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "$URL/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
`},
		env: []string{"MOCK_KEY=dummy"}, args: []string{"exec", "-s", "danger-full-access", "go"},
		shell: toolOf("exec_command", "cmd"),
		read:  func(path string) toolCall { return toolCall{"exec_command", object{"cmd", word.Quote("cat", path)}} },
		write: func(path, text string) toolCall {
			return toolCall{"apply_patch", object{"input", "*** Begin Patch\n*** Add File: " + path + "\n+" + text + "\n*** End Patch"}}
		},
		greets: true, skills: true, approve: approveInCodex,
	},
	{
		name: "gemini-cli", flag: "--gemini-cli", command: "gemini", entry: "node_modules/@google/gemini-cli/bundle/gemini.js",
		resume: adding("--resume", "latest"),
		files: map[string]string{".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}, "model": {"disableLoopDetection": true}
}`},
		env:   []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true"},
		args:  []string{"-m", "gemini-2.5-flash", "-p", "go", "--yolo"},
		shell: toolOf("run_shell_command", "command"), read: toolOf("read_file", "file_path"), write: writeTool("write_file", "file_path", "content"),
		greets: true, skills: true,
	},
	{
		name: "copilot-cli", flag: "--copilot-cli", command: "copilot", entry: "node_modules/@github/copilot-linux-$ARCH/copilot",
		resume: adding("--continue"),
		env:    []string{"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_BASE_URL=$URL/v1", "COPILOT_MODEL=claude-sonnet-4.5"},
		args:   []string{"-p", "go", "-s"}, permit: []string{"--allow-all-tools"},
		shell: toolOf("bash", "command", "description", "d"), read: toolOf("view", "path"), write: writeTool("create", "path", "file_text"),
		greets: true, skills: true,
	},
	{
		name: "opencode-1", flag: "--opencode", command: "opencode", entry: "node_modules/opencode-linux-$ARCH/bin/opencode",
		resume: adding("--continue"),
		files:  openCodeFiles, env: openCodeEnv, args: []string{"run", "go"},
		shell: toolOf("bash", "command", "description", "d"), read: toolOf("read", "filePath"), write: writeTool("write", "filePath", "content"),
		skills: true,
	},
	{
		name: "opencode-2", flag: "--opencode", command: "opencode", entry: "node_modules/@opencode/cli-linux-$ARCH/bin/opencode",
		resume: adding("--continue"),
		files:  openCodeFiles, env: openCodeEnv, args: []string{"run", "--standalone", "go"},
		shell: toolOf("shell", "command"), read: toolOf("read", "path"), write: writeTool("write", "path", "content"),
		greets: true, skills: true,
	},
	{
		name: "pi", flag: "--pi", command: "pi", entry: "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js",
		resume: adding("--continue"),
		files: map[string]string{
			".pi/agent/models.json": `{"providers": {"mock": {"baseUrl": "$URL/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "m"}]}}}`,
		},
		env: []string{"PI_OFFLINE=1"}, args: []string{"-p", "--provider", "mock", "--model", "m", "go"},
		shell: toolOf("bash", "command"), read: toolOf("read", "path"), write: writeTool("write", "path", "content"),
		skills: true,
	},
	{
		name: "qwen-code", flag: "--qwen-code", command: "qwen", entry: "node_modules/@qwen-code/qwen-code/cli-entry.js",
		resume: adding("--continue"),
		files:  map[string]string{".qwen/settings.json": `{"privacy": {"usageStatisticsEnabled": false}}`},
		env:    []string{"OPENAI_API_KEY=dummy", "OPENAI_BASE_URL=$URL/v1", "OPENAI_MODEL=m"},
		args:   []string{"--auth-type", "openai", "--approval-mode", "yolo", "-p", "go"},
		shell:  toolOf("run_shell_command", "command"), read: toolOf("read_file", "file_path"), write: writeTool("write_file", "file_path", "content"),
		greets: true, skills: true,
	},
	{
		name: "kimi-code", flag: "--kimi-code", command: "kimi", entry: "node_modules/@moonshot-ai/kimi-code/dist/main.mjs",
		omits:  []omission{noTurnEnds}, // it exits without waiting for that hook
		resume: adding("--continue"),
		env: []string{
			"KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1", "KIMI_MODEL_NAME=m", "KIMI_MODEL_API_KEY=dummy",
			"KIMI_MODEL_PROVIDER_TYPE=openai", "KIMI_MODEL_BASE_URL=$URL/v1",
		},
		args:  []string{"-p", "go"},
		shell: toolOf("Bash", "command"), read: toolOf("Read", "path"), write: writeTool("Write", "path", "content"),
		greets: true, skills: true,
	},
	{
		name: "grok-build", flag: "--grok-build", command: "grok", entry: "node_modules/@xai-official/grok/bin/grok",
		resume: adding("--continue"),
		files:  map[string]string{".grok/config.toml": "[model.mock]\nmodel = \"m\"\nbase_url = \"$URL/v1\"\napi_key = \"dummy\"\n"},
		args:   []string{"-m", "mock", "--always-approve", "-p", "go"},
		shell:  toolOf("run_terminal_command", "command", "description", "d"), read: toolOf("read_file", "target_file"),
		write:  writeTool("write", "file_path", "content"),
		skills: true,
	},
	{
		name: "droid", flag: "--droid", command: "droid", entry: "node_modules/@factory/cli-linux-$ARCH/bin/droid",
		omits: []omission{noPrompts, noFailures}, // it resumes a session only through its maker's service
		files: map[string]string{".factory/settings.json": `{"customModels": [
  {"id": "custom:m", "model": "m", "baseUrl": "$URL/v1", "apiKey": "dummy", "provider": "generic-chat-completion-api"}
]}`},
		args: []string{"exec", "-m", "custom:m", "go"}, permit: []string{"--skip-permissions-unsafe"},
		shell: toolOf("Execute", "command", "summary", "s", "riskLevelReason", "r", "riskLevel", "medium"),
		read:  toolOf("Read", "file_path"), write: writeTool("Create", "file_path", "content"),
		greets: true, skills: true,
	},
	{
		name: "openclaw", flag: "--openclaw", command: "openclaw", entry: "slow/node_modules/openclaw/openclaw.mjs",
		resume: adding(), // an agent has one main session
		files: map[string]string{".openclaw/openclaw.json": `{
  "models": {"providers": {"mock": {"baseUrl": "$URL/v1", "apiKey": "dummy", "api": "openai-completions", "models": [{"id": "m", "name": "m"}]}}},
  "agents": {"defaults": {"model": {"primary": "mock/m"}, "workspace": "$PROJECT", "skipBootstrap": true}}
}`},
		args:  []string{"agent", "--local", "--agent", "main", "--message", "go"},
		shell: toolOf("exec", "command"), read: toolOf("read", "path"), write: writeTool("write", "path", "content"),
		skills: true, onRequest: true,
	},
}

func driverNamed(name string) driver {
	return drivers[slices.IndexFunc(drivers, func(d driver) bool { return d.name == name })]
}

var (
	openCodeEnv   = []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true"}
	openCodeFiles = map[string]string{".config/opencode/opencode.json": `{"model": "mock/m", "provider": {"mock": {
  "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1", "apiKey": "dummy"}, "models": {"m": {}}
}}}`}
)

// approveInCodex records the user's approval, with the digests that Codex itself works out.
func approveInCodex(s *session) {
	server := s.Command(s.Dir+"/bin/codex", "app-server")
	requests, err := server.StdinPipe()
	s.Must(err)
	replies, err := server.StdoutPipe()
	s.Must(err)
	s.Must(server.Start())
	fmt.Fprintf(requests, "%s\n%s\n%s\n",
		object{"id", 1, "method", "initialize", "params", object{"clientInfo", object{"name", "test", "version", "1"}}},
		object{"method", "initialized"},
		object{"id", 2, "method", "hooks/list", "params", object{"cwds", []string{s.Project}}})
	lines := bufio.NewScanner(replies)
	for lines.Scan() && gjson.Get(lines.Text(), "id").Int() != 2 {
		continue
	}
	config := regexp.MustCompile(`(?m)^\[hooks\.state\..*\n(trusted_.*\n)*`).ReplaceAllString(s.Read(".codex/config.toml"), "")
	for _, hook := range gjson.Get(lines.Text(), "result.data.0.hooks").Array() {
		entry, content, ofPlugin := strings.Cut(hook.Get("currentHash").Str, "/")
		config += fmt.Sprintf("[hooks.state.%s]\ntrusted_hash = %q\n", hook.Get("key").Raw, entry)
		if ofPlugin {
			config += fmt.Sprintf("trusted_content_hash = %q\n", content)
		}
	}
	s.Must(errors.Join(requests.Close(), server.Wait()))
	s.Write(".codex/config.toml", config)
}
