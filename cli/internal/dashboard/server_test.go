package dashboard

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"safety-net/agents/all"
	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/host"
)

// client is a signed-in browser, on a scratch home with one project.
type client struct {
	testing.TB
	server        *Server
	home, project string
}

func newClient(t testing.TB, env ...string) client {
	h := host.Current()
	home, err := filepath.EvalSymlinks(t.TempDir())
	c := client{TB: t, home: h.Path(home), project: h.Path(home) + "/app"}
	c.check(err)
	c.write(c.project+"/.git/HEAD", "ref: refs/heads/main\n")
	h.Home, h.Env = c.home, append([]string{"HOME=" + c.home}, env...)
	c.server, err = Listen(h, c.project, all.Agents())
	c.check(err)
	t.Cleanup(func() { c.check(c.server.listener.Close()) })
	return c
}

func (c client) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c client) write(path, text string) {
	c.check(os.MkdirAll(filepath.Dir(path), 0o700))
	c.check(os.WriteFile(path, []byte(text), 0o600))
}

func (c client) read(path string) string {
	data, _ := os.ReadFile(path) // a missing file reads as empty
	return string(data)
}

func (c client) policyFile() string { return c.home + "/.cc-safety-net/policy.json" }

func (c client) log(command string) audit.Record {
	decision := guard.Check(c.server.host, guard.Command(command, c.project))
	r := audit.New(&decision, time.Now())
	_, err := audit.Append(audit.Folder(c.server.host), r)
	c.check(err)
	return r
}

func (c client) request(method, path string, form url.Values) *http.Request {
	g := c.server.gate
	r := httptest.NewRequest(method, "http://"+g.address+path, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set(keyHeader, g.key)
	r.AddCookie(&http.Cookie{Name: g.cookieName(), Value: g.cookie})
	return r
}

func (c client) send(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	c.server.routes().ServeHTTP(w, r)
	return w
}

func (c client) expect(r *http.Request, status int, texts ...string) string {
	c.Helper()
	w := c.send(r)
	if w.Code != status {
		c.Fatalf("%s %s: got %d, want %d: %.300s", r.Method, r.URL, w.Code, status, w.Body)
	}
	for _, text := range texts {
		if !strings.Contains(w.Body.String(), text) {
			c.Errorf("%s %s: the reply lacks %q", r.Method, r.URL, text)
		}
	}
	return w.Body.String()
}

func (c client) get(path string) *http.Request { return c.request("GET", "/api/"+path, nil) }

func (c client) post(path string, pairs ...any) *http.Request {
	return c.request("POST", "/api/"+path, with(nil, pairs...))
}

func (c client) revision(scope string) string {
	page := c.expect(c.post("policy", "scope", scope), 200)
	return regexp.MustCompile(`data-revision="(\w+)"`).FindStringSubmatch(page)[1]
}

func TestOnlyTheSignedInPageIsAnswered(t *testing.T) {
	c := newClient(t)
	for name, spoil := range map[string]func(*http.Request){
		"no key":         func(r *http.Request) { r.Header.Del(keyHeader) },
		"cookie as key":  func(r *http.Request) { r.Header.Set(keyHeader, c.server.gate.cookie) },
		"no cookie":      func(r *http.Request) { r.Header.Del("Cookie") },
		"foreign host":   func(r *http.Request) { r.Host = "example.com" },
		"foreign origin": func(r *http.Request) { r.Header.Set("Origin", "https://example.com") },
		"another port":   func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:3000") },
		"null origin":    func(r *http.Request) { r.Header.Set("Origin", "null") },
	} {
		for _, r := range []*http.Request{c.get("activity"), c.post("policy/reset", "revision", c.revision("user"))} {
			spoil(r)
			if c.send(r).Code != http.StatusForbidden || c.read(c.policyFile()) != "" {
				t.Errorf("%s: %s is not refused", name, r.URL.Path)
			}
		}
	}
	for _, path := range []string{"/", "/?token=", "/?token=guess", "/static/scripts/main.js"} {
		r := c.request("GET", path, nil)
		r.Header.Del("Cookie")
		c.expect(r, http.StatusForbidden)
	}
}

func TestTheLinkIsTradedOnce(t *testing.T) {
	c := newClient(t)
	first := c.send(httptest.NewRequest("GET", c.server.Link(), nil))
	if cookies := first.Result().
		Cookies(); len(cookies) != 1 || !cookies[0].HttpOnly ||
		!strings.Contains(first.Body.String(), c.server.gate.key) {
		t.Fatalf("the link gives cookies %v and the page %s", cookies, first.Body)
	}
	for header, want := range map[string]string{
		"Content-Security-Policy": "frame-ancestors 'none'", "Cache-Control": "no-store",
		"Referrer-Policy": "no-referrer",
	} {
		if !strings.Contains(first.Header().Get(header), want) {
			t.Errorf("%s lacks %s", header, want)
		}
	}
	c.expect(httptest.NewRequest("GET", c.server.Link(), nil), http.StatusForbidden, "safety-net gui")
	if strings.Contains(c.expect(c.request("GET", "/?token="+c.server.gate.token, nil), 200), c.server.gate.key) {
		t.Error("the cookie is enough to get the key")
	}
}

func TestBadRequestsWriteNothing(t *testing.T) {
	c := newClient(t)
	save := func(edits string) *http.Request {
		return c.post("policy/save", "revision", c.revision("user"), "edits", edits)
	}
	for cause, r := range map[string]*http.Request{
		"not a JSON object": save(`{`),
		"no such setting":   save(`{"colour": "red"}`),
		"must be standard":  save(`{"safety.level": "lax"}`),
		"must be true":      save(`{"secret_protection.enabled": "no"}`),
		"from 1 to 365":     save(`{"audit.retention_days": "366"}`),
		"unknown rule id":   save(`{"destructive_command_protection.overrides/git.nothing": "off"}`),
		"the home folder":   save(`{"secret_protection.allow_paths": "~"}`),
		"user scope only": c.post("policy/save", "scope", "project", "revision", c.revision("project"), "edits",
			`{"audit.retention_days": "3"}`),
		"no agent":            c.post("integrations/install", "agent", "nobody"),
		"from 1 to 30":        c.get("activity?days=0"),
		"catastrophic":        c.post("activity/allow", "id", c.log("rm -rf ~").ID),
		"at most 168h":        c.post("activity/allow", "id", c.log("git reset --hard").ID, "for", "200h"),
		"number of a checkpo": c.post("history/restore"),
		"a step, a prompt or": c.post("history/revert"),
		"plan of a preview":   c.post("history/revert", "n", 1),
		"without the plan":    c.post("history/restore", "n", 1),
		"no permit":           c.post("activity/revoke", "id", "none"),
	} {
		c.expect(r, http.StatusBadRequest, cause)
	}
	c.expect(c.get("overview?project="+c.home), http.StatusConflict, "not known")
	large := save(strings.Repeat(" ", maxBody))
	c.expect(large, http.StatusRequestEntityTooLarge)
	large.ContentLength, large.Body = -1, io.NopCloser(strings.NewReader(strings.Repeat("a", maxBody+1)))
	c.expect(large, http.StatusRequestEntityTooLarge)
	if saved := c.read(c.policyFile()) + c.read(c.project+"/.cc-safety-net/policy.json"); saved != "" {
		t.Errorf("saved %s", saved)
	}
}

func TestAChangedFileIsNeverOverwritten(t *testing.T) {
	c := newClient(t)
	revision := c.revision("user")
	const byHand = `{"version": 1} // by hand`
	c.write(c.policyFile(), byHand)
	for _, action := range []string{"save", "repair", "reset", "trust"} {
		c.expect(c.post("policy/"+action, "revision", revision), http.StatusConflict, "changed")
	}
	if c.read(c.policyFile()) != byHand {
		t.Error("the file was overwritten")
	}
}

func TestRepairAndResetKeepACopy(t *testing.T) {
	const faulty = "\uFEFF{\"version\": 1, \"safety\": {\"level\": \"strict\"},\r\n\"typo\": 1,}"
	for _, test := range []struct {
		action, file string
		strict       bool
	}{{"repair", faulty, true}, {"reset", faulty, false}, {"reset", `{"safety": `, false}} {
		c := newClient(t)
		c.write(c.policyFile(), test.file)
		c.expect(c.get("overview"), 200, "not in force")
		c.expect(c.post("policy/"+test.action, "revision", c.revision("user")), 200, "The old file is kept")
		if copies, _ := filepath.Glob(c.policyFile() + ".*.bak"); len(copies) != 1 || c.read(copies[0]) != test.file {
			t.Errorf("%s: the copies are %v", test.action, copies)
		}
		if now := c.read(
			c.policyFile(),
		); strings.Contains(now, "strict") != test.strict ||
			strings.Contains(c.expect(c.get("overview"), 200), "not in force") {
			t.Errorf("%s leaves %s", test.action, now)
		}
	}
}

func TestNoWriteFollowsALinkOutOfTheProject(t *testing.T) {
	for link, target := range map[string]string{
		".cc-safety-net/policy.json": "/mine/notes.txt", ".cc-safety-net": "/mine",
	} {
		c := newClient(t)
		c.write(c.home+"/mine/notes.txt", "mine")
		c.check(os.MkdirAll(filepath.Dir(c.project+"/"+link), 0o700))
		if err := os.Symlink(c.home+target, c.project+"/"+link); err != nil {
			t.Skip(err)
		}
		for _, action := range []string{"repair", "reset", "review", "save"} {
			c.expect(
				c.post("policy/"+action, "scope", "project", "revision", c.revision("project")),
				http.StatusBadRequest,
				"outside the project",
			)
		}
		if entries, _ := os.ReadDir(
			c.project + "/.cc-safety-net",
		); len(entries) != 1 ||
			c.read(c.home+"/mine/notes.txt") != "mine" {
			t.Errorf("with %s a link, a file was made, copied or changed", link)
		}
	}
}

func TestAProjectsFileHoldsOnlyWhatIsSet(t *testing.T) {
	c := newClient(t)
	draft := []any{
		"scope",
		"project",
		"revision",
		c.revision("project"),
		"edits",
		`{"destructive_command_protection.overrides/git.reset-hard": "off"}`,
	}
	c.expect(c.post("policy/review", draft...), 200, "also trusts", "disables rule git.reset-hard")
	c.expect(c.post("policy/save", draft...), 200)
	const want = `{"version":1,"destructive_command_protection":{"overrides":{"git.reset-hard":"off"}}}`
	if got := strings.Join(strings.Fields(c.read(c.project+"/.cc-safety-net/policy.json")), ""); got != want {
		t.Errorf("saved %s", got)
	}
	c.expect(c.post("policy", "test", "git reset --hard"), 200, `capital allow">allow`, "off</span> by the project")
}

func TestAReviewFlagsWhatIsWeaker(t *testing.T) {
	c := newClient(t)
	c.write(c.policyFile(), `{"version": 1, "safety": {"level": "strict"},
		"secret_protection": {"deny_paths": ["keys"], "overrides": {"secret.basename.env": "off"}}}`)
	for edit, weaker := range map[string]bool{
		`"safety.level": "standard"`: true, `"safety.level": "paranoid"`: false,
		`"safety.overrides.fail_closed": "false"`: true, `"safety.overrides.paranoid_rm": "false"`: false,
		`"secret_protection.deny_paths": ""`: true, `"secret_protection.deny_paths": "keys\nmore"`: false,
		`"secret_protection.allow_paths": "fixtures"`: true, `"checkpoints.enabled": "false"`: true,
		`"secret_protection.overrides/secret.basename.npmrc": "ask"`: true,
		`"secret_protection.overrides/secret.basename.env": ""`:      false,
	} {
		review := c.expect(
			c.post("policy/review", "revision", c.revision("user"), "edits", "{"+edit+"}"),
			200,
			"<table>",
		)
		if strings.Contains(review, "Weaker") != weaker {
			t.Errorf("%s: weaker should be %v", edit, weaker)
		}
	}
}

func TestTheEnvironmentIsNamedAsASource(t *testing.T) {
	c := newClient(t, "CC_SAFETY_NET_LEVEL=strict")
	c.expect(c.post("policy"), 200, "strict</b> by the environment")
}

func TestActivityFiltersPagesAndMasks(t *testing.T) {
	c := newClient(t)
	for range pageSize {
		c.log("npm test")
	}
	c.log("git reset --hard")
	c.log("git reset --hard HEAD~1")
	c.log("cat " + c.project + "/.env # \u202e")
	for filter, want := range map[string]string{
		"": "1 to 50 of 53 matching", "page=9": "51 to 53 of 53", "show=deny": "of 3 matching",
		"show=suspect": "of 2 matching",
		"q=HEAD+Reset": "of 1 matching", "rule=git.reset-hard": "of 2 matching",
		"session=other": "No record matches", "in=/other": "No record matches",
	} {
		c.expect(c.get("activity?"+filter), 200, want)
	}
	if strings.Contains(c.expect(c.get("activity?q=.env"), 200, `Call: cat &lt;project&gt;/.env # \u202e`), "\u202e") {
		t.Error("a character that reorders text reaches the page")
	}
}

func TestEveryViewWorksOutsideAProject(t *testing.T) {
	c := newClient(t)
	c.server.projects = newProjects(c.server.host, c.home)
	for _, view := range []string{"overview", "activity", "history", "rules", "integrations", "settings"} {
		c.expect(c.get(view), 200, "<h1>")
	}
	c.expect(
		c.post("policy", "scope", "project", "test", "rm -rf ~"),
		200,
		`data-scope="user"`,
		`capital deny">deny</span> <a`,
		"selected>~<",
	)
}

func TestRulesShowVersion2Matches(t *testing.T) {
	c := newClient(t)
	c.write(c.project+"/.cc-safety-net/rules/rule.json", `{"version": 1, "rules": ["team"]}`)
	c.write(
		c.project+"/.cc-safety-net/rules/team/rulebook.json",
		`{"rulebook_version": 2, "name": "team", "version": "1", "allowed_commands": ["npm"], "rules": [
		{"name": "r", "command": "npm",
			"match": {"command_path": ["publish"], "any_args": ["--tag"], "exclude_args": ["--dry-run"]},
			"reason": "No."}]}`,
	)
	c.expect(c.get("rules"), 200, "npm publish", "any of <code>--tag", "unless it has <code>--dry-run")
}
