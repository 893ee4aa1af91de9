package doctor

import (
	"strings"

	"safety-net/core/policy"
)

// diagnoseTeam reports on trial mode and the managed policy.
func (e *examination) diagnoseTeam() {
	p := e.policy
	if p.Observing {
		e.find(Warning, "posture.observing", "The policy is on trial", p.TrialNote(),
			`See what it would stop with `+"`safety-net logs --observed`"+`, and then set "mode" to "enforce".`,
		).Path = p.Settings.Find(policy.Mode).File
	}
	if p.Floor == nil {
		return
	}
	if err := p.Floor.Problems.Err(); err != nil {
		e.find(Error, "config.managed-invalid", "The managed policy is invalid", err.Error(),
			"Tell your administrator. Until it is corrected, nothing can be loosened.").Path = p.Files.ManagedFolder
	}
	var overruled []string
	for _, setting := range p.Overruled {
		overruled = append(overruled, setting.String())
	}
	if len(overruled) > 0 {
		e.find(Info, "config.overruled", "Some settings go below the managed policy", strings.Join(overruled, "\n"),
			"Remove them, or ask your administrator.").Path = p.Files.ManagedFolder
	}
	for _, path := range e.in.OpenToUsers(p.Files.ManagedFolder) {
		e.find(Error, "posture.managed-directory-unsafe", "Users can change the managed policy", path,
			"Give it to root, and let nobody else write to it.").Path = path
	}
}
