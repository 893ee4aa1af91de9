package policy_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/guard/explain"
	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

const (
	samples       = "../testdata/cc-safety-net/"
	userPolicy    = "~/.cc-safety-net/policy.json"
	projectPolicy = ".cc-safety-net/policy.json"
	trustFile     = "~/.cc-safety-net/trust.json"
)

func sample(t *testing.T, name string) string {
	data, err := os.ReadFile(samples + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// sampleFiles is the sample home and project, the latter trusted.
func sampleFiles(t *testing.T) hosttest.Files {
	files := hosttest.Files{}
	for folder, prefix := range map[string]string{"home": "~/", "app": ""} {
		err := fs.WalkDir(os.DirFS(samples+folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[prefix+name] = sample(t, folder+"/"+name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	files[trustFile] = trusting(
		gjson.Get(sample(t, "output/doctor.json"), "effectiveSafety.policyScopes.weakenings").Raw,
	)
	return files
}

func trusting(list string) string {
	return `{"version": 1, "repositories": {"` + hosttest.Project + `": ` + list + `}}`
}

func loadIn(h *host.Host, dir string) *policy.Policy {
	return policy.Load(guard.Locate(h, call.Call{Dir: dir}))
}

func load(files hosttest.Files, env ...string) *policy.Policy {
	return loadIn(hosttest.Linux(files, env...), hosttest.Project)
}

// covers reports whether got has every field of want, with the same value.
func covers(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for key := range want {
			if !covers(fields[key], want[key]) {
				return false
			}
		}
		return true
	case []any:
		items, _ := got.([]any)
		return slices.EqualFunc(items, want, covers)
	}
	return got == want
}

func assertCovers(t *testing.T, got any, want gjson.Result) {
	t.Helper()
	data, err := json.Marshal(got)
	if err != nil || !want.Exists() ||
		!covers(
			gjson.ParseBytes(data).Value(),
			gjson.Parse(strings.ReplaceAll(want.Raw, "/home/user/app", hosttest.Project)).Value(),
		) {
		t.Errorf("got %s, %v\nwant %s", data, err, want.Raw)
	}
}

func TestSamplesAreDescribedAsByCCSafetyNet(t *testing.T) {
	p, doctor := load(sampleFiles(t)), gjson.Parse(sample(t, "output/doctor.json"))
	assertCovers(t, p.State(), doctor.Get("configState"))
	assertCovers(t, p.Safety(), doctor.Get("effectiveSafety"))
	assertCovers(t, p.EffectiveRules(), doctor.Get("effectiveRules"))
	assertCovers(t, p.RuleConfig(policy.User), doctor.Get("userConfig"))
	assertCovers(t, p.RuleConfig(policy.Project), doctor.Get("projectConfig"))
}

func TestSamplesAreExplainedAsByCCSafetyNet(t *testing.T) {
	h := hosttest.Linux(sampleFiles(t))
	for name, command := range map[string]string{
		"allowed": "rm -rf build", "blocked": `sudo bash -c "git reset --hard" && ls`,
		"custom": "rtk aws s3 rm s3://b/k", "secret": "cat .env",
	} {
		d := guard.Check(h, guard.Command(command, hosttest.Project))
		want := gjson.Parse(sample(t, "output/explain-"+name+".json")).Value().(map[string]any)
		for _, ours := range []string{"trace", "reason", "segment"} {
			delete(want, ours)
		}
		data, _ := json.Marshal(want)
		assertCovers(t, explain.Of(&d), gjson.ParseBytes(data))
	}
}

func TestSalvage(t *testing.T) {
	p := load(hosttest.Files{userPolicy: sample(t, "salvage/policy.json")})
	assertCovers(t, p.Safety(), gjson.Get(sample(t, "salvage/doctor-excerpt.json"), "effectiveSafety"))
	var got []string
	for _, problem := range p.Problems {
		got = append(
			got,
			fmt.Sprint(problem.Line, " ", strings.TrimPrefix(problem.Field, "destructive_command_protection")),
		)
	}
	want := []string{
		"3 colour",
		"4 safety.level",
		"6 .overrides.nope",
		"6 .overrides.git.tag-delete",
		"7 .allow_paths[0]",
		"7 .allow_paths[1]",
		"9 secret_protection.allow_paths[0]",
		"10 audit.retention_days",
	}
	if !slices.Equal(got, want) || p.RetentionDays != 1 || !p.RetentionUnsure ||
		!slices.Equal(p.Settings.List(policy.DestructiveAllow), []string{"~/scratch"}) {
		t.Errorf("problems %q, retention %d, settings %v", got, p.RetentionDays, p.Settings)
	}
}

func TestEveryKnownRuleIDLoads(t *testing.T) {
	ids := gjson.Parse(sample(t, "rule-ids.json"))
	section := func(list []gjson.Result, more ...string) string {
		overrides := map[string]string{}
		for _, id := range list {
			more = append(more, id.Str)
		}
		for _, id := range more {
			overrides[id] = "on"
		}
		data, _ := json.Marshal(map[string]any{"overrides": overrides})
		return string(data)
	}
	later := strings.Fields(
		"rsync.delete disk.erase redirect.block-device network.cloud-metadata " +
			"powershell.nested-recursive-delete-unread cmd.recursive-delete-escaped-quote",
	)
	p := load(
		hosttest.Files{
			userPolicy: `{"version": 1, "destructive_command_protection": ` + section(
				ids.Get("destructive.#.id").Array(),
				later...) +
				`, "secret_protection": ` + section(
				ids.Get("secret.#.id").Array(),
			) + `}`,
		},
	)
	if p.Degraded() || len(p.Settings) != 59+134+len(later) {
		t.Errorf("%d settings, problems %v", len(p.Settings), p.Problems)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := sampleFiles(t)
	want := load(clean)
	for name, save := range map[string]func(string) string{
		"byte-order mark": func(s string) string { return "\uFEFF" + s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"comments": func(s string) string {
			return "// ours\n" + strings.Replace(s, ",", ", /* why */", 1) + "// end"
		},
		"trailing comma": func(s string) string { return strings.TrimSuffix(strings.TrimSpace(s), "}") + ",}" },
		"UTF-16": func(s string) string {
			out := []byte{0xFF, 0xFE}
			for _, unit := range utf16.Encode([]rune(s)) {
				out = append(out, byte(unit), byte(unit>>8))
			}
			return string(out)
		},
		"links": nil,
	} {
		files := hosttest.Files{}
		for path, text := range clean {
			if save != nil {
				files[path] = save(text)
			} else {
				target := fmt.Sprint("~/dotfiles/", len(files))
				files[path], files[target] = "-> "+target, text
			}
		}
		if got := load(
			files,
		); got.Degraded() || !reflect.DeepEqual(got.Settings, want.Settings) ||
			!reflect.DeepEqual(got.EffectiveRules(), want.EffectiveRules()) {
			t.Errorf("%s: problems %v, settings %v", name, got.Problems, got.Settings)
		}
	}
}

func TestBrokenFilesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "policy.json: the file is empty",
		"[]":                                "must hold a JSON object",
		"{\n\"version\": 1\n\"safety\": 1}": "line 3",
		"{\"version\": 1,\n\"safety\": 1}":  "policy.json:2: safety: must be an object",
		`{"version": 1, "safety.level": "strict"}`: "nested objects",
		`{"safety": {}}`:           "version: must be 1",
		strings.Repeat("[", 1<<20): "more than 50,000",
	} {
		if got := load(
			hosttest.Files{userPolicy: text},
		).State(); got.State != "degraded" ||
			!strings.Contains(got.Reason, want) {
			t.Errorf("%.40q: want %q, got %v", text, want, got)
		}
	}
}

func TestAMissingRulebookIsNotBlamedOnItsOverrides(t *testing.T) {
	p := load(
		hosttest.Files{
			".cc-safety-net/rules/rule.json": `{"version": 1, "rules": ["team"],
				"overrides": {"team/a": "off", "taem/a": "off"}}`,
		},
	)
	if got := p.State().Reason; len(p.Problems) != 2 || !strings.Contains(got, "is missing") ||
		!strings.Contains(got, "taem/a") {
		t.Error(got)
	}
}

func TestLevels(t *testing.T) {
	const off = `{"version": 1, "safety": {"overrides": {"fail_closed": false}}}`
	for _, c := range []struct {
		want  string
		files hosttest.Files
		env   []string
	}{
		{"strict", nil, []string{"CC_SAFETY_NET_LEVEL=strict"}},
		{"standard", nil, []string{"CC_SAFETY_NET_LEVEL=STRICT"}},
		{"strict", nil, []string{"SAFETY_NET_STRICT=TRUE"}},
		{"standard", nil, []string{"SAFETY_NET_STRICT=1", "CC_SAFETY_NET_STRICT="}},
		{"custom", nil, []string{"CC_SAFETY_NET_PARANOID=1"}},
		{
			"paranoid", hosttest.Files{userPolicy: `{"version": 1, "safety": {"level": "paranoid"}}`},
			[]string{"CC_SAFETY_NET_LEVEL=standard"},
		},
		{"paranoid", hosttest.Files{projectPolicy: `{"version": 1, "safety": {"level": "paranoid"}}`}, nil},
		{"standard", hosttest.Files{userPolicy: off}, []string{"CC_SAFETY_NET_LEVEL=strict"}},
		{"strict", hosttest.Files{userPolicy: off}, []string{"CC_SAFETY_NET_STRICT=1"}},
		{
			"strict", hosttest.Files{projectPolicy: off, userPolicy: `{"version": 1, "trusted_folders": ["~"]}`},
			[]string{"CC_SAFETY_NET_LEVEL=strict"},
		},
		{
			"strict", hosttest.Files{"~/moved/policy.json": `{"version": 1, "safety": {"level": "strict"}}`},
			[]string{"CC_SAFETY_NET_HOME=/home/user/moved"},
		},
	} {
		if got := load(c.files, c.env...).Level(); got != c.want {
			t.Errorf("%v %v: want %s, got %s", c.files, c.env, c.want, got)
		}
	}
}

func TestTrust(t *testing.T) {
	const loose = `{"version": 1,
		"destructive_command_protection": {"overrides": {"git.tag-delete": "off", "git.stash-drop": "off"}}}`
	const other = hosttest.Home + "/work/other"
	files := hosttest.Files{
		projectPolicy: loose, trustFile: trusting(`["project policy disables rule git.tag-delete"]`),
		".git/worktrees/w/commondir": "../..", ".git/worktrees/w/gitdir": hosttest.Home + "/w/.git",
		"~/w/.git": "gitdir: " + hosttest.Project + "/.git/worktrees/w", "~/w/" + projectPolicy: loose,
		other + "/.git": "gitdir: " + hosttest.Project + "/.git/worktrees/w", other + "/" + projectPolicy: loose,
	}
	off := func(p *policy.Policy) [2]bool {
		return [2]bool{
			p.Verdict(rule.Get("git.tag-delete")) == rule.Allow,
			p.Verdict(rule.Get("git.stash-drop")) == rule.Allow,
		}
	}
	for dir, want := range map[string][2]bool{
		hosttest.Project: {true}, hosttest.Project + "/src": {true}, hosttest.Home + "/w": {true}, other: {},
	} {
		if got := off(loadIn(hosttest.Linux(files), dir)); got != want {
			t.Errorf("in %s: want %v, got %v", dir, want, got)
		}
	}
	files[userPolicy] = `{"version": 1, "trusted_folders": ["~/work"]}`
	if got := off(load(files)); got != [2]bool{true, true} {
		t.Errorf("in a trusted folder: %v", got)
	}
	if got := off(load(files, "CC_SAFETY_NET_PROJECT_TIGHTEN_ONLY=1")); got != [2]bool{} {
		t.Errorf("with tighten-only: %v", got)
	}
}

func TestSubfolderOnlyTightens(t *testing.T) {
	h := hosttest.Linux(hosttest.Files{
		userPolicy:             `{"version": 1, "trusted_folders": ["~"]}`,
		projectPolicy:          `{"version": 1, "safety": {"level": "strict"}}`,
		"src/" + projectPolicy: `{"version": 1, "safety": {"level": "standard", "overrides": {"paranoid_rm": true}}}`,
	})
	p := policy.Load(guard.Locate(h, call.Call{Dir: hosttest.Project, Root: hosttest.Project + "/src"}))
	if !p.FailClosed || !p.ParanoidRm || len(p.Pending()) > 0 {
		t.Errorf("level %s, loosenings %v", p.Level(), p.Loosenings)
	}
}

func TestCheckpointSettings(t *testing.T) {
	p := load(hosttest.Files{
		userPolicy:    `{"version": 1, "checkpoints": {"max_file_mb": 8}}`,
		projectPolicy: `{"version": 1, "checkpoints": {"enabled": false, "max_file_mb": 1, "max_targets_mb": 512}}`,
	})
	want := policy.Checkpoints{
		Enabled: true, MaxFile: 8 << 20, MaxTargets: 512 << 20, MaxProject: 1 << 30, MaxTotal: 4 << 30,
	}
	if p.Checkpoints != want || len(p.Pending()) != 2 {
		t.Errorf("got %+v, pending %v", p.Checkpoints, p.Pending())
	}
}

func TestWindowsPaths(t *testing.T) {
	h := hosttest.Windows(
		hosttest.Files{userPolicy: `{"version": 1, "destructive_command_protection": {"allow_paths": ["D:\\Scratch"]},
		"secret_protection": {"deny_paths": ["~\\Finance", "config\\*.ini"]}}`},
	)
	p := loadIn(h, hosttest.WindowsProject)
	if p.DeleteAllowed.Covering("D:/scratch/x") == "" || p.Denied.Covering("C:/Users/user/finance/a") == "" ||
		p.Denied.Covering(
			hosttest.WindowsProject+"/Config/a.INI",
		) == "" || p.Denied.Covering(hosttest.WindowsProject+"/a.ini") != "" {
		t.Errorf("lists %+v %+v, problems %v", p.DeleteAllowed, p.Denied, p.Problems)
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, count := range []int{0, 1000} {
		rules := make([]string, count)
		for i := range rules {
			rules[i] = fmt.Sprintf(
				`{"name": "r%d", "command": "git", "match": {"command_path": ["sub%d"], "any_args": ["-x"]},
					"reason": "Ask the team first."}`,
				i,
				i,
			)
		}
		h := hosttest.Linux(hosttest.Files{
			".cc-safety-net/rules/rule.json": `{"version": 1, "rules": ["many"]}`,
			".cc-safety-net/rules/many/rulebook.json": `{"rulebook_version": 2, "name": "many", "version": "1",
				"allowed_commands": ["git"], "rules": [` +
				strings.Join(
					rules,
					",\n",
				) + `]}`,
		})
		b.Run(fmt.Sprint(count, " rules"), func(b *testing.B) {
			for b.Loop() {
				guard.Check(h, guard.Command("git status -x", hosttest.Project))
			}
		})
	}
}
