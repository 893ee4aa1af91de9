package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"safety-net/core/host/hosttest"
	"safety-net/instructions/lint"
	"safety-net/instructions/loading"
)

type files = hosttest.Files

func one(text string) files { return files{"CLAUDE.md": text} }

func two(outer, inner string) files { return files{"CLAUDE.md": outer, "web/CLAUDE.md": inner} }

func scan(f files) *loading.Session { return loading.Scan(hosttest.Linux(f), hosttest.Project) }

const (
	release = "# Release\n\n1. Bump the version.\n2. Run the tests.\n3. Tag the commit.\n4. Push the tag.\n"
	tree    = "```\nsrc/\n├── api/    # routes\n├── db/     # queries\n├── ui/\n└── main.go\n```\n"
	listing = "- `src/api/` - routes\n- `src/db/` - queries\n- `src/ui/` - pages\n- `docs/` - manual\n- `main.go` - entry point\n"
	rule    = "- Run the linter before each commit.\n"
)

func TestChecks(t *testing.T) {
	for _, c := range []struct {
		name  string
		files files
		want  string // the findings, as file:line:check
	}{
		{"201 lines", one(strings.Repeat("Text.\n", 201)), "CLAUDE.md:201:length"},
		{"200 lines", one(strings.Repeat("Text.\n", 200)), ""},
		{"long imported data", files{"CLAUDE.md": "@a.json", "a.json": strings.Repeat("1\n", 300)}, ""},

		{"steps", one(release), "CLAUDE.md:3:procedure"},
		{"steps between code", one("To deploy:\n\n1. Build:\n\n```\nmake\n```\n\n2. Upload it\n3. Restart it\n4. `make check`\n"), "CLAUDE.md:1:procedure"},
		{"step headings", one("# Deploy\n## Step 1: a\nA.\n## Step 2: b\nB.\n## Step 3: c\nC.\n# Other\n"), "CLAUDE.md:2:procedure"},
		{"three steps", one(strings.TrimSuffix(release, "4. Push the tag.\n")), ""},
		{"numbered rules", one("1. Never push.\n2. Always test.\n3. Write docs.\n4. Add types.\n5. Run lint.\n"), ""},
		{"numbered facts", one("1. The lexer splits.\n2. The parser builds.\n3. The checker types.\n4. The printer emits.\n"), ""},
		{"what the program does", one(strings.Replace(release, "Release", "How it works", 1)), ""},
		{"steps in code", one("```\n" + release + "```\n"), ""},

		{"tree", one(tree), "CLAUDE.md:1:layout"},
		{"list of paths", one("# Layout\n" + listing), "CLAUDE.md:2:layout"},
		{"table of paths", one("| Path | Use |\n|---|---|\n" + strings.Repeat("| `a/b.go` | things |\n", 5)), "CLAUDE.md:3:layout"},
		{"rules about paths", one(strings.Repeat("- `gen/` is generated, never edit it\n", 5)), ""},
		{"commands", one(strings.Repeat("- `./run.sh test` - tests\n", 5) + "\n```\n" + strings.Repeat("./scripts/a.sh x\n", 5) + "```\n"), ""},
		{"routes", one(strings.Repeat("- `/api/users` - lists users\n", 5)), ""},
		{"a diagram", one("```\nPod\n├── lead\n├── impl\n├── docs\n├── ops\n└── tests\n```\n"), ""},

		{"shouting", one("IMPORTANT: a\n\nALWAYS b\n\nNEVER c\n\n**CRITICAL** d\n"), "CLAUDE.md:7:emphasis"},
		{"three shouts", one("IMPORTANT: a. ALWAYS b. NEVER c. Never d, always e.\n"), ""},
		{"constants", one("`NEVER` `ALWAYS` `NEVER` `NEVER` RETRY_NEVER\n\n```\nNEVER NEVER NEVER NEVER\n```\n<!-- NEVER NEVER NEVER NEVER -->\n"), ""},

		{"platitudes", one("- Write clean, readable code.\n- Follow best practices\n- Format code properly.\n"), "CLAUDE.md:1:vague CLAUDE.md:2:vague CLAUDE.md:3:vague"},
		{"made concrete", one("- Format code properly with `gofmt`.\n- Be careful with the billing tables.\n- Write clean code\n  - at most 40 lines a function\n"), ""},

		{"missing import", one("a\n\nSee @docs/setup.md.\n"), "CLAUDE.md:3:import"},
		{"mentions", one("Ask @alice about @types/node, @/lib/db and @docs/site; `@a.md`\n\n```\n@b.md\n```\n- `x @c.md y`\n"), ""},

		{"repeated below", two(rule, "# Web\n* run the linter before each commit\n"), "web/CLAUDE.md:2:duplicate"},
		{"repeated beside", files{"api/CLAUDE.md": rule, "web/CLAUDE.md": rule}, ""},
		{"repeated for other paths", files{".claude/rules/a.md": "---\npaths: a/**\n---\n" + rule, ".claude/rules/b.md": "---\npaths: b/**\n---\n" + rule}, ""},
		{"repeated heading and code", two("# How to build it all\n```\nmake all of it now\n```\n", "# How to build it all\n```\nmake all of it now\n```\n"), ""},

		{"always and never", two("Always use tabs for indentation.", "- **Never** use tabs in this repo."), "CLAUDE.md:1:contradiction"},
		{"must and do not", two("Do not use `npm`, it is slow.", "You must use npm."), "web/CLAUDE.md:1:contradiction"},
		{"in one list", one("- Always squash commits\n- Don’t squash commits\n"), "CLAUDE.md:1:contradiction"},
		{"a narrower ban", two("Always run tests.", "Never run tests in production."), ""},
		{"a condition", two("Always use mocks.", "Never use mocks, unless the service is remote. In e2e tests, never use mocks."), ""},
		{"other things", two("Always use pnpm, never use npm.", "Never use yarn."), ""},
		{"other headings", one("# Go\nAlways use tabs.\n# YAML\nNever use tabs.\n"), ""},
		{"other folders", files{"api/CLAUDE.md": "Always use tabs.", "web/CLAUDE.md": "Never use tabs."}, ""},
	} {
		for ends, lineEnd := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			saved := files{}
			for name, text := range c.files {
				saved[name] = strings.ReplaceAll(text, "\n", lineEnd)
			}
			s := scan(saved)
			var got []string
			for _, f := range lint.All(s) {
				got = append(got, fmt.Sprintf("%s:%d:%s", s.Show(f.File.Path), f.Line, f.Check))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s, %s: got %q, want %q", c.name, ends, got, c.want)
			}
		}
	}
}

func TestSuggestions(t *testing.T) {
	const draft = "---\nname: %s\ndescription: \"The project's steps for this task: Release. Use when doing it.\"\n---\n\n" + release
	for _, c := range []struct {
		name  string
		files files
		want  []string // names and texts in turn
	}{
		{"a procedure moves", one(release + "\n# Style\n\n- Be careful.\n- Use tabs.\n"), []string{
			"skills/release/SKILL.md", fmt.Sprintf(draft, "release"),
			"trimmed/CLAUDE.md", "# Release\n\nThe steps are in the `release` skill.\n\n# Style\n\n- Use tabs.\n"}},
		{"a skill's name is taken", files{"CLAUDE.md": release, ".claude/commands/release.md": "Go."}, []string{
			"skills/release-2/SKILL.md", fmt.Sprintf(draft, "release-2"),
			"trimmed/CLAUDE.md", "# Release\n\nThe steps are in the `release-2` skill.\n"}},
		{"an emptied section goes", one("# App\r\n\r\n## Layout\r\n\r\n" + tree + "\r\n## Style\r\n\r\nUse tabs.\r\n"), []string{
			"trimmed/CLAUDE.md", "# App\r\n\r\n## Style\r\n\r\nUse tabs.\r\n"}},
		{"rules and imports stay", one("# Layout\n" + listing + "- `gen/` - never edit\n- `a/` - @README.md\n"), []string{
			"trimmed/CLAUDE.md", "# Layout\n- `gen/` - never edit\n- `a/` - @README.md\n"}},
		{"a table goes whole", one("Text.\n\n| Path | Use |\n|---|---|\n" + strings.Repeat("| a/b.go | things |\n", 5)), []string{"trimmed/CLAUDE.md", "Text.\n"}},
		{"capitals are calmed", one("NEVER a. NEVER b. NEVER c.\n\n- NEVER d, and ALWAYS pass `NEVER`.\n"), []string{
			"trimmed/CLAUDE.md", "NEVER a. NEVER b. NEVER c.\n\n- Never d, and always pass `NEVER`.\n"}},
		{"the narrower copy goes", two(rule, rule+"- Use tabs.\n"), []string{"trimmed/web/CLAUDE.md", "- Use tabs.\n"}},
		{"the team keeps what the user repeats", files{"~/.claude/CLAUDE.md": rule, "CLAUDE.md": rule}, nil},
	} {
		s := scan(c.files)
		var got []string
		for _, suggestion := range lint.Suggest(s, lint.All(s)) {
			got = append(got, suggestion.Name, suggestion.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, c.want)
		}
	}
}

func FuzzLint(f *testing.F) {
	const tangled = "---\npaths: [\n---\n> - <!-- a --> @b\n\n|a|\n|-|\n||\n"
	for _, seed := range []string{release, tree, listing, tangled, "#\n-\n```"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := scan(two(" "+text, "Web.\n\n"+text))
		findings := lint.All(s)
		for _, finding := range findings {
			if d := finding.File.Document; finding.Line < 1 || d != nil && finding.Line > len(d.Lines) {
				t.Errorf("%s in line %d of %q", finding.Check, finding.Line, text)
			}
		}
		lint.Suggest(s, findings)
	})
}
