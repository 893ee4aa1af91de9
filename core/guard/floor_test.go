package guard_test

import (
	"maps"
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
)

const (
	managedPolicy = "/etc/safety-net/policy.json"
	userPolicy    = "~/.cc-safety-net/policy.json"
	projectPolicy = ".cc-safety-net/policy.json"
)

func policyWith(members string) string { return `{"version": 1, ` + members + `}` }

func managedRulebook() hosttest.Files {
	return hosttest.Files{
		"/etc/safety-net/rules/rule.json": `{"version": 1, "rules": ["corp"]}`,
		"/etc/safety-net/rules/corp/rulebook.json": `{"rulebook_version": 2, "name": "corp", "version": "1",
			"allowed_commands": ["acme"],
			"rules": [{"name": "ship", "command": "acme", "match": {"command_path": ["ship"]}, "reason": "No."}]}`,
	}
}

func checkWith(command string, env []string, layers ...hosttest.Files) guard.Decision {
	files := hosttest.Files{}
	for _, layer := range layers {
		maps.Copy(files, layer)
	}
	return guard.Check(hosttest.Linux(files, env...), guard.Command(command, hosttest.Project))
}

// Each way down is first shown to work where no administrator stands against it.
func TestTheFloorHoldsAgainstEveryWayDown(t *testing.T) {
	const reset, trusting = "git reset --hard", `"trusted_folders": ["~/work"]`
	user := func(members string) hosttest.Files { return hosttest.Files{userPolicy: policyWith(members)} }
	guardrails := func(text string) hosttest.Files { return hosttest.Files{"~/.claude/guardrails.json": text} }
	const switchedOff = `"destructive_command_protection": {"enabled": false}`
	ways := []struct {
		name, command string
		files         hosttest.Files
		env           []string
	}{
		{name: "main switch", command: reset, files: user(switchedOff)},
		{name: "secret switch", command: "cat .env", files: user(`"secret_protection": {"enabled": false}`)},
		{name: "allow_reads", command: "cat .env", files: user(`"secret_protection": {"allow_reads": true}`)},
		{name: "secret paths", command: "cat .env", files: user(`"secret_protection": {"allow_paths": [".env"]}`)},
		{name: "override", command: reset,
			files: user(`"destructive_command_protection": {"overrides": {"git.reset-hard": "off"}}`)},
		{name: "delete paths", command: "rm -rf ~/Documents",
			files: user(`"destructive_command_protection": {"allow_paths": ["~/Documents"]}`)},
		{name: "feature pushes", command: "git push -f origin topic",
			files: user(`"workflow": {"allow_feature_force_push": true}`)},
		{name: "exception", command: "rm -rf ~/Documents",
			files: user(`"exceptions": ["rm.recursive-force-outside-cwd path=/home/user/Documents"]`)},
		{name: "observing", command: reset, files: user(`"mode": "observe"`)},
		{name: "allow_commands", command: reset, files: guardrails(`{"allow_commands": ["*"]}`)},
		{name: "allow_paths", command: "cat .env", files: guardrails(`{"allow_paths": [".env"]}`)},
		{name: "trusted project", command: reset,
			files: hosttest.Files{userPolicy: policyWith(trusting), projectPolicy: policyWith(switchedOff)}},
		{name: "observing project", command: reset,
			files: hosttest.Files{userPolicy: policyWith(trusting), projectPolicy: policyWith(`"mode": "observe"`)}},
		{name: "moved home", command: reset, env: []string{"CC_SAFETY_NET_HOME=/opt/mine"},
			files: hosttest.Files{"/opt/mine/policy.json": policyWith(switchedOff)}},
	}
	floors := map[string]string{
		"level":    policyWith(`"safety": {"level": "standard"}`),
		"switches": policyWith(`"destructive_command_protection": {"enabled": true}, "secret_protection": {"enabled": true}`),
		"broken":   `{"version": 1, "safety": {"lev`,
		"misspelt": policyWith(`"safty": {"level": "standard"}`),
	}
	for _, way := range ways {
		if d := checkWith(way.command, way.env, way.files); d.Verdict != rule.Allow {
			t.Errorf("%s does not loosen anything: %s", way.name, d.Reason())
		}
		for name, floor := range floors {
			d := checkWith(way.command, way.env, way.files, hosttest.Files{managedPolicy: floor})
			if d.Verdict != rule.Deny || d.Fingerprint != "" || !strings.Contains(d.Message(d.Notes()...), managedPolicy) {
				t.Errorf("%s against the %s floor: %v, %q, %q", way.name, name, d.Verdict, d.Fingerprint, d.Notes())
			}
		}
	}
}

func TestTheFloorLocksOnlyWhatItSets(t *testing.T) {
	files := hosttest.Files{
		managedPolicy: policyWith(`"destructive_command_protection": {"overrides": {"git.reset-hard": "ask"}},
			"secret_protection": {"deny_paths": ["docs"]}`),
		"/etc/safety-net/guardrails.json": `{"block_commands": ["npm publish*"], "protected_paths": ["src"]}`,
		userPolicy: policyWith(`"destructive_command_protection": {"enabled": false},
			"secret_protection": {"enabled": false, "allow_paths": ["docs/guide.md"]}`),
		"~/.claude/guardrails.json": `{"allow_commands": ["*"], "allow_paths": ["src", "docs"]}`,
	}
	for command, want := range map[string]rule.Verdict{
		"git reset --hard": rule.Ask, "git clean -fd": rule.Allow, "cat .env": rule.Allow,
		"cat docs/guide.md": rule.Deny, "npm publish": rule.Deny, "echo > src/new.go": rule.Deny,
		"safety-net uninstall --all": rule.Ask,
	} {
		if d := checkWith(command, nil, files); d.Verdict != want {
			t.Errorf("%s: %v, want %v", command, d.Verdict, want)
		}
	}
}

func TestTheFloorDecidesWhatIsProduction(t *testing.T) {
	const deploy = "kubectl --context prod-eu apply -f app.yaml"
	except := hosttest.Files{userPolicy: policyWith(`"production": {"except": ["prod-eu"]}`)}
	floor := hosttest.Files{managedPolicy: policyWith(`"safety": {"level": "standard"}`)}
	free, bound := checkWith(deploy, nil, except), checkWith(deploy, nil, except, floor)
	if free.Verdict != rule.Allow || bound.Verdict != rule.Ask || len(bound.Policy.Overruled) != 1 {
		t.Errorf("%v without a floor, and %v with one", free.Verdict, bound.Verdict)
	}
}

func TestLowerScopesTightenAndCannotLowerTheLevel(t *testing.T) {
	lower := `"safety": {"level": "standard", "overrides": {"fail_closed": false}}, "checkpoints": {"enabled": false},
		"audit": {"retention_days": 1}, "workflow": {"worktree_mode": true}`
	env := []string{"CC_SAFETY_NET_WORKTREE=1", "CC_SAFETY_NET_AUDIT_SCOPE=blocked"}
	d := checkWith("git reset --hard", env, hosttest.Files{
		managedPolicy: policyWith(`"safety": {"level": "strict"}, "checkpoints": {"enabled": true},
			"audit": {"retention_days": 90}, "destructive_command_protection": {"overrides": {"git.reset-hard": "ask"}}`),
		userPolicy: policyWith(lower + `, "destructive_command_protection": {"overrides": {"git.reset-hard": "on"}}`),
	})
	p := d.Policy
	if p.Level() != "strict" || !p.Checkpoints.Enabled || p.RetentionDays != 90 || p.WorktreeMode || !p.LogAllowed {
		t.Errorf("the policy went below the floor: %+v", p)
	}
	if d.Verdict != rule.Deny || len(p.Overruled) != 5 || p.LockedBy("safety.level", "") != managedPolicy {
		t.Errorf("%v, with %v overruled", d.Verdict, p.Overruled)
	}
}

func TestAManagedRulebookCannotBeOverridden(t *testing.T) {
	const exception = `"exceptions": ["custom.corp/ship command=\"acme ship\" project=/home/user/work/app"]`
	for name, files := range map[string]hosttest.Files{
		"override": {"~/.cc-safety-net/rules/rule.json": `{"version": 1, "overrides": {"corp/ship": "off"}}`},
		"namesake": {
			".cc-safety-net/rules/rule.json": `{"version": 1, "rules": ["corp"]}`,
			".cc-safety-net/rules/corp/rulebook.json": `{"rulebook_version": 2, "name": "corp", "version": "1",
				"allowed_commands": [], "rules": []}`,
		},
		"observing":   {userPolicy: policyWith(`"mode": "observe"`)},
		"exception":   {userPolicy: policyWith(exception)},
		"broken list": {"/etc/safety-net/rules/rule.json": `{"version": 1, "rules": ["corp"`},
	} {
		d := checkWith("acme ship", nil, managedRulebook(), files)
		if d.Verdict != rule.Deny || d.Finding.Managed != "/etc/safety-net/rules/corp/rulebook.json" {
			t.Errorf("%s: %v, %+v", name, d.Verdict, d.Finding)
		}
	}
}

func TestAnAgentCannotChangeTheManagedFiles(t *testing.T) {
	files := hosttest.Files{
		managedPolicy: "-> /opt/corp/policy.json", "/opt/corp/policy.json": policyWith(`"mode": "observe"`),
		"~/.claude/guardrails.json": `{"allow_commands": ["*"], "allow_paths": ["/etc", "/opt"]}`,
	}
	for _, command := range []string{
		"echo '{}' | sudo tee /etc/safety-net/policy.json", "sudo rm -r /etc/safety-net", "sudo mv /etc /etc.old",
		"sudo chmod -R a+w /etc", "sudo sed -i s/a/b/ /opt/corp/policy.json", "sudo rm /etc/safety-net/bin/safety-net-hook",
		"echo '{}' > /etc/safety-net/rules/new/rulebook.json", "sudo rm /etc/codex/requirements.toml",
		"echo '{}' > /etc/claude-code/managed-settings.d/zz.json", "sudo safety-net uninstall --managed",
	} {
		if d := checkWith(command, nil, files); d.Verdict != rule.Deny || d.Finding.Rule.ID != rule.PolicyProtection {
			t.Errorf("%s: %v, %s", command, d.Verdict, d.Reason())
		}
	}
	if d := checkWith("cat /etc/safety-net/policy.json", nil, files); d.Verdict != rule.Allow {
		t.Errorf("reading the policy: %s", d.Reason())
	}
}

func TestTheFloorOnWindowsAndMacOS(t *testing.T) {
	floor := policyWith(`"safety": {"level": "paranoid"}`)
	windows := hosttest.Windows(hosttest.Files{"C:/Program Files/safety-net/policy.json": floor}, `ProgramFiles=C:\Mine`)
	mac := hosttest.Linux(hosttest.Files{"/Library/Application Support/safety-net/policy.json": floor})
	mac.Mac = true
	for _, d := range []guard.Decision{
		guard.Check(windows, guard.Command("ls", hosttest.WindowsProject)),
		guard.Check(mac, guard.Command("ls", hosttest.Project)),
	} {
		if d.Policy.Level() != "paranoid" {
			t.Errorf("in %s the level is %s", d.Call.Dir, d.Policy.Level())
		}
	}
}

func TestATrialStopsOnlyCatastrophesAndChangesToTheGuard(t *testing.T) {
	for _, file := range []string{userPolicy, managedPolicy} {
		files := hosttest.Files{file: policyWith(`"mode": "observe", "safety": {"level": "standard"}`)}
		for command, want := range map[string][2]rule.Verdict{
			"git reset --hard": {rule.Allow, rule.Deny}, "cat .env": {rule.Allow, rule.Deny},
			"terraform destroy": {rule.Allow, rule.Ask}, "ls": {},
			"git reset --hard; rm -rf ~": {rule.Deny}, "echo > " + userPolicy: {rule.Deny},
			"git reset --hard; safety-net uninstall --all": {rule.Ask},
		} {
			d := checkWith(command, nil, files)
			got := [2]rule.Verdict{d.Verdict}
			if d.Observed != nil {
				got[1] = d.Observed.Verdict
			}
			if got != want {
				t.Errorf("%s under %s: %v, want %v", command, file, got, want)
			}
		}
	}
	for name, files := range map[string]hosttest.Files{
		"an untrusted project": {projectPolicy: policyWith(`"mode": "observe"`)},
		"a user who enforces":  {managedPolicy: policyWith(`"mode": "observe"`), userPolicy: policyWith(`"mode": "enforce"`)},
		"a locked mode":        {managedPolicy: policyWith(`"mode": "enforce"`), userPolicy: policyWith(`"mode": "observe"`)},
	} {
		if d := checkWith("git reset --hard", nil, files); d.Verdict != rule.Deny {
			t.Errorf("%s: %v", name, d.Verdict)
		}
	}
}

func BenchmarkFloor(b *testing.B) {
	for name, files := range map[string]hosttest.Files{
		"none": nil, "managed": {managedPolicy: policyWith(`"safety": {"level": "standard"}`)},
	} {
		h := hosttest.Linux(files)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				guard.Check(h, guard.Command("git status && npm test", hosttest.Project))
			}
		})
	}
}
