//go:build browser

package browsertest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// shell runs one of the tests' own commands in the project.
func (m *machine) shell(command string) string {
	m.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = m.project, []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.Fatalf("%s: %v: %s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (m *machine) prompt(text string) {
	m.send("UserPromptSubmit", map[string]any{"prompt": text}, "--event=prompt", "--claude-code")
}

// step takes a call through the hook, before and after its change.
func (m *machine) step(tool string, input map[string]string, change func()) {
	m.Helper()
	if m.hook(tool, input) == "deny" {
		m.Fatalf("%v is denied", input)
	}
	change()
	result := map[string]any{"tool_name": tool, "tool_input": input, "tool_response": map[string]string{}}
	m.send("PostToolUse", result, "--event=result", "--claude-code")
}

func (m *machine) runs(command string) {
	m.step("Bash", map[string]string{"command": command}, func() { m.shell(command) })
}

func (m *machine) writes(path, text string) {
	m.step("Write", map[string]string{"file_path": path, "content": text}, func() { m.write(path, text) })
}

// afterTwoPrompts has five steps, of which the last three serve the second prompt.
func afterTwoPrompts(t *testing.T) *machine {
	m := newMachine(t)
	git, err := exec.LookPath("git")
	m.check(err)
	m.addAgent("claude", "2.1.40")
	m.check(os.Symlink(git, m.home+"/bin/git"))
	m.write(m.home+"/.gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n")
	m.write(m.home+"/notes/todo.md", "- prices\n")
	m.write(m.project+"/src/cart.js", cart)
	m.write(m.project+"/src/db.js", "export const rows = [];\n")
	m.shell("git init -q && git add . && git commit -qm Start")

	m.prompt("Round the cart's total to whole cents, and add a test for it")
	m.writes(m.project+"/src/cart.js", strings.Replace(cart, "sum * (1 - discount)", "cents(sum, discount)", 1))
	m.writes(m.project+"/test/cart.test.js", "assert.equal(total([]), \"$0.00\");\n")
	m.prompt("Rename db to store, commit, and tick it off in my notes")
	m.runs("git mv src/db.js src/store.js")
	m.runs("git commit -qm 'Rename db to store'")
	m.writes(m.home+"/notes/todo.md", "- prices (done)\n")
	return m
}

func TestRevertingAPromptWithItsCommitAndItsChangeInHome(t *testing.T) {
	m := afterTwoPrompts(t)
	b := m.open()
	b.visit("#/history")
	b.waitFor(".file", "~/notes/todo.md")
	b.click("#step-1")
	b.waitFor(".diff .added", "cents(sum, discount)")
	b.look("history-step") // The manual's picture is this one.
	b.click("#prompt-2")
	b.waitFor(".git", "branch main")
	b.look("history-prompt")
	b.click("#revert")
	b.waitFor("#reverted-git", "branch main")
	b.waitFor("#reverted-files", "remove   src/store.js")
	b.look("history-revert")
	b.confirm("3 steps of prompt 2")
	b.waitFor("dialog[open] h2", "Reverted")
	if got := m.shell("git log --format=%s; ls src; cat ~/notes/todo.md"); got != "Start\ncart.js\ndb.js\n- prices" {
		t.Errorf("the revert leaves %q", got)
	}
	b.holds(m.project+"/src/cart.js", "cents(")
	b.click("dialog[open] [autofocus]")
	b.waitFor("#revert:disabled", "Revert this prompt")

	b.click(".timeline .session")
	b.waitFor("#chosen h2", "Session")
	b.look("history-session")
	b.click("#revert")
	b.waitFor("#reverted-files", "src/cart.js")
	m.write(m.project+"/src/cart.js", "by hand\n")
	b.confirm("2 steps")
	b.waitFor("#again", "nothing was written")
	b.waitFor("dialog[open] .primary", "Revert anyway")
	b.look("history-conflict")
	b.holds(m.project+"/src/cart.js", "by hand")
	b.confirm("2 steps")
	b.waitFor("dialog[open] h2", "Reverted")
	b.holds(m.project+"/src/cart.js", cart)
}

func TestTakingBackOnePathWhoseNameIsNotUTF8StaysOnItsStep(t *testing.T) {
	for way, address := range map[string]string{"Revert": "#/history", "Restore": "#/history?since=yes"} {
		m := newMachine(t)
		first, second := m.project+"/caf\xe8.txt", m.project+"/caf\xe9.txt"
		m.write(first, "before\n")
		m.write(second, "before\n")
		m.runs(`for f in caf*; do echo after > "$f"; done`)
		b := m.open()
		b.visit(address)
		b.waitFor(".file", `caf\xe8.txt`)
		b.click(".file + .file [data-dialog]")
		b.waitFor("dialog[open] pre", `caf\xe9.txt`)
		b.confirm(way)
		b.waitFor("dialog[open]", "is step 2")
		b.waitFor("#chosen h2", "Step 1")
		b.holds(first, "after")
		b.holds(second, "before")
	}
}

func TestFindingTheStepsOfAPath(t *testing.T) {
	b := afterTwoPrompts(t).open()
	b.visit("#/history")
	b.typeInto("#search", "store.j")
	b.waitFor("#chosen h2", "Step 3")
	b.waitFor("#timeline:not(:has(#step-1))", "git mv")
	b.visit("#/history?n=99")
	b.waitFor("#chosen:not(:has(button))", "no such step")
}

func TestBackAfterSwitchingProjectShowsTheProjectThatWasLeft(t *testing.T) {
	m := newMachine(t)
	started := m.project
	m.project = m.home + "/code/other"
	m.write(m.project+"/.git/HEAD", "ref: refs/heads/main\n")
	m.runs("touch other-1.txt")
	m.project = started
	m.runs("touch first.txt")
	m.runs("touch second.txt")
	b := m.open()
	b.visit("#/history?n=1")
	b.click("#step-2")
	b.waitFor(".file", "second.txt")
	b.do(chromedp.Focus("#project"), chromedp.KeyEvent(kb.ArrowUp))
	b.waitFor(".file", "other-1.txt")
	evaluate[bool](b, "history.back(), true")
	b.waitFor(".file", "first.txt")
	if name := evaluate[string](b, `document.querySelector("#project :checked").text`); name != "~/code/storefront" {
		t.Errorf("the menu shows %s", name)
	}
}

func TestBringingBackAProjectWhoseFolderIsGone(t *testing.T) {
	m := afterTwoPrompts(t)
	b := m.open()
	m.check(os.RemoveAll(m.project))
	b.visit("#/settings")
	b.click(`.notice a[href^="#/history"]`)
	b.waitFor("#bring-back", "")
	b.look("history-gone")
	b.click("#bring-back")
	b.confirm("as last seen")
	b.waitFor("dialog[open] h2", "Restored")
	b.holds(m.project+"/src/store.js", "rows")
	b.holds(m.project+"/test/cart.test.js", "assert")
}

func TestAllowingAlwaysAndRevoking(t *testing.T) {
	const wipe, push = "dropdb shop", "git push --force origin main"
	m := newMachine(t)
	m.expect("deny", wipe)
	m.expect("deny", push)
	m.expect("allow", "dropdb shop_test")
	b := m.open()
	b.visit("#/activity?q=force")
	b.click(".record summary")
	b.click(`.record [data-post*="for=1h"]`)
	b.waitFor("dialog[open]", "in whatever line")
	b.look("allow-for-a-while")
	b.confirm("Allow for an hour")
	b.waitFor("#grants", "1 in force")
	b.visit("#/activity?q=dropdb&show=deny")
	b.click(".record summary")
	b.click(`.record [data-post^="activity/always"]`)
	b.waitFor("dialog[open] pre", "database=shop")
	b.confirm("Allow always")
	b.waitFor(".record", "now always allowed")
	m.expect("allow", wipe)
	m.expect("allow", push)

	b.visit("#/activity")
	b.click("#grants summary")
	b.look("grants")
	b.click("#grants button")
	b.waitFor("#grants", "1 in force")
	m.expect("deny", push)
	b.click("#grants button")
	b.waitFor("main:not(:has(#grants))", "")
	m.expect("deny", wipe)
}
