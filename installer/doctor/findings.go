package doctor

import (
	"fmt"
	"slices"
	"strings"

	"safety-net/core/audit"
	"safety-net/core/checkpoint"
	"safety-net/core/policy"
	"safety-net/core/policy/rulebook/manage"
	"safety-net/core/support/self"
	"safety-net/core/support/word"
	"safety-net/installer"
)

// The severities. Only an error fails the examination.
const (
	Error   = "error"
	Warning = "warning"
	Info    = "info"
)

// Finding is a problem and its cure.
type Finding struct {
	ID          string `json:"checkId"`
	Severity    string `json:"severity"`
	Title       string `json:"title"`
	Detail      string `json:"detail"`
	Fix         string `json:"fixHint"`
	Integration string `json:"integration,omitempty"`
	Path        string `json:"path,omitempty"`
}

// find records a finding, and returns it for what else is known.
func (e *examination) find(severity, id, title, detail, fix string) *Finding {
	h := e.in.Site.Host
	e.Findings = append(e.Findings,
		Finding{ID: id, Severity: severity, Title: title, Detail: self.Spell(h, detail), Fix: self.Spell(h, fix)})
	return &e.Findings[len(e.Findings)-1]
}

func (e *examination) diagnose() {
	e.Findings = []Finding{}
	if e.SelfTest.Failed > 0 {
		e.find(
			Error,
			"engine.self-test-failed",
			"The engine gives wrong verdicts",
			fmt.Sprintf("%d of %d test commands got the wrong verdict.", e.SelfTest.Failed, e.SelfTest.Total),
			"Build or install safety-net again.",
		)
	}
	e.diagnoseHooks()
	e.diagnosePrograms()
	e.diagnoseConfig()
	e.diagnosePosture()
	e.diagnoseTeam()
	e.diagnoseStorage()
	order := []string{Error, Warning, Info}
	slices.SortStableFunc(
		e.Findings,
		func(a, b Finding) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) },
	)
}

func (e *examination) diagnoseHooks() {
	if !slices.ContainsFunc(e.Hooks, func(h Hook) bool { return h.Configured }) {
		e.find(Error, "integration.none-configured", "No integration configured",
			"No coding agent sends its calls to safety-net.",
			"Run `safety-net install --all`, or cure the findings of an agent that has it.")
	}
	for _, hook := range e.Hooks {
		find := func(severity, id, title, detail, fix string) {
			f := e.find(severity, id, title, detail, fix)
			f.Integration, f.Path = hook.Platform, hook.ConfigPath
		}
		reinstall := "`safety-net install " + hook.Status.Agent.Flags[0] + "`"
		switch {
		case hook.Status.Err != nil:
			find(Error, "integration.inspection-failed", hook.Name+" inspection failed", hook.Status.Err.Error(),
				"Correct the file, and run "+reinstall+".")
		case hook.ProbeErr != nil && hook.Method == installer.Marketplace:
			find(Error, "integration.probe-failed", "The plugin in "+hook.Name+" does not work", hook.ProbeErr.Error(),
				"Approve or reinstall the plugin. Or remove it, and run "+reinstall+".")
		case hook.ProbeErr != nil:
			find(Error, "integration.probe-failed", "The hook in "+hook.Name+" does not work", hook.ProbeErr.Error(),
				"Run "+reinstall+".")
		case hook.AgentFound && hook.State == installer.NotInstalled:
			find(Warning, "integration.unprotected", hook.Name+" is not protected",
				"It is on this machine, without the guard.", "Run "+reinstall+".")
		}
		for _, problem := range hook.Status.Off {
			find(Warning, "integration.disabled", "Nothing is enforced in "+hook.Name, problem.Text, problem.Fix)
		}
		for _, problem := range hook.Status.Warnings {
			find(Warning, "integration.drift", hook.Name+" needs attention", problem.Text, problem.Fix)
		}
	}
}

func (e *examination) diagnosePrograms() {
	if e.System.Installed == nil { // each agent that needs it has said so
		return
	}
	if newer := e.in.Newer(); newer != "" {
		e.find(Info, "program.newer", "Agents call a newer version",
			"They call "+newer+", and this is "+e.in.Version+".", "Use "+e.in.Site.Full.Path+".")
	} else if stale, err := e.in.StalePrograms(); err == nil && len(stale) > 0 {
		e.find(Warning, "program.stale", "Agents call another build",
			fmt.Sprintf("The installed program (%s) is not this one (%s).", *e.System.Installed, e.in.Version),
			"Run `"+self.Program(e.in.Site.Host, e.in.Source)+" update`.").Path = stale[0]
	}
}

func (e *examination) diagnoseConfig() {
	reported := map[string]bool{}
	for _, scope := range []string{policy.User, policy.Project} {
		if config := e.policy.RuleConfig(scope); config.Exists && !config.Valid {
			e.find(Error, "config."+scope+"-invalid", "The "+scope+"'s rule configuration is invalid",
				strings.Join(config.Errors, "\n"),
				"Correct it, and run `safety-net rule verify`.").Path = config.Path
			for _, text := range config.Errors {
				reported[text] = true
			}
		}
		if at, ok := e.policy.Location(scope); ok {
			e.Leftovers = append(e.Leftovers, manage.Editor{Host: e.in.Site.Host, Location: at}.Leftovers()...)
		}
	}
	rest := slices.DeleteFunc(e.policy.Problems.Strings(), func(text string) bool { return reported[text] })
	if len(rest) > 0 {
		e.find(Warning, "config.runtime-degraded", "Part of the configuration is not in force",
			strings.Join(rest, "\n"), "Correct it. What is valid applies meanwhile.")
	}
	if len(e.Leftovers) > 0 {
		e.find(Info, "config.v2-leftovers", "Rulebook lock and cache leftovers detected",
			"Nothing reads these now: "+strings.Join(e.Leftovers, ", "),
			"Run `safety-net rule sync` (add `--global` for user scope) to migrate them, then rerun doctor.")
	}
	if scope := e.in.Site.Host.Getenv("CC_SAFETY_NET_AUDIT_SCOPE"); scope != "" && !word.In(scope, "all blocked") {
		e.find(Warning, "environment.audit-scope-invalid", "CC_SAFETY_NET_AUDIT_SCOPE is not understood",
			"Allowed commands are not being logged.", "Set it to all or blocked.")
	}
}

func (e *examination) diagnosePosture() {
	if weakened := e.EffectiveSafety.Weakened; len(weakened) > 0 {
		e.find(Warning, "posture.rule-overrides-weaken-preset", "Rule overrides weaken the selected preset",
			"These rules do less than the level gives them: "+strings.Join(weakened, ", "),
			"Remove the overrides that you do not need.")
	}
	if e.policy.DestructiveOff {
		e.find(Warning, "posture.destructive-protection-off", "Destructive commands are allowed",
			"Only the catastrophic ones are stopped.", "Set destructive_command_protection.enabled to true.")
	}
	if e.policy.SecretsOff {
		e.find(Warning, "posture.secret-protection-off", "Secrets are not protected", "Agents may read and print them.",
			"Set secret_protection.enabled to true.")
	}
	e.diagnoseProbes()
	var pending []string
	for _, loosening := range e.policy.Pending() {
		pending = append(pending, loosening.Text)
	}
	if len(pending) > 0 {
		e.find(Info, "config.project-untrusted", "The project's loosenings are not in force",
			strings.Join(pending, "\n"), "Review them with `safety-net policy trust`.")
	}
	for _, d := range e.Posture.Directories {
		if d.Status == "unsafe" {
			e.find(Error, "posture."+d.Kind+"-directory-unsafe", "The "+d.Kind+" directory is unsafe",
				d.Path+": "+strings.Join(d.Issues, ", "),
				"Make it a real folder that you own, and that nobody else can write to.").Path = d.Path
		}
	}
}

// diagnoseProbes reports what the policy lets through although its main switch is on.
func (e *examination) diagnoseProbes() {
	if e.policy.Observing { // That has a finding of its own.
		return
	}
	var allowed []string
	if !e.policy.DestructiveOff {
		allowed = append(allowed, e.Posture.Probes.Destructive.Allowed...)
	}
	if !e.policy.SecretsOff {
		allowed = append(allowed, e.Posture.Probes.Secrets.Allowed...)
	}
	if len(allowed) > 0 {
		e.find(Warning, "posture.probes-allowed", "The policy lets harmful commands pass", strings.Join(allowed, "\n"),
			"To see which setting allows one, run `safety-net explain "+self.Quote(e.in.Site.Host, allowed[0])+"`.")
	}
}

func (e *examination) diagnoseStorage() {
	if err := audit.Prune(audit.Folder(e.in.Site.Host), e.policy, e.now); err != nil {
		e.find(Warning, "audit.prune-failed", "Old log files cannot be deleted", err.Error(),
			"Check the log folder's permissions.")
	}
	if e.places.Project == "" || !e.policy.Checkpoints.Enabled {
		return
	}
	store := checkpoint.OfProject(e.places, e.policy.Checkpoints)
	if entries, gains := store.WouldGainFromMonitor(); gains {
		e.find(Info, "checkpoint.slow", "Checkpoints of this project could be quicker",
			fmt.Sprintf("Each shell call waits for a scan of %d files and folders.", entries),
			"With git 2.56 or later, run `git config core.fsmonitor true` and then `git status`, "+
				"which starts git's file-system monitor.")
	}
	for _, problem := range store.Health() {
		e.find(Warning, "checkpoint.failed", "Checkpoints of this project are incomplete", problem,
			"See what is saved with `safety-net list --verify`.")
	}
}
