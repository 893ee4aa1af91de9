// Package doctor finds out whether the guard really protects this machine. It
// runs each installed hook, and looks for what switches one off in silence.
//
// A [Report] is cc-safety-net's `doctor --json`, with more fields.
package doctor

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"safety-net/core/agent"
	"safety-net/core/audit"
	"safety-net/core/guard/posture"
	"safety-net/core/host/disk"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/installer"
	"safety-net/installer/latest"
)

// Report is all that an examination finds.
type Report struct {
	Hooks           []Hook                 `json:"hooks"`
	SelfTest        SelfTest               `json:"engineSelfTest"`
	UserConfig      policy.RuleConfig      `json:"userConfig"`
	ProjectConfig   policy.RuleConfig      `json:"projectConfig"`
	ConfigState     policy.State           `json:"configState"`
	EffectiveRules  []policy.EffectiveRule `json:"effectiveRules"`
	Environment     []Variable             `json:"environment"`
	EffectiveSafety policy.Safety          `json:"effectiveSafety"`
	Leftovers       []string               `json:"v2Leftovers,omitempty"`
	Posture         struct {
		Directories []Directory     `json:"directories"`
		Probes      posture.Posture `json:"probes"`
	} `json:"posture"`
	Activity Activity  `json:"activity"`
	Update   Update    `json:"update"`
	System   System    `json:"system"`
	Findings []Finding `json:"findings"`
}

// Update compares this version with the latest. [Examine] uses no network, and
// so fills in only the first.
type Update struct {
	Current   string  `json:"currentVersion"`
	Latest    *string `json:"latestVersion"`
	Available bool    `json:"updateAvailable"`
	Error     string  `json:"error,omitempty"`
}

// LookForUpdate asks which version is the latest, if this is a release.
func LookForUpdate(in *installer.Installer) Update {
	u := Update{Current: in.Version}
	found, err := latest.Version(in.Site.Host, in.Version)
	if err != nil {
		u.Error = err.Error()
	}
	u.Latest, u.Available = orNull(found), latest.Newer(found, in.Version)
	return u
}

// Hook is how the guard stands in one agent.
type Hook struct {
	Platform   string   `json:"platform"`
	Detected   bool     `json:"detected"`   // the guard is installed in it
	Configured bool     `json:"configured"` // and nothing switches it off
	Inspection string   `json:"inspectionStatus"`
	Method     string   `json:"method,omitempty"`
	ConfigPath string   `json:"configPath,omitempty"`
	Errors     []string `json:"errors,omitempty"`

	Name       string          `json:"name"`
	AgentFound bool            `json:"agentFound"`
	State      installer.State `json:"state"`
	Probe      string          `json:"probe,omitempty"`    // "passed", "failed" or "not called", if the hook was run
	LastCall   string          `json:"lastCall,omitempty"` // the time of its newest record in the log

	Status   installer.Status `json:"-"`
	ProbeErr error            `json:"-"`
}

// System holds versions. One that is not known is null.
type System struct {
	Version  string             `json:"version"`
	Versions map[string]*string `json:"versions"`
	// Plugins are read from files, so these two are always null.
	CodexPlugins *string `json:"codexPluginListOutput"`
	AmpPlugins   *string `json:"ampPluginListOutput"`
	Node         *string `json:"nodeVersion"`
	NPM          *string `json:"npmVersion"`
	Bun          *string `json:"bunVersion"`
	Platform     string  `json:"platform"`
	// Installed is the version of the program that agents call.
	Installed *string `json:"installedVersion"`
}

// Healthy reports whether no finding is an error.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Error })
}

type examination struct {
	*Report
	in     *installer.Installer
	places *place.Map
	policy *policy.Policy
	now    time.Time
}

// Examine checks the installation, and the configuration of the installer's project.
func Examine(in *installer.Installer, now time.Time) *Report {
	h := in.Site.Host
	e := &examination{Report: &Report{Hooks: make([]Hook, len(in.Agents))}, in: in, now: now}
	e.places = place.New(h, disk.New(h), in.Site.Project, h.Home)
	e.policy = policy.Load(e.places)

	var slow sync.WaitGroup
	versions := make([]*string, len(in.Agents))
	for i, a := range in.Agents {
		slow.Go(func() { e.Hooks[i] = examineHook(in, a) })
		slow.Go(func() { versions[i] = orNull(in.ProgramVersion(a.Setup(in.Site).Commands...)) })
	}
	for name, version := range map[string]**string{"node": &e.System.Node, "npm": &e.System.NPM, "bun": &e.System.Bun} {
		slow.Go(func() { *version = orNull(in.ProgramVersion(name)) })
	}
	slow.Go(func() { e.System.Installed = orNull(in.InstalledVersion(in.Site.Hook.Path)) })
	slow.Go(func() { e.Activity = recentActivity(audit.Folder(h), now) })

	e.SelfTest, e.Posture.Probes = selfTest(e.places, e.policy), posture.Of(e.places, e.policy)
	e.UserConfig, e.ProjectConfig = e.policy.RuleConfig(policy.User), e.policy.RuleConfig(policy.Project)
	e.ConfigState, e.EffectiveRules, e.EffectiveSafety = e.policy.State(), e.policy.EffectiveRules(), e.policy.Safety()
	e.Environment, e.Posture.Directories = environment(h), e.directories()
	e.Update.Current, e.System.Version, e.System.Platform = in.Version, in.Version, platform()
	slow.Wait()

	e.System.Versions = map[string]*string{}
	for i, hook := range e.Hooks {
		e.System.Versions[hook.Platform] = versions[i]
	}
	e.diagnose()
	return e.Report
}

func examineHook(in *installer.Installer, a agent.Agent) Hook {
	s := in.Status(a)
	hook := Hook{
		Platform: s.Agent.ID, Name: s.Agent.Name, AgentFound: s.Found, State: s.State, Status: s, Method: s.Method,
		ConfigPath: s.RegisteredIn(),
		Detected:   s.Installed(), Configured: s.State == installer.Active, Inspection: "not-applicable",
	}
	if s.Err != nil {
		hook.Inspection, hook.Errors = "failed", []string{s.Err.Error()}
	}
	if !s.Installed() {
		return hook
	}
	hook.Inspection = "verified"
	for _, problem := range slices.Concat(s.Off, s.Warnings) {
		hook.Errors = append(hook.Errors, problem.Text)
	}
	if err := in.Probe(a); err == nil {
		hook.Probe = "passed"
	} else if errors.Is(err, installer.ErrNotCalled) {
		hook.Probe = "not called"
	} else if !errors.Is(err, installer.ErrNoProbe) {
		hook.Probe, hook.ProbeErr, hook.Inspection = "failed", err, "failed"
		hook.Errors = append(hook.Errors, err.Error())
	}
	// cc-safety-net's records, which have no format, prove nothing about this hook.
	ours := audit.Query{
		All: true, Agent: hook.Platform, Limit: 1, Keep: func(r *audit.Record) bool { return r.Format > 0 },
	}
	records, _ := audit.Search(audit.Folder(in.Site.Host), ours) // Activity counts what cannot be read
	if len(records) > 0 {
		hook.LastCall = records[0].Time
	}
	return hook
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// platform is spelled as Node spells it.
func platform() string {
	names := map[string]string{"windows": "win32", "amd64": "x64", "386": "ia32"}
	return cmp.Or(names[runtime.GOOS], runtime.GOOS) + " " + cmp.Or(names[runtime.GOARCH], runtime.GOARCH)
}
