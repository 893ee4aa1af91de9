//go:build browser

package browsertest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"safety-net/core/audit"
	"safety-net/core/rule"
)

var (
	ordinary = []string{
		"npm test",
		"git status",
		"git diff --stat",
		"rg -n 'useCart' src",
		"npm run lint -- --fix",
		"go test ./...",
		"rm -rf dist",
		"git commit -m 'Round prices in cents'",
		"docker compose up -d db",
		"pytest -q tests/test_invoices.py",
	}
	stopped = [][2]string{
		{
			"git reset --hard origin/main",
			"git.reset-hard",
		},
		{"git reset --hard HEAD~1", "git.reset-hard"},
		{"cat .env", "secret.basename.env"},
		{
			"git push --force origin main",
			"git.push-force",
		},
		{"git clean -fdx", "git.clean-force"},
		{"git checkout -- .", "git.checkout-double-dash"},
	}
)

// madeUp is a plausible record, the same for the same seed.
func madeUp(m *machine, when time.Time, seed int) audit.Record {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	dir := []string{m.project, m.project, m.home + "/code/billing-api"}[random.IntN(3)]
	r := audit.Record{
		Time: when.UTC().
			Format("2006-01-02T15:04:05.000Z"),
		ID:      fmt.Sprintf("%016x", random.Uint64()),
		Version: "1.0.0",
		Format:  1,
		Session: when.Format(
			"session-0102",
		),
		Agent:    []string{"claude-code", "claude-code", "gemini-cli"}[random.IntN(3)],
		Level:    "standard",
		Tool:     "Bash",
		Kind:     "shell",
		Dir:      dir,
		Project:  dir,
		CallID:   fmt.Sprintf("call_%016x", random.Uint64()),
		Command:  ordinary[random.IntN(len(ordinary))],
		Decision: "allow",
		Verdict:  "allow",
		Reason:   "allowed",
	}
	if random.IntN(28) == 0 {
		stop := stopped[min(random.IntN(len(stopped)), random.IntN(len(stopped)+2))]
		r.Command, r.Rule, r.Reason, r.Decision, r.Verdict = stop[0], stop[1], rule.Get(stop[1]).Reason, "deny", "deny"
	} else if random.IntN(70) == 0 {
		r.Command, r.Rule = "git branch -D old-checkout", "git.branch-force-delete"
		r.Reason, r.Decision, r.Verdict = "The branch may be unmerged.", "deny", "ask"
	}
	r.Segment = r.Command
	return r
}

func encode(m *machine, r audit.Record) string {
	line, err := json.Marshal(r)
	m.check(err)
	return string(line) + "\n"
}

const cart = `import { formatPrice } from "./money.js";

export function total(items, discount = 0) {
  const sum = items.reduce((sum, item) => sum + item.price * item.count, 0);
  return formatPrice(sum * (1 - discount));
}
`

// livedIn is a machine after a week of work.
func livedIn(t *testing.T) *machine {
	m := newMachine(t)
	for name, version := range map[string]string{"claude": "2.1.40", "codex": "0.130.0", "gemini": "0.42.1"} {
		m.addAgent(name, version)
	}
	m.check(m.command("safety-net", "install", "--claude-code", "--gemini-cli").Run())
	m.write(
		m.policyFile(),
		`{"version": 1, "destructive_command_protection": {"overrides": {"git.branch-force-delete": "ask"}}}`,
	)
	m.write(m.project+"/.cc-safety-net/rules/rule.json", `{"version": 1, "rules": ["team"]}`)
	m.write(
		m.project+"/.cc-safety-net/rules/team/rulebook.json",
		`{"rulebook_version": 2, "name": "team", "version": "1.2.0", "allowed_commands": ["npm", "git"], "rules": [
		{"name": "no-publish", "command": "npm",
			"match": {"command_path": ["publish"], "exclude_args": ["--dry-run"]},
			"reason": "Releases go through the pipeline."},
		{"name": "stage-by-name", "command": "git", "match": {"command_path": ["add"], "any_args": ["-A", "--all"]},
			"reason": "Stage the files that you changed, by name."}]}`,
	)
	var log strings.Builder
	for day, calls := range []int{160, 412, 365, 148, 96, 338, 291} {
		for i := range calls {
			log.WriteString(
				encode(m, madeUp(m, time.Now().AddDate(0, 0, -day).Add(-time.Duration(i+4)*time.Minute), day*1000+i)),
			)
		}
	}
	m.write(m.home+"/.cc-safety-net/logs/project/month/week.jsonl", log.String())
	m.write(m.project+"/src/legacy/coupons.js", "export const coupons = new Map();\n")
	for i, command := range []string{
		"npm install decimal.js", "npx prettier --write src", "npm run build", "rm -r src/legacy",
	} {
		m.write(m.project+"/src/cart.js", cart)
		m.write(m.project+"/package.json", fmt.Sprintf("{\"version\": \"1.0.%d\"}\n", i))
		m.expect("allow", command)
	}
	m.check(os.RemoveAll(m.project + "/src/legacy"))
	m.write(
		m.project+"/src/cart.js",
		strings.Replace(
			cart,
			"  return formatPrice(sum * (1 - discount));",
			"  const cents = Math.round(sum * 100 * (1 - discount));\n  return formatPrice(cents / 100);",
			1,
		),
	)
	m.expect("ask", "docker compose down -v")
	m.expect("deny", "git fetch origin && git reset --hard origin/main")
	return m
}

// troubled is a machine that shows every warning.
func troubled(t *testing.T) *machine {
	m := livedIn(t)
	m.check(m.command("safety-net", "install", "--codex").Run())
	m.addAgent("zenity", "") // for the button that opens a folder dialog
	m.write(m.policyFile(), `{"version": 1, "secret_protection": {"enabled": false}, "safety": {"level": "careful"}}`)
	m.write(m.project+"/.cc-safety-net/policy.json", `{"version": 1, "workflow": {"worktree_mode": true}}`)
	m.write(
		m.project+"/.claude/guardrails.json",
		`{"block_commands": ["terraform apply*"], "allow_commands": ["git clean*"]}`,
	)
	m.expect("deny", "git reset --hard "+strings.Repeat("long", 500))
	return m
}

// With SAFETY_NET_SCREENSHOTS naming a folder, this also saves a picture of each view there.
func TestEveryViewFitsItsScreen(t *testing.T) {
	for state, build := range map[string]func(*testing.T) *machine{
		"empty": newMachine, "used": livedIn, "troubled": troubled,
	} {
		t.Run(state, func(t *testing.T) {
			b := build(t).open()
			for _, view := range []string{
				"overview", "activity", "history", "policy", "rules", "integrations", "settings",
			} {
				b.visit("#/" + view)
				b.waitFor("h1", strings.ToUpper(view[:1])+view[1:])
				if state != "empty" && view == "activity" {
					b.click(".record summary")
				}
				b.look(state + "-" + view)
			}
			if state == "used" {
				b.visit("#/policy?scope=project&q=git.reset")
				b.click(option("git.reset-hard", "off"))
				b.click(`[data-try="git reset --merge"]`)
				b.waitFor("#test-result", "git.reset-merge")
				b.look("used-draft")
				b.click("#review")
				b.waitFor("#flips", "git reset --hard")
				b.look("used-review")
			}
		})
	}
}

func (b tab) look(name string) {
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 900))
		if wide := evaluate[int64](b, "scrollTo(0, 0), document.documentElement.scrollWidth"); wide > width {
			b.Errorf("%s is %d px wide on a screen of %d", name, wide, width)
		}
		if folder := os.Getenv("SAFETY_NET_SCREENSHOTS"); folder != "" {
			b.do(
				chromedp.EmulateViewport(width, min(evaluate[int64](b, "document.documentElement.scrollHeight"), 1200)),
			)
			for _, theme := range []string{"dark", "light"} {
				evaluate[string](b, `document.documentElement.dataset.theme = "`+theme+`"`)
				evaluate[bool](
					b,
					"new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(() => drawn(true))))",
				)
				b.write(
					fmt.Sprintf("%s/%s-%s-%d.png", folder, name, theme, width),
					string(run(b, chromedp.CaptureScreenshot())),
				)
			}
		}
	}
}
