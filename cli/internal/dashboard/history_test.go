package dashboard

import (
	"fmt"
	"html"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/guard"
	"safety-net/core/policy"
)

func (c client) prompt(text string) {
	asked := call.Call{Agent: "claude-code", Session: "one", Root: c.project, Dir: c.project}
	places := guard.Locate(c.server.host, asked)
	c.check(checkpoint.Prompted(places, policy.Load(places).Checkpoints, &asked, text))
}

// step records a command as the hook does, with a change of the test's in place of running it.
func (c client) step(command string, change func()) {
	made := guard.Command(command, c.project)
	made.Agent, made.Session, made.Root, made.ID = "claude-code", "one", c.project, checkpoint.NewKey()
	decision := guard.Check(c.server.host, made)
	if notice := decision.Checkpoint(); notice != "" {
		c.Fatal(notice)
	}
	change()
	_, err := checkpoint.After(guard.Locate(c.server.host, made), decision.Policy.Checkpoints, &made, false)
	c.check(err)
}

// press makes the request of the first button on a page that starts with path, and returns the reply.
func (c client) press(page, path string, texts ...string) string {
	c.Helper()
	found := regexp.MustCompile(`data-(dialog|post)="(` + regexp.QuoteMeta(path) + `[^"]*)"`).FindStringSubmatch(page)
	if found == nil {
		c.Fatalf("no button leads to %s in:\n%s", path, page)
	}
	target := html.UnescapeString(found[2])
	if found[1] == "dialog" {
		return c.expect(c.get(target), 200, texts...)
	}
	return c.expect(c.post(target), 200, texts...)
}

func firstFile(page string) string {
	return page[regexp.MustCompile(`class="(card file|path)"|$`).FindStringIndex(page)[0]:]
}

func (c client) holds(path, want string) {
	c.Helper()
	if got := c.read(path); got != want {
		c.Errorf("%q holds %q, want %q", path, got, want)
	}
}

func TestAnyPathIsFoundAndTakenBackAlone(t *testing.T) {
	c := newClient(t)
	name := func(i int) string { return fmt.Sprintf("%s/file-%03d.txt", c.project, i) }
	writeAll := func(text string) {
		for i := range 350 {
			c.write(name(i), text)
		}
	}
	writeAll("before\n")
	c.prompt("format it all")
	c.step("format", func() { writeAll("after\n") })
	c.expect(c.get("history"), 200, "1 to 100 of 350 paths", "&#43;after")
	c.expect(c.get("history?n=1&skip=300"), 200, "301 to 350 of 350 paths", "file-349.txt", "&#43;after")
	c.expect(c.get("history?q=nothing"), 200, "No step changed such a path")
	for i, view := range map[int]string{349: "q=", 348: "prompt=1&find=", 347: "session=one&find="} {
		page := c.expect(c.get(fmt.Sprint("history?", view, "FILE-", i)), 200)
		c.press(c.press(firstFile(page), "history/revert"), "history/revert", "Reverted")
		c.holds(name(i), "before\n")
	}
	page := c.expect(c.get("history?n=1&since=yes&find=346"), 200)
	c.press(c.press(firstFile(page), "history/restore"), "history/restore", "Restored 1 path")
	c.holds(name(346), "before\n")
	c.holds(name(345), "after\n")
}

func TestASecretFilesContentsAreNeverShown(t *testing.T) {
	c := newClient(t)
	c.write(c.policyFile(), `{"version": 1, "secret_protection": {"enabled": false}}`)
	c.write(c.project+"/.env", "KEY=hush-old\n")
	c.write(c.project+"/.npmrc", "//registry.npmjs.org/:_authToken=hush-token\n")
	c.prompt("rotate")
	c.step("rotate", func() {
		c.write(c.project+"/.env", "KEY=hush-new\n")
		c.write(c.project+"/.npmrc", "fund=false\n")
		c.write(c.project+"/app.js", "login('ghp_hush"+"7Kq2Zx9Lm4Vb8Nc1Rt6Yw3Pd5Fg0Hj2S')\n")
	})
	for _, view := range []string{"?n=1", "?n=1&since=yes", "?prompt=1", "/revert?n=1", "/restore?n=1"} {
		if strings.Contains(c.expect(c.get("history"+view), 200, ".env"), "hush") {
			t.Errorf("history%s shows the secret", view)
		}
	}
}

func TestAChangeInHomeOrAnotherRepositoryIsReachedFromItsStep(t *testing.T) {
	c := newClient(t)
	c.write(c.home+"/lib/.git/HEAD", "ref: refs/heads/main\n")
	for i, name := range []string{"notes.txt", "lib/code.txt"} {
		path := c.home + "/" + name
		c.write(path, "before\n")
		c.step("echo after > ~/"+name, func() { c.write(path, "after\n") })
		page := c.expect(c.get("history"), 200, fmt.Sprint("Step ", 2*i+1), ">~/"+name, "&#43;after", "History of ~")
		c.press(c.press(firstFile(page), "history/revert", "~/"+name), "history/revert", "Reverted")
		c.holds(path, "before\n")
	}
}

func TestAFileThatChangedAfterThePreviewIsPreviewedAgain(t *testing.T) {
	for _, way := range []string{"history/revert", "history/restore"} {
		for _, changed := range []string{"a.txt", "b.txt"} {
			if way == "history/revert" && changed == "b.txt" {
				continue // A revert leaves other files alone.
			}
			c := newClient(t)
			c.write(c.project+"/a.txt", "before\n")
			c.write(c.project+"/b.txt", "before\n")
			c.step("make", func() { c.write(c.project+"/a.txt", "after\n") })
			preview := c.expect(c.get(way+"?n=1"), 200)
			c.write(c.project+"/"+changed, "by hand\n")
			again := c.press(preview, way, "have changed since the preview", changed)
			c.holds(c.project+"/"+changed, "by hand\n")
			c.press(again, way, "to take it back")
			c.holds(c.project+"/"+changed, "before\n")
		}
	}
}

func TestAProjectThatIsGoneComesBackWithItsLastStep(t *testing.T) {
	c := newClient(t)
	c.write(c.project+"/src/a.txt", "before\n")
	c.step("make", func() {
		c.write(c.project+"/src/a.txt", "after\n")
		c.write(c.project+"/new.txt", "new\n")
	})
	c.check(os.RemoveAll(c.project))
	c.server.projects = newProjects(c.server.host, c.home)
	of := "project=" + digest(c.project)
	for _, view := range []string{"overview", "activity", "rules", "integrations", "settings"} {
		c.expect(c.get(view+"?"+of), 200, "<h1>")
	}
	c.expect(c.post("policy?scope=project&"+of), 200, `data-scope="user"`)
	c.expect(c.post("policy/save?scope=project&"+of), 400, "folder is gone")
	c.expect(c.get("history/revert?n=1&"+of), 400, "folder is gone")
	page := c.expect(c.get("history?"+of), 200, "~/app (gone)", "&#43;after")
	preview := c.press(page, "history/restore", "will be made again", "src/a.txt")
	if _, err := os.Lstat(c.project); err == nil {
		t.Error("the preview made the folder")
	}
	c.press(preview, "history/restore", "Restored 3 paths")
	c.holds(c.project+"/src/a.txt", "after\n")
	c.holds(c.project+"/new.txt", "new\n")
}

func TestAnUnknownChoiceShowsNoOtherInItsPlace(t *testing.T) {
	c := newClient(t)
	c.step("make", func() { c.write(c.project+"/a.txt", "a\n") })
	for _, choice := range []string{"n=99", "n=x", "n=99&since=yes", "prompt=9", "prompt=0", "session=other"} {
		page := c.expect(c.get("history?"+choice), 200, "This cannot be shown", "Go to the newest step")
		if strings.Contains(page, "<h2>Step") || strings.Contains(page, `class="primary"`) {
			t.Errorf("%s shows a step", choice)
		}
	}
}

func TestTheTimelineIsPaged(t *testing.T) {
	c := newClient(t)
	for i := range pageSize + 2 {
		c.step("make", func() { c.write(c.project+"/a.txt", strings.Repeat("a", i+1)) })
	}
	if strings.Contains(c.expect(c.get("history"), 200, `id="step-3"`, "before=3"), `id="step-2"`) {
		t.Error("the first page has every step")
	}
	c.expect(c.get("history?before=3"), 200, `id="step-1"`, "Step 2")
}

func BenchmarkHistoryOf5000Steps(b *testing.B) {
	c := newClient(b)
	for i := range 5000 {
		if i%10 == 0 {
			c.prompt(fmt.Sprint("prompt ", i))
		}
		c.step("make", func() { c.write(fmt.Sprintf("%s/src/%d.txt", c.project, i%100), fmt.Sprintln(i)) })
	}
	for _, view := range []string{
		"", "?n=1&since=yes", "?prompt=1", "?session=one", "?q=nothing", "/revert?prompt=500", "/revert?session=one",
	} {
		b.Run(url.PathEscape(view), func(b *testing.B) {
			for b.Loop() {
				c.expect(c.get("history"+view), 200)
			}
		})
	}
}
