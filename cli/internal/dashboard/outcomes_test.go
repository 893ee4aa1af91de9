package dashboard

import (
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"time"

	"safety-net/core/agent/call"
	"safety-net/core/audit"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/rule"
)

func (c client) logRecord(r audit.Record) {
	_, err := audit.Append(audit.Folder(c.server.host), r)
	c.check(err)
}

func TestSecretsInOutputAreShownAndAreNoCalls(t *testing.T) {
	c := newClient(t)
	c.log("npm test")
	decision := guard.Check(c.server.host, guard.Command("npm test", c.project))
	c.logRecord(audit.OfOutput(&decision, []string{"STRIPE_KEY"}, true, time.Now()))
	c.logRecord(audit.OfOutput(&decision, []string{"AWS_KEY"}, false, time.Now()))
	c.expect(c.get("activity?show=allow"), 200, "of 1 matching")
	c.expect(c.get("activity?show=masked"), 200, "of 1 matching", "STRIPE_KEY, which the model did not see")
	c.expect(c.get("activity?show=leaked"), 200, "of 1 matching", "AWS_KEY, which could not be hidden")
	c.expect(c.get("overview"), 200, ">1 logged call in", "A secret reached the model", "Masked in 1 output")
}

func TestALiftedStopIsShownWithItsFact(t *testing.T) {
	c := newClient(t)
	c.log("npm test")
	r := c.log("dropdb app_test")
	if r.LiftedBy == "" {
		t.Fatalf("nothing was lifted: %+v", r)
	}
	c.expect(c.get("activity?show=lifted"), 200, "of 1 matching", r.LiftedRule+"</a> would have stopped", r.LiftedBy)
}

func TestATrialShowsTheVerdictsThatItSpares(t *testing.T) {
	c := newClient(t)
	c.write(c.policyFile(), `{"version": 1, "mode": "observe"}`)
	c.log("npm test")
	c.log("git reset --hard")
	c.expect(c.get("activity?show=spared"), 200, "of 1 matching", "Would deny", "git.reset-hard")
	c.expect(c.get("overview"), 200, "Trial mode", "0 denied", "1 would be")
	c.expect(c.post("policy", "test", "git reset --hard"), 200, "Outside the trial", `value="observe" checked`)
}

// managedDisk finds the administrator's folder below a scratch one.
type managedDisk struct {
	host.FS
	scratch string
}

func (d managedDisk) moved(path string) string {
	if strings.HasPrefix(path, "/etc/safety-net") {
		return d.scratch + path
	}
	return path
}

func (d managedDisk) Lstat(path string) (fs.FileInfo, error) { return d.FS.Lstat(d.moved(path)) }

func (d managedDisk) ReadFile(path string, limit int64) ([]byte, error) {
	return d.FS.ReadFile(d.moved(path), limit)
}

func TestManagedSettingsAreLockedAndNameTheirFile(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the managed folder is elsewhere")
	}
	const file = "/etc/safety-net/policy.json"
	c := newClient(t)
	c.server.host.FS = managedDisk{c.server.host.FS, c.home}
	c.write(c.home+file, `{"version": 1, "safety": {"level": "strict"}, "audit": {"retention_days": 90},
		"exceptions": ["database.wipe database=shop"]}`)
	c.write(c.policyFile(), `{"version": 1, "secret_protection": {"enabled": false}}`)
	page := c.expect(c.post("policy", "test", "git reset --hard"), 200,
		"safety.level: strict", "Overruled", "strict</b> by the managed policy", "<dt>Locked by</dt><dd><code>"+file)
	for option, isLocked := range map[string]bool{
		"safety.level=standard": true, "safety.level=paranoid": false, "secret_protection.enabled=false": true,
		"git.reset-hard=off": true, "git.reset-hard=on": false,
	} {
		_, rest, found := strings.Cut(page, option+`"`)
		if tag, _, _ := strings.Cut(rest, ">"); !found || strings.Contains(tag, "disabled") != isLocked {
			t.Errorf("%s: locked should be %v: %s", option, isLocked, tag)
		}
	}
	c.expect(c.get("settings"), 200, "Locked</span> by <code>"+file, `min="90"`)
	if strings.Contains(c.expect(c.get("activity"), 200, "Set in "+file), "Revoke") {
		t.Error("the administrator's exception can be revoked")
	}
}

func TestTheAllowDialogsSayWhatPasses(t *testing.T) {
	c := newClient(t)
	write := call.Call{Tool: "Write", Dir: c.project, Files: []call.File{{Action: call.Write, Path: c.home + "/a.txt"}}}
	decision := guard.Check(c.server.host, write)
	c.logRecord(audit.New(&decision, time.Now()))
	c.expect(c.get("activity"), 200, "same files, whatever is written to them", "whichever other files the call names")
	refused := c.log("git reset --hard")
	c.expect(c.get("activity?q=reset"), 200, "The same command line will pass one time", "in whatever line it appears")

	c.expect(c.post("activity/allow", "id", refused.ID, "for", "1h"), 200)
	if guard.Check(c.server.host, guard.Command("ls && git reset --hard", c.project)).Verdict != rule.Allow {
		t.Error("the command does not pass in another line")
	}
	c.press(c.expect(c.get("activity?q=a.txt"), 200), "activity/allow?for=1h")
	write.Files = append(write.Files, call.File{Action: call.Write, Path: c.project + "/other.txt"})
	if guard.Check(c.server.host, write).Verdict != rule.Allow {
		t.Error("the write does not pass beside another file")
	}
}
