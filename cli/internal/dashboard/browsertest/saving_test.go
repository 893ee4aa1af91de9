//go:build browser

package browsertest

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const denyPaths = `[data-key="secret_protection.deny_paths"] textarea`

func (b tab) save() {
	b.Helper()
	b.click("#review:enabled")
	b.confirm("Save")
	b.waitFor("#policy:not(:has(.savebar))", "")
}

func TestAFileThatDoesNotParseIsLeftAlone(t *testing.T) {
	const broken = "{\n  \"version\": 1\n  \"audit\": {\"retention_days\": 365}\n}\n"
	m := newMachine(t)
	m.write(m.policyFile(), broken)
	b := m.open()
	b.visit("#/policy")
	b.click(option("safety.level", "strict"))
	b.waitFor(".savebar:has(#review:disabled)", "line 3")
	b.waitFor("#policy:not(:has(#repair)) #uneditable", "line 3")
	b.look("broken-policy")
	b.visit("#/settings")
	b.waitFor("form:has(#retention:disabled)", "line 3")
	b.look("broken-settings")

	// The draft outlasts the correction.
	m.write(m.policyFile(), strings.Replace(broken, "1\n", "1,\n", 1))
	b.visit("#/policy")
	b.click("#rebase")
	b.save()
	b.holds(m.policyFile(), `"strict"`, "365")
}

func TestListsAreMergedByEntry(t *testing.T) {
	withList := func(entries string) string {
		return `{"version": 1, "secret_protection": {"deny_paths": [` + "\n" + entries + "]}}\n"
	}
	m := newMachine(t)
	m.write(m.policyFile(), withList("  \"ledger\", // the books\n  \"retired\"\n"))
	b := m.open()
	b.visit("#/policy")
	b.click(denyPaths)
	evaluate[bool](b, "(document.activeElement.selectionStart = 1000, true)")
	b.do(chromedp.KeyEvent(kb.Enter + "draft"))
	b.waitFor(".savebar", "1 unsaved edit")

	m.write(m.policyFile(), withList("  \"ledger\", // the books\n  // added by hand\n  \"by-hand\"\n"))
	// Typing on must not take the old text for an edit of the new file.
	b.do(chromedp.KeyEvent("e"))
	b.waitFor("#rebase", "")
	b.do(chromedp.KeyEvent("d"))
	b.waitFor("#policy:has(#rebase) "+denyPaths, "drafted")
	b.click("#rebase")
	b.save()
	want := withList("  \"ledger\", // the books\n  // added by hand\n  \"by-hand\",\n  \"drafted\"\n")
	if got := m.read(m.policyFile()); got != want {
		t.Errorf("saved %s", got)
	}
}

func TestASaveThatTightensTrustsNothing(t *testing.T) {
	m := newMachine(t)
	m.write(m.project+"/.cc-safety-net/policy.json", `{"version": 1, "secret_protection": {"enabled": false}}`)
	b := m.open()
	b.visit("#/policy?scope=project")
	b.click("#trust")
	b.confirm("Trust")
	b.click("#untrust")
	b.waitFor("#toast", "withdrawn")
	b.typeInto(denyPaths, "private")
	b.save()
	m.expect("deny", "cat private/a")
	m.expect("deny", "cat .env")
	b.waitFor(".badge", "Waits for trust")
}

func TestANumberSurvivesAPauseInTyping(t *testing.T) {
	const size = `[data-key="checkpoints.max_total_mb"] input`
	m := newMachine(t)
	b := m.open()
	b.visit("#/policy")
	b.click(size)
	evaluate[bool](b, "(document.activeElement.select(), true)")
	b.do(chromedp.KeyEvent("8"))
	b.waitFor(size+`[value="8"]`, "") // The pause has had the page drawn again.
	b.do(chromedp.KeyEvent("12" + kb.ArrowLeft))
	b.waitFor(size+`[value="812"]`, "")
	b.do(chromedp.KeyEvent("9"))
	b.waitFor(size+`[value="8192"]`, "")
	b.save()
	b.holds(m.policyFile(), `"max_total_mb": 8192`)
}

func TestTheRetentionIsSavedOnlyWhenAsked(t *testing.T) {
	m := newMachine(t)
	b := m.open()
	b.visit("#/settings")
	b.do(chromedp.Focus("#retention"), chromedp.KeyEvent(kb.ArrowUp+kb.ArrowUp+kb.ArrowUp))
	if saved := m.read(m.policyFile()); saved != "" || b.valueOf("#retention") != "33" {
		t.Fatalf("the field has %s, and the file %s", b.valueOf("#retention"), saved)
	}
	b.click("#save-retention")
	b.waitFor(`#retention[value="33"]`, "")
	b.holds(m.policyFile(), `"retention_days": 33`)
}

func TestTypedTextOutlastsOtherChanges(t *testing.T) {
	m := newMachine(t)
	m.expect("deny", "git reset --hard")
	b := m.open()
	b.visit("#/policy")
	b.typeInto("#test", "git stash dr")
	b.click(option("safety.level", "strict"))
	b.waitFor(".savebar", "")
	b.visit("#/rules")
	b.typeInto("#request", "Stop deploys on Fridays.")
	b.visit("#/activity")
	b.click(".record summary")
	b.click(".record [data-show]")
	b.typeInto("#report", "Nothing was changed.")
	b.do(chromedp.KeyEvent(kb.Escape))

	b.click("#refresh")
	b.click(".record [data-show]")
	typed := b.valueOf("#report")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.visit("#/rules")
	typed += b.valueOf("#request")
	b.visit("#/policy")
	typed += b.valueOf("#test")
	for _, want := range []string{"Nothing was changed.", "Stop deploys on Fridays.", "git stash dr"} {
		if !strings.Contains(typed, want) {
			t.Errorf("%q is lost", want)
		}
	}
}

func TestEveryPageHasAWayOn(t *testing.T) {
	m := newMachine(t)
	b := m.open()
	b.visit("#/activity?days=90")
	b.waitFor("main:has(#search)", "kept for 30 days")
	b.visit("#/activity?days=many")
	b.look("failed-view")
	b.click("#start-afresh")
	b.waitFor("#search", "")

	m.check(os.MkdirAll(m.policyFile(), 0o700))
	b.visit("#/policy")
	b.waitFor("main:has(#project, #test) #uneditable", "cannot be read")
	b.visit("#/settings")
	b.waitFor("main:has(#theme)", "cannot be read")
}

func TestTheAllowDialogNamesEveryPath(t *testing.T) {
	m := newMachine(t)
	patch := "*** Begin Patch\n*** Update File: README.md\n@@\n-a\n+b\n" +
		"*** Add File: " + m.home + "/.ssh/authorized_keys\n+key\n*** End Patch\n"
	m.hookOf("--codex", "apply_patch", map[string]string{"command": patch})
	b := m.open()
	b.visit("#/activity")
	b.waitFor(".record summary", "~/.ssh/authorized_keys")
	b.click(".record summary")
	b.click(".record .primary")
	b.waitFor("dialog[open] pre", "README.md")
	b.waitFor("dialog[open] pre", "/.ssh/authorized_keys")
	b.look("allow-patch")
}

func TestIntegrationsSayWhatReallyGuards(t *testing.T) {
	m := newMachine(t)
	m.addAgent("claude", "2.1.40")
	m.write(m.home+"/.claude/guardrails.json", `{"allow_commands": ["git clean*", "git reset*"]}`)
	m.check(m.command("safety-net", "install", "--claude-code").Run())
	users, projects := m.home+"/.claude/settings.json", m.project+"/.claude/settings.json"
	b := m.open()
	b.waitFor(".notice", "Some destructive commands are not stopped")
	for _, view := range []string{"activity", "history"} {
		b.visit("#/" + view)
		b.waitFor(`.empty:not(:has([href="#/integrations"]))`, "")
	}

	m.write(projects, `{"disableAllHooks": true}`)
	b.visit("#/integrations")
	b.click("#probe-claude-code")
	b.waitFor("#result-claude-code .deny", "disableAllHooks")

	m.check(os.Rename(users, projects))
	b.click("#refresh")
	b.waitFor(".agent", "in this project only")
	b.waitFor(".agent code", "~/code/storefront/.claude/settings.json")
	b.look("project-only")
	b.click("#install-claude-code")
	b.waitFor(".agent code", "~/.claude/settings.json")
}
