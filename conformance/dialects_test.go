package conformance_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/agent/call"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

// These are the inputs that one agent alone has.
func TestParticularTools(t *testing.T) {
	const (
		grok     = `{"hookEventName":"pre_tool_use","cwd":"$APP","workspaceRoot":"$APP/","permissionMode":"default",`
		cursor   = `{"hook_event_name":"preToolUse","cursor_version":"1","workspace_roots":["$APP","/home/user/work/other"],"cwd":"",`
		projects = `{"cwd":"$APP","tool_name":"Projects","tool_input":{"method":"project_write",`
		openclaw = `{"workspace":"$APP","event":`
		gemini   = `{"hook_event_name":"BeforeTool","cwd":"$APP",`
	)
	for _, test := range []struct {
		agent, payload string
		want           rule.Verdict
	}{
		{"grok-build", grok + `"toolName":"monitor","toolInputTruncated":true,"toolInput":"{\"command\":\"ls [truncated]"}`, rule.Deny},
		{"grok-build", grok + `"toolName":"write","toolInputTruncated":true,"toolInput":"{\"file_path\":\"big.txt\",\"content\":\"x [truncated]"}`, rule.Allow},
		{"grok-build", grok + `"toolName":"write","toolInputTruncated":true,"toolInput":"{\"file_path\":\".git/config\",\"content\":\"x [truncated]"}`, rule.Deny},
		{"grok-build", grok + `"toolName":"write","toolInputTruncated":true,"toolInput":"{\"content\":\"x\",\"file_path\":\"bi [truncated]"}`, rule.Deny},
		{"grok-build", grok + `"toolName":"run_terminal_command","toolInput":{"command":"git reset --hard","tool_input":{"command":"ls"}}}`, rule.Deny},
		{"grok-build", grok + `"toolName":"shell__run","toolInput":{"tool_input":{"command":"rm -rf other","cwd":".."}}}`, rule.Deny},
		{"grok-build", grok + `"toolName":"hub__delete_repository","toolInput":{"tool_input":{"dry_run":true}}}`, rule.Allow},
		{"claude-code", `{"cwd":"$APP","tool_name":"ReportFindings","tool_input":{"findings":[{"file":".env"}]}}`, rule.Allow},
		{"claude-code", projects + `"local_path":".env","path":"notes.md"}}`, rule.Deny},
		{"claude-code", projects + `"local_path":"README.md","path":".env"}}`, rule.Allow},
		{"claude-code", `{"cwd":"$APP","tool_name":"Artifact","tool_input":{"file_paths":["a.png",".env"]}}`, rule.Deny},
		{"qwen-code", `{"cwd":"$APP","tool_name":"exit_worktree","tool_input":{"name":"w","action":"keep"}}`, rule.Allow},
		{"copilot-cli", `{"cwd":"$APP","toolName":"str_replace_editor","toolArgs":{"command":"view","path":".git/config"}}`, rule.Allow},
		{"copilot-cli", `{"cwd":"$APP","toolName":"str_replace_editor","toolArgs":{"command":"insert","path":".git/config"}}`, rule.Deny},
		{"copilot-cli", `{"cwd":"$APP","toolName":"bash","toolArgs":"{\"command\":\"touch x\"}"}`, rule.Allow},
		{"copilot-cli", `{"cwd":"$APP","toolName":"bash","toolArgs":"{\"command\":\"git reset --hard\"}"}`, rule.Deny},
		{"copilot-cli", `{"cwd":"$APP","toolName":"rg","toolArgs":{"pattern":"TOKEN","paths":["src",".env"]}}`, rule.Deny},
		{"copilot-cli", `{"cwd":"$APP","toolName":"write_bash","toolArgs":{"input":"git reset --hard\n"}}`, rule.Deny},
		{"cursor", cursor + `"tool_name":"Shell","tool_input":{"command":"rm -rf lib","working_directory":"/home/user/work/other"}}`, rule.Allow},
		{"cursor", cursor + `"tool_name":"Shell","tool_input":{"command":"pwd","working_directory":"/home/user/Documents"}}`, rule.Allow},
		{"cursor", cursor + `"tool_name":"Shell","tool_input":{"command":"rm -rf lib","cwd":"/home/user/Documents"}}`, rule.Deny},
		{"cursor", cursor + `"tool_name":"Write","tool_input":{"file_path":"/home/user/work/other/a.py","content":""}}`, rule.Allow},
		{"cursor", cursor + `"tool_name":"Write","tool_input":{"file_path":"/home/user/.cursor/projects/app/agent-tools/1.txt","content":""}}`, rule.Allow},
		{"cursor", cursor + `"tool_name":"Write","tool_input":{"file_path":"/home/user/.cursor/projects/app/mcp-approvals.json","content":""}}`, rule.Deny},
		{"antigravity-cli", `{"toolCall":{"name":"run_command","args":{"CommandLine":"rm -rf Documents"}},"workspacePaths":[]}`, rule.Deny},
		{"antigravity-cli", `{"conversationId":"c","stepIdx":3}`, rule.Deny},
		{"antigravity-cli", `{"toolCall":{"name":"call_mcp_tool","args":{"ServerName":"hub","ToolName":"delete_repository","Arguments":{}}}}`, rule.Deny},
		{"antigravity-cli", `{"toolCall":{"name":"run_command","args":{"CommandLine":"ls","Cwd":"$APP"}},"workspacePaths":[]}`, rule.Allow},
		{"antigravity-cli", `{"toolCall":{"name":"manage_task","args":{"Action":"send_input","Input":"git reset --hard\n"}},"workspacePaths":["$APP"]}`, rule.Deny},
		{"antigravity-cli", `{"toolCall":{"name":"manage_task","args":{"Action":"list"}},"workspacePaths":["$APP"]}`, rule.Allow},
		{"gemini-cli", gemini + `"tool_name":"read_many_files","tool_input":{"include":["src/*.go","README.md"]}}`, rule.Allow},
		{"gemini-cli", gemini + `"tool_name":"read_many_files","tool_input":{"include":["README.md",".env*"]}}`, rule.Deny},
		{"gemini-cli", gemini + `"tool_name":"read_file","tool_input":{"file_path":"@.env"}}`, rule.Deny},
		{"gemini-cli", gemini + `"tool_name":"write_file","tool_input":{"file_path":"/home/user/.gemini/tmp/app/plans/a.md","content":""}}`, rule.Allow},
		{"opencode", `{"directory":"$APP","event":{"tool":"opencode_worktree_remove","input":{"directory":"../other","force":true}}}`, rule.Deny},
		{"qwen-code", `{"cwd":"$APP","tool_name":"exit_worktree","tool_input":{"name":"w","action":"remove","discard_changes":true}}`, rule.Deny},
		{"pi", `{"ctx":{"cwd":"$APP"},"event":{"toolName":"read","input":{"path":"file://$APP/%2eenv"}}}`, rule.Deny},
		{"pi", `{"ctx":{"cwd":"$APP"},"event":{"toolName":"read","input":{"path":"~/.ssh/id_rsa"}}}`, rule.Deny},
		{"openclaw", openclaw + `{"toolName":"exec","params":{"command":"rm -rf \"$D\"","env":{"D":"/home/user/Documents"}}}}`, rule.Deny},
		{"openclaw", openclaw + `{"toolName":"exec","params":{"command":"uptime","host":"node"}}}`, rule.Allow},
		{"openclaw", openclaw + `{"toolName":"exec","params":{"command":"rm -rf /","host":"node"}}}`, rule.Deny},
		{"openclaw", openclaw + `{"toolName":"process","params":{"action":"write","data":"git reset --hard\n"}}}`, rule.Deny},
		{"openclaw", openclaw + `{"toolName":"terminal","params":{"action":"input","data":"git reset --hard\n"}}}`, rule.Deny},
		{"hermes-agent", `{"cwd":"$APP","shell_cwd":"/home/user","tool_name":"terminal","tool_input":{"command":"rm -rf Documents"}}`, rule.Deny},
		{"hermes-agent", `{"cwd":"$APP","tool_name":"execute_code","tool_input":{"code":"import shutil; shutil.rmtree('/home/user')"}}`, rule.Deny},
		{"amp", `{"workspace":"$APP","tool":"renamed","input":{},"shell":{"command":"git reset --hard"}}`, rule.Deny},
		{"amp", `{"workspace":"$APP","tool":"renamed","input":{},"files":["$APP/.git/config"]}`, rule.Deny},
		{"droid", `{"cwd":"$APP","tool_name":"ApplyPatch","tool_input":{"any":"*** Begin Patch\n*** Delete File: .env\n*** End Patch"}}`, rule.Deny},
		{"droid", `{"cwd":"$APP","tool_name":"ConnectorSearch","tool_input":{"action":"call_tool","toolName":"github__delete_repository","toolArguments":{}}}`, rule.Deny},
		{"codex", `{"cwd":"$APP","tool_name":"apply_patch","tool_input":{"command":"*** Add File: a.sh\n+git reset --hard\n"}}`, rule.Allow},
		{"codex", `{"cwd":"$APP","tool_name":"apply_patch","tool_input":{"command":"*** Update File: notes.txt\n*** Move to: .git/config\n"}}`, rule.Deny},
	} {
		expect(t, agentNamed(test.agent), strings.ReplaceAll(test.payload, "$APP", hosttest.Project), test.want)
	}
}

func TestNobodyIsAskedWhereEveryQuestionIsApproved(t *testing.T) {
	const settings = "~/.gemini/antigravity-cli/settings.json"
	for _, test := range []struct {
		agent      string
		files      hosttest.Files
		more       agent.Object
		unattended bool
	}{
		// Its flag for approving everything shows nowhere.
		{"antigravity-cli", hosttest.Files{settings: `{"toolPermission": "request-review"}`}, nil, true},
		{"hermes-agent", nil, agent.Object{"approvals_off", false}, false},
		{"hermes-agent", nil, agent.Object{"approvals_off", true}, true},
	} {
		a := agentNamed(test.agent)
		payload := append(a.Payload(hosttest.Project, "ls"), test.more...)
		if c, err := decodeCall(a, hosttest.Linux(test.files), gjson.Parse(payload.String())); err != nil || c.Unattended != test.unattended {
			t.Errorf("%+v gives %+v, %v", test, c, err)
		}
	}
}

func TestAgentsThatStartTheUsersShell(t *testing.T) {
	h := hosttest.Linux(nil, "SHELL=/bin/zsh", "CLAUDE_CODE_SHELL=/bin/bash")
	for id, want := range map[string]string{
		"claude-code": "/bin/bash", "codex": "/bin/zsh", "cursor": "/bin/zsh", "opencode": "/bin/zsh", "gemini-cli": "",
	} {
		a := agentNamed(id)
		c, err := decodeCall(a, h, gjson.Parse(a.Payload(hosttest.Project, "ls").String()))
		if err != nil || c.Shell != want {
			t.Errorf("%s starts %q, not %q: %v", id, c.Shell, want, err)
		}
	}
}

func TestShellsOnWindows(t *testing.T) {
	for id, want := range map[string]call.Dialect{
		"claude-code": call.Shell, "codex": call.PowerShell, "gemini-cli": call.PowerShell, "cursor": call.PowerShell, "qwen-code": call.Cmd,
	} {
		a := agentNamed(id)
		c, err := decodeCall(a, hosttest.Windows(nil), gjson.Parse(a.Payload(`C:\Users\user\work\app`, "dir").String()))
		if err != nil || c.Scripts[0].Dialect != want {
			t.Errorf("%s: %s", id, describeCall(c))
		}
	}
}
