//go:build unix

package faults

import (
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing/fstest"
	"time"

	"safety-net/rulebook-fetch/githubtest"
)

// change is a command line that writes or deletes files of the user's.
type change struct {
	line string
	// prepare gives it something to do. It may return more words for the line.
	prepare func(*machine) string
}

// setUp returns the whole line.
func (c change) setUp(m *machine) string {
	m.Write("proposal.json", loosePolicy)
	if c.prepare == nil {
		return c.line
	}
	return c.line + c.prepare(m)
}

const (
	userPolicy    = ".cc-safety-net/policy.json"
	projectPolicy = "app/.cc-safety-net/policy.json"
	loosePolicy   = `{"version": 1, "workflow": {"worktree_mode": true}}`
	strictEdit    = ` edits={"safety.level":"strict"}`
	// earlierLogs holds the records that a test puts there, and none that the hook writes.
	earlierLogs = ".cc-safety-net/logs/earlier"
)

// changes is every way to change the configuration, the records of consent and the log.
var changes = map[string]change{
	"apply":            {"policy apply ../proposal.json", trustedElsewhere},
	"apply over junk":  {"policy apply ../proposal.json --global --replace", writes(userPolicy, `{"safety": `)},
	"trust":            {"policy trust", looseProject},
	"untrust":          {"policy untrust", trustedProject},
	"allow":            {"allow ", refusal},
	"init":             {"rule init --example", nil},
	"add":              {"rule add acme/rules", serveRulebooks},
	"add local":        {"rule add team", writes("app/.cc-safety-net/rules/rule.json", `{"version": 1}`)},
	"update":           {"rule update", outdatedRulebook},
	"remove":           {"rule remove team --delete-source", nil},
	"wrapper":          {"rule wrapper add rtk", nil},
	"verify":           {"rule verify", nil},
	"migrate":          {"rule migrate --cleanup", nil},
	"sync":             {"rule sync", oldCache},
	"prune":            {"logs", oldLogs},
	"prune legacy":     {"logs --prune-legacy", oldLogs},
	"dashboard save":   {"gui policy/save" + strictEdit, nil},
	"dashboard faulty": {"gui policy/save scope=project" + strictEdit, writes(projectPolicy, `{"version": 1, "safety": 1}`)},
	"dashboard repair": {"gui policy/repair", writes(userPolicy, `{"version": 1, "typo": 1}`)},
	"dashboard reset":  {"gui policy/reset", writes(userPolicy, loosePolicy)},
	"dashboard allow":  {"gui activity/allow id=", refusal},
}

func writes(name, text string) func(*machine) string {
	return func(m *machine) string {
		m.Write(name, text)
		return ""
	}
}

var trustedElsewhere = writes(".cc-safety-net/trust.json", `{"version": 1, "repositories": {"/other": ["project policy disables checkpoints"]}}`)

func looseProject(m *machine) string {
	m.Write(projectPolicy, loosePolicy)
	return trustedElsewhere(m)
}

func trustedProject(m *machine) string {
	looseProject(m)
	m.succeed("policy trust")
	return ""
}

// refusal has the hook refuse a call, and returns its id.
func refusal(m *machine) string {
	output, _ := m.run(m.hook("git clean -fd"))
	return regexp.MustCompile(` allow (\w{16})`).FindStringSubmatch(output)[1]
}

func rulebookText(name, version string) string {
	return `{"rulebook_version": 1, "name": "` + name + `", "version": "` + version + `", "allowed_commands": [], "rules": []}`
}

func serveRulebooks(m *machine) string {
	files := fstest.MapFS{}
	for _, name := range []string{"aws", "helm"} {
		files["acme/rules/main/.cc-safety-net/rules/"+name+"/rulebook.json"] = &fstest.MapFile{Data: []byte(rulebookText(name, "2"))}
	}
	github := httptest.NewServer(githubtest.Server{Files: files})
	m.T.Cleanup(github.Close)
	m.Env = append(m.Env, "GITHUB_API_URL="+github.URL)
	return ""
}

func outdatedRulebook(m *machine) string {
	m.Write("app/.cc-safety-net/rules/rule.json", `{"version": 1, "rules": ["acme/rules#main/aws"]}`)
	m.Write("app/.cc-safety-net/rules/aws/rulebook.json", rulebookText("aws", "1"))
	return serveRulebooks(m)
}

func oldCache(m *machine) string {
	m.Must(os.RemoveAll(m.Path("app/.cc-safety-net")))
	m.Must(os.CopyFS(m.Project, os.DirFS("../../core/testdata/cc-safety-net/v2-lock/before")))
	return ""
}

// oldLogs writes records from today and from long ago, in both layouts.
func oldLogs(m *machine) string {
	for _, when := range []time.Time{time.Now().UTC(), time.Now().UTC().AddDate(-1, 0, 0)} {
		for _, layout := range []string{"/2006-01/2006-01-02-s.jsonl", "-2006.jsonl"} {
			name := earlierLogs + when.Format(layout)
			m.Write(name, strings.Repeat(`{"ts":"`+when.Format(time.RFC3339)+`","command":"ls"}`+"\n", 2))
			m.Must(os.Chtimes(m.Path(name), when, when))
		}
	}
	return ""
}
