//go:build browser

package browsertest

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestChangingARuleChangesTheHooksVerdict(t *testing.T) {
	m := newMachine(t)
	m.write(m.policyFile(), "{\n  // mine\n  \"version\": 1,\n  \"later\": true\n}\n")
	m.expect("deny", "git reset --hard")
	b := m.open()
	b.visit("#/policy")
	b.typeInto("#rule-search", "reset-hard")
	b.click(option("git.reset-hard", "ask"))
	b.waitFor(".savebar", "1 unsaved edit")
	b.typeInto("#test", "git reset --hard"+kb.Enter)
	b.waitFor("#test-result .badge", "ask")
	m.expect("deny", "git reset --hard")

	b.visit("#/rules")
	b.reloadPastWarning()
	b.click("#reminder a")
	b.click("#review")
	b.waitFor("#flips", "git reset --hard")
	b.confirm("Save your policy")
	b.waitFor("#toast", "Saved")
	m.expect("ask", "git reset --hard")
	b.holds(m.policyFile(), "// mine", `"later": true`)
}

func TestSettingATierAndListsThenRestoringDefaults(t *testing.T) {
	m := newMachine(t)
	b := m.open()
	save := func() {
		b.click("#review:enabled")
		b.confirm("Save")
		b.waitFor("#policy:not(:has(.savebar))", "")
	}
	b.visit("#/policy?tier=opt-in")
	b.click(`section:has([data-key="secret_protection.enabled"]) > .all [data-all="on"]`)
	b.visit("#/policy")
	const paths = `[data-key="secret_protection.deny_paths"] textarea`
	b.typeInto(paths, "~")
	b.waitFor(".savebar", "cannot be the home folder")
	b.do(chromedp.KeyEvent("/notes" + kb.Enter + "private"))
	save()
	for _, command := range []string{"cat ~/notes/a", "cat private/b", "cat ~/.codex/config.toml"} {
		m.expect("deny", command)
	}

	b.click(`section:has(` + paths + `) [data-defaults]`)
	b.confirm("Restore defaults")
	save()
	for _, command := range []string{"cat ~/notes/a", "cat private/b", "cat ~/.codex/config.toml"} {
		m.expect("allow", command)
	}
}

func TestASaveNeverOverwritesAHandEdit(t *testing.T) {
	m := newMachine(t)
	b := m.open()
	b.visit("#/policy")
	b.click(`[data-key="secret_protection.enabled"] input`)
	b.confirm("Turn off")
	b.click("#review")
	b.waitFor("dialog[open]", "secret_protection.enabled")
	m.write(m.policyFile(), `{"version": 1, "safety": {"level": "strict"}}`)
	b.confirm("Save")
	b.waitFor("#toast", "has changed")
	m.expect("deny", "cat .env")

	b.click("#rebase")
	b.click("#review")
	b.confirm("Save")
	b.waitFor(".notice", "Secrets are not protected")
	b.holds(m.policyFile(), `"strict"`)
	m.expect("allow", "cat .env")
}

func TestAProjectLoosensOnlyOnceTrusted(t *testing.T) {
	m := newMachine(t)
	m.write(
		m.project+"/.cc-safety-net/policy.json",
		`{"version": 1, "destructive_command_protection": {"enabled": false}}`,
	)
	b := m.open()
	b.click(`.notice a[href*="scope=project"]`)
	m.expect("deny", "git reset --hard")
	b.click("#trust")
	b.confirm("Trust")
	b.waitFor(".notice", "the project turns that off")
	m.expect("allow", "git reset --hard")
	b.click("#untrust")
	b.waitFor("#toast", "withdrawn")
	m.expect("deny", "git reset --hard")
}

func TestFindingOneRecordAmong200000(t *testing.T) {
	m := newMachine(t)
	const files, each = 400, 500
	for file := range files {
		var log strings.Builder
		for line := range each {
			r := madeUp(
				m,
				time.Now().Add(-time.Duration(file)*time.Hour-time.Duration(each-line)*time.Second),
				file*each+line,
			)
			r.Session = fmt.Sprint("session-", file)
			if file == 371 && line == 123 {
				r.Command = "make needle-in-the-log"
			}
			log.WriteString(encode(m, r))
		}
		m.write(fmt.Sprintf("%s/.cc-safety-net/logs/project/month/session-%d.jsonl", m.home, file), log.String())
	}
	b := m.open()
	b.visit("#/activity")
	b.waitFor("#count", "200,000 logged")
	b.typeInto("#search", "needle-in-the-log")
	b.waitFor("#count", "of 1 matching")
	b.waitFor(".record", "make needle-in-the-log")
}

func TestAllowingARefusedCallOnce(t *testing.T) {
	m := newMachine(t)
	m.expect("deny", "git push --force origin main")
	b := m.open()
	b.visit("#/activity")
	b.click(".record summary")
	b.click(".record .primary")
	b.confirm("Allow once")
	b.waitFor(".record", "permit granted")
	m.expect("deny", "git push --force origin release")
	m.expect("allow", "git push --force origin main")
	m.expect("deny", "git push --force origin main")
}

func TestRestoringTheCheckpointOfACall(t *testing.T) {
	m := newMachine(t)
	m.write(m.project+"/src/cart.js", "a day's work\n")
	m.expect("allow", "rm -r src")
	m.check(os.RemoveAll(m.project + "/src"))
	b := m.open()
	b.visit("#/activity")
	b.click(".record summary")
	b.click(`.record a[href^="#/history"]`)
	b.waitFor(".diff .removed", "a day's work")
	b.waitFor("dd a", "See the call")
	b.click("#since")
	b.click("#restore")
	b.waitFor("dialog[open] pre", "src/cart.js")
	if m.read(m.project+"/src/cart.js") != "" {
		t.Fatal("the preview restored the file")
	}
	b.confirm("to before step 1")
	b.waitFor("dialog[open]", "Restored")
	b.holds(m.project+"/src/cart.js", "a day's work")
}

func TestRestoringOneFileOfAnotherProjectAndBranch(t *testing.T) {
	m := newMachine(t)
	started := m.project
	m.project = m.home + "/code/other one"
	m.write(m.project+"/.git/HEAD", "ref: refs/heads/main\n")
	names := []string{m.project + "/a & b?.txt", m.project + "/z.txt"}
	for _, name := range names {
		m.write(name, "before\n")
	}
	m.expect("allow", "make")
	for _, name := range names {
		m.write(name, "after\n")
	}
	m.write(m.project+"/.git/HEAD", "ref: refs/heads/topic\n")
	m.project = started
	b := m.open()
	b.visit("#/history")
	b.waitFor(".empty", "no history of ~/code/storefront")
	b.do(chromedp.Focus("#project"), chromedp.KeyEvent(kb.ArrowUp))
	b.click("#since")
	b.click(`.file [data-dialog^="history/restore"]`)
	b.waitFor("dialog[open] .notice", "you are on topic")
	b.confirm("Restore 1 path")
	b.waitFor("dialog[open]", "Restored")
	b.holds(names[0], "before")
	b.holds(names[1], "after")
}

func TestInstallingProbingAndUninstallingAnAgent(t *testing.T) {
	m := newMachine(t)
	m.addAgent("claude", "2.1.40")
	b := m.open()
	b.visit("#/integrations")
	b.click("#install-claude-code")
	b.waitFor("#result-claude-code", "Installed.")
	b.holds(m.home+"/.claude/settings.json", "safety-net-hook")
	b.click("#probe-claude-code")
	b.waitFor("#result-claude-code", "refused a harmful call")

	m.check(os.Remove(m.home + "/bin/claude"))
	b.click("#refresh")
	b.click("#uninstall-claude-code")
	b.confirm("Uninstall")
	b.waitFor("#result-claude-code", "Uninstalled.")
	if settings := m.read(m.home + "/.claude/settings.json"); strings.Contains(settings, "safety-net") {
		t.Errorf("the hook is still there: %s", settings)
	}
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `</textarea></template><script>window.ran = 1</script><img src=x onerror="window.ran = 1">`
	m := newMachine(t)
	m.write(m.project+"/<img src=x>.txt", markup+"\n")
	m.expect("allow", "touch new.txt # "+markup)
	m.expect("deny", "git reset --hard '"+markup+"'")
	m.write(m.project+"/<img src=x>.txt", "")
	b := m.open()
	for _, view := range []string{"overview", "history", "activity"} {
		b.visit("#/" + view)
		b.waitFor("main code", markup)
		if evaluate[bool](b, `Boolean(window.ran || document.querySelector("main script, main img"))`) {
			t.Errorf("%s takes a command for markup", view)
		}
	}
	b.click(".record summary")
	b.click(".record [data-show]")
	b.waitFor("dialog[open] textarea", markup)
	b.click("dialog[open] [autofocus]")
	b.click(".record .primary")
	b.waitFor("dialog[open] pre", markup)
}

func TestTheRunningServerRefusesStrangers(t *testing.T) {
	m := newMachine(t)
	link := m.serve()
	bare, _, _ := strings.Cut(link, "?")
	for _, try := range []struct {
		address, host, origin string
		status                int
	}{
		{bare, "", "", 403}, {bare + "api/activity", "", "", 403}, {link, "example.com", "", 403},
		{link, "", "https://example.com", 403},
		{link, "", "", 200}, {link, "", "", 403},
	} {
		request, err := http.NewRequest(http.MethodGet, try.address, nil)
		m.check(err)
		request.Host = try.host
		if try.origin != "" {
			request.Header.Set("Origin", try.origin)
		}
		response, err := http.DefaultClient.Do(request)
		m.check(err)
		response.Body.Close()
		if response.StatusCode != try.status {
			t.Errorf("%+v: got %d", try, response.StatusCode)
		}
	}
}

func TestSettingsByKeyboard(t *testing.T) {
	m := newMachine(t)
	b := m.open()
	b.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, 9) + kb.Enter))
	b.waitFor("h1", "Settings")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.ArrowRight + kb.ArrowRight + kb.Tab + "7" + kb.Enter))
	b.waitFor("dialog[open]", "older than 7 days")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.waitFor(`#retention[value="7"]`, "")
	b.holds(m.policyFile(), `"retention_days": 7`)
	b.do(chromedp.Reload())
	b.waitFor(`[data-theme="dark"] h1`, "Settings")
}

func TestChoosingAnotherProject(t *testing.T) {
	m := newMachine(t)
	m.write(m.home+"/code/new one/.git/HEAD", "ref: refs/heads/main\n")
	m.write(m.home+"/code/new one/src/a.js", "")
	m.write(m.home+"/bin/zenity", "#!/bin/sh\nexit 1\n")
	b := m.open()
	b.click("#choose-project")
	b.waitFor("#choose-project:not([aria-busy])", "")
	if toast := evaluate[string](b, `document.querySelector("#toast").textContent`); toast != "" {
		t.Errorf("cancelling says %s", toast)
	}
	m.write(m.home+"/bin/zenity", "#!/bin/sh\necho \"$HOME/code/new one/src\"\n")
	b.click("#choose-project")
	b.waitFor("#project", "new one")
	if shown := evaluate[string](
		b,
		`document.querySelector("#project").selectedOptions[0].text`,
	); shown != "~/code/new one" {
		t.Errorf("the project is %s", shown)
	}
}

// reportOfNewestStop is what the address of its issue form holds.
func reportOfNewestStop(m *machine) url.Values {
	b := m.open()
	b.visit("#/activity")
	evaluate[bool](b, `(window.open = (address) => (window.opened = address), true)`)
	b.click(".record summary")
	b.click(".record [data-show]")
	b.click("dialog[open] [data-issue]")
	form, err := url.Parse(evaluate[string](b, "window.opened"))
	m.check(err)
	return form.Query()
}

func TestAReportFillsInTheIssueForm(t *testing.T) {
	m := newMachine(t)
	m.expect("deny", "API_TOKEN=hunter2 git -C "+m.project+" reset --hard # </textarea>&title=x")
	form := reportOfNewestStop(m)
	const call = "API_TOKEN=<redacted> git -C <project> reset --hard # </textarea>&title=x\n"
	isMasked := strings.Contains(form.Get("body"), call) && !strings.Contains(form.Encode(), "hunter2")
	if !isMasked || fmt.Sprint(form["title"]) != "[Mistaken stop by git.reset-hard]" {
		t.Errorf("it sends %q", form)
	}
}

func TestAReportsTitleNamesNoPrivateRule(t *testing.T) {
	m := newMachine(t)
	m.write(m.project+"/.cc-safety-net/rules/rule.json", `{"version": 1, "rules": ["acme"]}`)
	m.write(
		m.project+"/.cc-safety-net/rules/acme/rulebook.json",
		`{"rulebook_version": 2, "name": "acme", "version": "1", "allowed_commands": ["npm"],
		"rules": [{"name": "merger", "command": "npm", "match": {"command_path": ["publish"]}, "reason": "Not yet."}]}`,
	)
	m.expect("deny", "npm publish")
	if title := reportOfNewestStop(m).Get("title"); title != "Mistaken stop" {
		t.Errorf("the title is %q", title)
	}
}
