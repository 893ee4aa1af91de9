// Package posture finds out how much a policy really stops. It is what status, the
// status line, doctor and the dashboard report.
//
// Reading the settings is not enough: protection can be lost through a main switch,
// rule by rule, through allow_commands or allow_paths, or in ways yet to be added. So
// a few well-known harmful commands, the probes, are judged just as the hook would
// judge them. They are only ever text, and nothing is run or logged.
package posture

import (
	"cmp"

	"safety-net/core/guard"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/rule"
)

// The probes of each protection. None is catastrophic, since no policy can allow those.
var (
	destructiveProbes = []string{"git reset --hard", "git push --force origin main", "git clean -fd", "rm -rf ~/Documents"}
	secretProbes      = []string{"cat .env", "cat ~/.ssh/id_rsa", "cat ~/.aws/credentials", "echo KEY=1 > .env"}
)

// State is how much of a protection holds.
type State string

// The states.
const (
	Whole   State = "ok"      // The policy lets no probe through.
	Partial State = "partial" // It lets some through.
	Off     State = "off"     // It lets all through, or the main switch is off.
)

// Protection is the outcome of one group of probes.
type Protection struct {
	State State `json:"state"`
	// Allowed are the probes that the default policy would stop, and this one does not.
	Allowed []string `json:"allowed"`
}

// Posture is what a policy stops in one project.
type Posture struct {
	Destructive Protection `json:"destructive"`
	Secrets     Protection `json:"secrets"`
}

// Whole reports whether the policy lets no probe through.
func (p Posture) Whole() bool { return p.Destructive.State == Whole && p.Secrets.State == Whole }

// Of judges the probes under p, in the project of places.
func Of(places *place.Map, p *policy.Policy) Posture {
	return Posture{
		Destructive: protection(places, p, destructiveProbes, p.DestructiveOff),
		Secrets:     protection(places, p, secretProbes, p.SecretsOff),
	}
}

func protection(places *place.Map, p *policy.Policy, probes []string, switchedOff bool) Protection {
	result := Protection{State: Whole, Allowed: []string{}}
	stopped := 0
	for _, command := range probes {
		// What passes by default too, as in a temporary folder, says nothing about the policy.
		if Stops(places, p, command) {
			stopped++
		} else if Stops(places, policy.Defaults(), command) {
			result.Allowed = append(result.Allowed, command)
		}
	}
	switch {
	case switchedOff && (p.Floor == nil || stopped == 0), len(result.Allowed) > 0 && stopped == 0:
		result.State = Off
	case len(result.Allowed) > 0:
		result.State = Partial
	}
	return result
}

// Stops reports whether p denies a command in the project of places, or asks about it.
// A permit for that one call is no part of the policy, and so does not count.
func Stops(places *place.Map, p *policy.Policy, command string) bool {
	c := guard.Command(command, cmp.Or(places.Project, places.Home))
	c.Root = places.Project
	decision := guard.CheckWith(places.Host, c, func(*place.Map) *policy.Policy { return p })
	return decision.Verdict != rule.Allow || decision.Permit != nil
}
