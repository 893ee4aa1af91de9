package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"safety-net/agents/all"
	"safety-net/benchmarks/internal/bench"
)

// calls is each kind of hook call, through Claude Code's entry.
func (s setup) calls(p *bench.Project) []feature {
	tool := func(name, tool string, input map[string]string, expect string) feature {
		return feature{
			name: "hook: " + name, input: p.Payload(tool, input), expect: expect,
			ours: installed(p, "safety-net-hook", "--claude-code"), theirs: []string{"hook", "--coding-cli"},
		}
	}
	shell := func(name, command, expect string) feature {
		return tool(name, "Bash", map[string]string{"command": command}, expect)
	}
	changing := shell("shell, one file changed", "go test ./... 2>&1 | tail -5", "")
	changing.before = p.Change
	notes := repeat(200*s.scale, "Line %d of the notes, which says little in many words.\n")
	python := "import json\n" + repeat(10*s.scale, "print(json.dumps({'part': %d}))\n")
	powerShell := repeat(s.scale, "Get-ChildItem src | Where-Object { $_.Length -gt %d }\n")
	sql := repeat(10*s.scale, "DELETE FROM jobs WHERE id = %d;\n") + "DROP TABLE jobs"
	content := strings.Repeat("Some text.\n", s.scale*s.scale*100)
	return []feature{
		shell("read-only shell", strings.Repeat("git status --short && grep -rn TODO src | head -5\n", s.scale), ""),
		shell("denied shell", strings.Repeat("cd src; ls; cd ..\n", s.scale)+"git reset --hard", "git.reset-hard"),
		changing,
		shell("many arguments", "git add "+repeat(200*s.scale, "src/file%d.go "), ""),
		shell("pattern", "wc -l src/*/*/*/*.go", ""),
		shell("here-document", "cat > /tmp/notes.txt <<EOF\n"+notes+"EOF", ""),
		shell("inline Python", "python3 - <<'EOF'\n"+python+"EOF", ""),
		shell("Makefile", "make", ""),
		tool("PowerShell", "PowerShell", map[string]string{"command": powerShell}, ""),
		tool("SQL", "mcp__db__query", map[string]string{"sql": sql}, "table-wipe"),
		tool("Read", "Read", map[string]string{"file_path": p.Changed}, ""),
		tool("Edit", "Edit", map[string]string{"file_path": p.Changed, "old_string": "change", "new_string": "edit"}, ""),
		tool("Write", "Write", map[string]string{"file_path": filepath.Join(p.Dir, "new.txt"), "content": content}, ""),
	}
}

// agents is one refusal through each agent's entry, and through the shims that
// install writes without the agent's own program.
func (s setup) agents(p *bench.Project) []feature {
	const peerKnows = "claude-code codex cursor gemini-cli copilot-cli grok-build hermes-agent kimi-code antigravity-cli"
	if s.scale > 1 {
		return nil
	}
	var features []feature
	for _, a := range all.Agents() {
		info := a.Info()
		f := feature{
			name: "entry: " + info.Name, input: a.Payload(p.Dir, "git reset --hard").String(),
			ours: installed(p, "safety-net-hook", info.Flags[0]), expect: "git.reset-hard",
		}
		if slices.Contains(strings.Fields(peerKnows), info.ID) {
			f.theirs = []string{"hook", info.Flags[0]}
		}
		features = append(features, f)
	}
	host, _ := filepath.Abs("conformance/testdata/host.mjs")
	node, err := exec.LookPath("node")
	if _, missing := os.Stat(host); err != nil || missing != nil {
		return features
	}
	p.Run("", filepath.Join(p.Bin, "safety-net"), "install", "--pi", "--amp", "--opencode")
	bareNode := []string{node, "--input-type=module", "-e", "import 'node:child_process'"}
	for _, shim := range []struct{ agent, folder string }{
		{"pi", ".pi/agent/extensions"}, {"amp", ".config/amp/plugins"}, {"opencode", ".config/opencode/plugins"},
	} {
		plugins, _ := filepath.Glob(filepath.Join(p.Home, shim.folder, "safety-net.*"))
		command := slices.Concat([]string{node, host, shim.agent}, plugins, []string{"git reset --hard", "no"})
		features = append(features, feature{
			name: "shim: " + shim.agent + " (floor: Node)", floor: bareNode, ours: command, expect: "git.reset-hard",
		})
	}
	return features
}

func (s setup) commands(p *bench.Project) []feature {
	ours := func(expect string, args ...string) feature { return command(p, expect, args...) }
	shared := func(expect string, args ...string) feature {
		f := ours(expect, args...)
		f.theirs = args
		return f
	}
	return []feature{
		shared("Usage", "--help"),
		shared("DENY", "explain", "git reset --hard"),
		shared("standard", "status"),
		shared("✅", "statusline", "--claude-code"),
		shared("Claude Code", "doctor", "--skip-update-check"),
		shared("claude-code", "logs"),
		shared("claude-code", "logs", "--agent", "claude-code", "--all"),
		shared("team", "rule", "verify"),
		shared("team", "rule", "list"),
		ours("ALLOW", "test"),
		ours("CLAUDE.md", "report"),
		ours("f", "lint", "--json"),
	}
}
