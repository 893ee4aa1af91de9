package report_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/instructions/loading"
	"safety-net/instructions/report"
)

type files = hosttest.Files

func reportOn(h *host.Host, own ...report.Row) *report.Report {
	return report.Of(loading.Scan(h, hosttest.Project), own)
}

func warnings(r *report.Report) []string {
	var all []string
	for _, section := range r.Sections {
		for _, row := range section.Rows {
			all = append(all, row.Warnings...)
		}
	}
	return all
}

func skill(text string) files { return files{".claude/skills/deploy/SKILL.md": text} }

func chain(hops int) files {
	chained := files{"CLAUDE.md": "@1.md", fmt.Sprint(hops, ".md"): "End."}
	for i := 1; i < hops; i++ {
		chained[fmt.Sprint(i, ".md")] = fmt.Sprint("@", i+1, ".md")
	}
	return chained
}

func TestEachWarningAndItsLookAlike(t *testing.T) {
	const (
		front     = "---\nname: deploy\ndescription: Deploy the app.\n---\n"
		enabled   = `{"enabledPlugins": {"a.b@mk": true}}`
		installed = `{"plugins": {"a.b@mk": [{"installPath": "/home/user/p", "version": "1.0"}]}}`
		settings  = ".claude/settings.json"
	)
	plugin := func(hooks string) files {
		return files{settings: enabled, "~/.claude/plugins/installed_plugins.json": installed, "~/p/hooks/hooks.json": hooks}
	}
	for _, c := range []struct {
		want             string
		fires, lookAlike files
	}{
		{
			"over 200 lines (201)",
			files{"CLAUDE.md": strings.Repeat("a\n", 201)},
			files{"CLAUDE.md": strings.Repeat("a\n", 200)},
		},
		{"over 4 MiB", files{"CLAUDE.md": strings.Repeat("a", 5<<20)}, files{"CLAUDE.md": strings.Repeat("a", 1<<20)}},
		{
			"too large to check from line 2",
			files{"CLAUDE.md": "a\n" + strings.Repeat("a", 4<<20-2)},
			files{"CLAUDE.md": "a\na"},
		},
		{
			"not checked",
			files{"CLAUDE.md": strings.Repeat(">", 500_000)},
			files{"CLAUDE.md": "> > > a\n" + strings.Repeat("-", 120)},
		},
		{"not checked", files{"CLAUDE.md": strings.Repeat("[", 50_000)}, files{"CLAUDE.md": strings.Repeat("[a](b) ", 200)}},
		{
			"@docs/setup.md is missing",
			files{"CLAUDE.md": "@docs/setup.md"},
			files{"CLAUDE.md": "@docs/guide.md `@docs/setup.md` @alice"},
		},
		{
			"import cycle",
			files{"CLAUDE.md": "@a.md", "a.md": "@CLAUDE.md"},
			files{"CLAUDE.md": "@a.md @README.md", "a.md": "@README.md"},
		},
		{"more than 4 imports deep", chain(5), chain(4)},
		{"is a folder", files{"CLAUDE.md": "@./docs"}, files{"CLAUDE.md": "Ask @docs."}},
		{"not of a type", files{"CLAUDE.md": "@a.prisma", "a.prisma": "a"}, files{"CLAUDE.md": "@a.sql", "a.sql": "a"}},
		{
			"outside the working folder",
			files{"CLAUDE.md": "@~/a.md", "~/a.md": "a"},
			files{"~/.claude/CLAUDE.md": "@~/a.md", "~/a.md": "a"},
		},
		{
			"is a secret",
			files{"CLAUDE.md": "@.env"},
			files{"CLAUDE.md": "@docs/credentials.md", "docs/credentials.md": "Ask."},
		},
		{
			"is a secret",
			files{
				"CLAUDE.md":                    "@docs/guide.md",
				"~/.cc-safety-net/policy.json": `{"version": 1, "secret_protection": {"deny_paths": ["docs"]}}`,
			},
			files{".claude/rules/secrets.md": "Ask.", "secrets/CLAUDE.md": "Ask."},
		},
		{
			"contradicts",
			files{"CLAUDE.md": "Always use tabs.", "~/.claude/CLAUDE.md": "Never use tabs."},
			files{"CLAUDE.md": "Always use tabs.", "~/.claude/CLAUDE.md": "Never use spaces."},
		},
		{
			"4 times",
			files{"CLAUDE.md": "NEVER a. NEVER b. ALWAYS c. IMPORTANT d."},
			files{"CLAUDE.md": "NEVER a. Never b. ALWAYS c. IMPORTANT d."},
		},
		{
			"not read, because there is CLAUDE.md",
			files{"CLAUDE.md": "a", "AGENTS.md": "b"},
			files{"CLAUDE.md": "a", "AGENTS.md": "a"},
		},
		{
			"not read, because there is web/CLAUDE.md",
			files{"web/CLAUDE.md": "a", "web/AGENTS.md": "b"},
			files{"web/CLAUDE.md": "a", "web/ui/AGENTS.md": "b"},
		},
		{"read only until", files{"AGENTS.md": "b"}, files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "b"}},
		{
			"no paths limit this rule",
			files{".claude/rules/a.md": "---\npaths:\n  - **/*.ts\n---\na"},
			files{".claude/rules/a.md": "---\npaths: **/*.ts\n---\na"},
		},
		{
			"ignores globs:",
			files{".claude/rules/a.md": "---\nglobs: a/**\n---\na"},
			files{".claude/rules/a.md": "---\nglobs: a/**\npaths: a/**\n---\na"},
		},
		{"no name", skill("---\ndescription: Deploy.\n---\nRun it."), files{".claude/commands/deploy.md": "Deploying."}},
		{
			"no description",
			skill("---\nname: deploy\n---\nRun it."),
			skill("---\nname: deploy\ndescription: Use when: asked\n---\nRun it."),
		},
		{
			"invalid front matter",
			skill("---\nname: a\n b: c\n\t- d\n---\nRun it."),
			skill("---\nname: a\ndescription: >\n  Long\n  text.\n---\nRun it."),
		},
		{
			"only a summary",
			skill(front + "This skill helps with deployments."),
			skill(front + "The details are in reference.md."),
		},
		{"invalid JSON in line 2", files{settings: "{\n\"a\": 1,}"}, files{settings: "\ufeff{\r\n\"a\": 1}"}},
		{
			"disableAllHooks",
			files{settings: `{"disableAllHooks": true}`},
			files{settings: `{"disableAllHooks": true}`, ".claude/settings.local.json": `{"disableAllHooks": false}`},
		},
		{
			"not installed",
			files{settings: enabled},
			files{"~/" + settings: enabled, settings: `{"enabledPlugins": {"a.b@mk": false, "agents-md@builtin": true}}`},
		},
		{"hooks.json: invalid JSON", plugin("{"), plugin("{}")},
	} {
		if got := warnings(reportOn(hosttest.Linux(c.fires))); len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("got %q, want one warning with %q", got, c.want)
		}
		if got := warnings(reportOn(hosttest.Linux(c.lookAlike))); len(got) > 0 {
			t.Errorf("the look-alike of %q got %q", c.want, got)
		}
	}
}

// closed is a disk on which no file may be read.
type closed struct{ host.FS }

func (closed) ReadFile(path string, _ int64) ([]byte, error) {
	return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrPermission}
}

func TestUnreadableFilesWarn(t *testing.T) {
	h := hosttest.Linux(files{
		"CLAUDE.md": "a", ".claude/rules/a.md": "a", ".claude/skills/a/SKILL.md": "a", ".claude/settings.json": "{}",
	})
	h.FS = closed{h.FS}
	if text := reportOn(h).Text(); strings.Count(text, "cannot be read: permission denied") != 4 {
		t.Error(text)
	}
}

func TestALargeReportFitsAndKeepsItsWarnings(t *testing.T) {
	many := files{"z/CLAUDE.md": "@gone.md"}
	for i := range 400 {
		many[fmt.Sprintf("packages/%03d/CLAUDE.md", i)] = "Fine."
		many[fmt.Sprintf(".claude/skills/%s%d/SKILL.md", strings.Repeat("長", 60), i)] = "Bad."
	}
	broken := report.Row{Status: report.Warn, Name: "policy.json", Warnings: []string{"is broken"}}
	r := reportOn(hosttest.Linux(many), broken)
	text := r.Within(10_000)
	for _, want := range []string{
		"@gone.md is missing", "is broken", "Summary: 400 OK, 402 WARN, 3 SKIPPED.", " more: ", " report\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
	if len(text) > 10_000 || len(r.Text()) < 100_000 {
		t.Errorf("the fitted report has %d bytes, and the whole one %d", len(text), len(r.Text()))
	}
	brief := r.ForModel()
	hasWarnings := strings.Count(brief, "\nWARN ") == 4 && strings.Contains(brief, "WARN policy.json: is broken")
	// The 200 bytes of fixed prose are some 60 tokens.
	if len(brief) > 200+390 || !hasWarnings {
		t.Errorf("the model gets %d bytes:\n%s", len(brief), brief)
	}
}

func TestNamesCannotDriveTheTerminal(t *testing.T) {
	r := reportOn(hosttest.Linux(files{".claude/rules/\x1b[2J\nOK.md": "@gone.md"}))
	for _, text := range []string{r.Text(), r.Within(10_000), r.ForModel()} {
		if !strings.Contains(text, `\x1b[2J\nOK.md`) {
			t.Errorf("%q", text)
		}
	}
}

func TestNotice(t *testing.T) {
	notice := func(f files) (string, string) {
		return report.Notice(report.Protection(guard.Locate(hosttest.Linux(f), call.Call{Dir: hosttest.Project})))
	}
	const file = ".cc-safety-net/policy.json"
	user, model := notice(files{file: `{"version": 1, "safety": {"level": "strict"}}`})
	if user != "safety-net: protection is on (level strict)." || strings.Contains(model, "WARN") {
		t.Error(user, model)
	}
	for want, f := range map[string]files{
		"invalid JSON: line 2": {file: "{\n,}"},
		"policy trust":         {file: `{"version": 1, "secret_protection": {"enabled": false}}`},
		"secret protection":    {"~/" + file: `{"version": 1, "secret_protection": {"enabled": false}}`},
		"guardrails.json:1":    {".claude/guardrails.json": `{"alow_commands": []}`},
	} {
		if user, model := notice(f); !strings.Contains(user, want) || strings.Count(model, "\nWARN ") != 1 {
			t.Errorf("want %q in:\n%s\n%s", want, user, model)
		}
	}
}

// BenchmarkReport compares the report with a plain walk, on 50,000 files in
// 5,000 folders, with 50 nested instruction files of 100 lines.
func BenchmarkReport(b *testing.B) {
	root := b.TempDir()
	write := func(name, text string) {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	for i := range 50_000 {
		write(fmt.Sprintf("p%d/d%d/f%d.go", i/1000, i/10, i), "")
	}
	for i := range 50 {
		const rule = "- Always run `make test` in **this** package before a commit.\n"
		write(fmt.Sprintf("p%d/CLAUDE.md", i), strings.Repeat(rule, 100))
	}
	h := host.Current()
	h.Home, h.Env = h.Path(b.TempDir()), nil
	b.Run("report", func(b *testing.B) {
		for b.Loop() {
			report.Of(loading.Scan(h, h.Path(root)), nil).Within(10_000)
		}
	})
	b.Run("walk", func(b *testing.B) {
		for b.Loop() {
			if err := filepath.WalkDir(root, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
				b.Fatal(err)
			}
		}
	})
}
