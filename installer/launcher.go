package installer

import (
	"fmt"
	"strings"

	"safety-net/core/agent"
	"safety-net/core/agent/layout"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// A checked-in entry runs on machines that it knows nothing about. So in place of a path it
// has a launcher: a shell function that looks for the program, and has an answer of its own
// if there is none. The function stands in the entry itself, and not in a script, so that
// no agent has to find the project's root, and Codex's approval of the entry covers it all.

const (
	launcherStart = "safety_net() { "
	launcherEnd   = "}; safety_net"

	howToInstall  = "Install it, so that safety-net-hook is on PATH or in ~/.cc-safety-net/bin."
	missingNotice = "safety-net is not installed here, so this project's tool calls are not checked. " + howToInstall
	requirement   = "this project requires safety-net"
	missingStop   = "BLOCKED: " + requirement + ", which is not installed here. Tell the user. " + howToInstall
)

// launcher starts one of our programs. Where that is missing, it answers as the hook would with a reply.
func launcher(name string, a agent.Agent, missing agent.Reply) agent.Program {
	output := a.Encode(a.Info().Features.Fit(missing))
	printed, said := strings.TrimSpace(string(output.Stdout)), strings.TrimSpace(output.Stderr)
	inHome := "/" + place.OwnFolder + "/bin/" + name

	// A tilde, unlike $HOME, is not filled in by agents that expand variables in their settings.
	shell := launcherStart + "export " + agent.EntryVariable + "=project; for program in ~" + inHome + " " +
		word.Quote(layout.ManagedFolder.Linux+"/bin/"+name, layout.ManagedFolder.Mac+"/bin/"+name, name) +
		`; do command -v "$program" >/dev/null && exec "$program" "$@"; done; cat >/dev/null; `
	powerShell := "function safety_net { $env:" + agent.EntryVariable + " = 'project'; " +
		`$program = Get-Command "$HOME` + inHome + `.exe", '` + layout.ManagedFolder.Windows + "/bin/" + name + ".exe', " +
		name + " -ErrorAction Ignore | Select-Object -First 1; if ($program) { & $program @args; exit $LASTEXITCODE }; "
	inQuotes := strings.NewReplacer("'", "''").Replace
	if printed != "" {
		shell += `printf '%s\n' ` + word.Quote(printed) + "; "
		powerShell += "'" + inQuotes(printed) + "'; "
	}
	if said != "" {
		shell += `printf '%s\n' ` + word.Quote(said) + " >&2; "
		powerShell += "[Console]::Error.WriteLine('" + inQuotes(said) + "'); "
	}
	end := fmt.Sprintf("exit %d; %s", output.Exit, launcherEnd)
	return agent.Program{Path: name, Shell: shell + end, PowerShell: powerShell + end}
}

// checkedInSetup is an agent's setup with a launcher in each entry. Where the program is
// missing, the start of a session says so, a call runs unless it is required, and the
// other events pass in silence.
func (in *Installer) checkedInSetup(a agent.Agent) agent.Setup {
	anywhere := *in.Site.Host
	anywhere.Windows = false // The file is the same whichever system writes it.
	site := agent.Site{Host: &anywhere, Project: in.Site.Project, CheckedIn: true}
	onCall, onStart := agent.Reply{}, agent.Reply{Kind: agent.SessionStart, Notice: missingNotice, Note: missingNotice}
	if in.Require {
		onCall = agent.Reply{Verdict: rule.Deny, Message: missingStop}
		onStart.Notice, onStart.Note = missingStop, ""
	}
	site.Full, site.Hook = launcher("safety-net", a, onStart), launcher("safety-net-hook", a, onCall)
	setup := a.Setup(site)
	site.Hook = launcher("safety-net-hook", a, agent.Reply{Kind: agent.TurnEnd})
	for i, entry := range a.Setup(site).Settings.Entries {
		if entry.Report != "" {
			setup.Settings.Entries[i] = entry
		}
	}
	return setup
}

// launched is the program that a launcher would start on this machine, and its arguments.
// It is nil for any other line.
func launched(h *host.Host, line string) []string {
	body, arguments, found := strings.Cut(line, launcherEnd+" ")
	if !found || !strings.HasPrefix(body, launcherStart) {
		return nil
	}
	program := "safety-net"
	if strings.Contains(body, "/bin/safety-net-hook") {
		program = "safety-net-hook"
	}
	for _, folder := range []string{place.StateFolder(h), layout.ManagedFolder.On(h)} {
		if path := folder + "/bin/" + program; runnable(path) {
			program = path
			break
		}
	}
	return append([]string{program}, strings.Fields(arguments)...)
}
