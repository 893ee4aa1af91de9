package dashboard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/guard/explain"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/proposal"
)

// draft is the edits that a browser holds for one policy.json.
type draft struct {
	*proposal.Stored
	Edits proposal.Values
	// Stale is set when the file has changed since the edits began.
	Stale bool
	file  *configfile.File
}

func readDraft(r *request) (*draft, error) {
	stored, err := proposal.Read(r.places, cmp.Or(r.FormValue("scope"), policy.User))
	if err != nil {
		return nil, err
	}
	d := &draft{Stored: stored, Stale: r.FormValue("revision") != stored.Revision}
	if err := json.Unmarshal([]byte(cmp.Or(r.FormValue("edits"), "{}")), &d.Edits); err != nil {
		return nil, fmt.Errorf("the edits are not a JSON object of strings: %w", err)
	}
	d.file, err = stored.Draft(d.Edits)
	return d, err
}

// load reads the policy that saving the draft would put in force.
func (d *draft) load(places *place.Map) *policy.Policy {
	if len(d.Edits) == 0 {
		return policy.Load(places)
	}
	return policy.ForDraft(places, d.Scope, d.file).Load(places)
}

type policyView struct {
	frame
	*draft
	// Drafted is the policy under the draft, and Invalid what is wrong with that.
	Drafted *policy.Policy
	Invalid configfile.Problems
	JSON    string

	Destructive, Secrets []ruleGroup
	Test                 *explain.Result
	// Trusted is set when consent is on record, and Loosened identifies what it would be given to.
	Trusted  bool
	Loosened string
}

func (s *Server) policy(r *request) (reply, error) {
	if policy.Root(r.places) == "" { // as after switching from a project to the home folder
		r.Form.Set("scope", policy.User)
	}
	d, err := readDraft(r)
	if err != nil {
		return reply{}, err
	}
	v := &policyView{frame: s.frame(r, "Policy", "What is denied, what asks first, and where each setting comes from."), draft: d}
	v.Drafted, v.JSON = d.load(r.places), strings.TrimSpace(d.file.Root.Raw)
	policy.ReadSettings(s.host, d.file, d.Scope)
	v.Invalid, v.Stale = d.file.Problems, d.Stale && len(d.Edits) > 0
	v.Destructive, v.Secrets = v.ruleGroups()
	recorded, _ := policy.Trusted(r.places) // the frame shows a broken record
	v.Trusted, v.Loosened = len(recorded) > 0, revisionOf(v.Policy.Trustable())
	if subject := r.FormValue("test"); strings.TrimSpace(subject) != "" {
		decision := guard.CheckWith(s.host, testCall(r.FormValue("as"), subject, r.project.Root), func(*place.Map) *policy.Policy { return v.Drafted })
		if decision.Policy == nil {
			return reply{}, fmt.Errorf("the call could not be checked: %w", decision.Failure)
		}
		result := explain.Of(&decision)
		v.Test = &result
	}
	return reply{"policy", v}, nil
}

func testCall(kind, subject, dir string) call.Call {
	c := guard.Command(subject, dir)
	c.Root = dir
	switch kind {
	case "powershell":
		c.Scripts[0].Dialect = call.PowerShell
	case "read":
		c.Scripts, c.Files = nil, []call.File{{Action: call.Read, Path: subject}}
	case "write":
		c.Scripts, c.Files = nil, []call.File{{Action: call.Write, Path: subject}}
	}
	return c
}

// Guardrails lists the settings in force that come from guardrails.json files.
func (v *policyView) Guardrails() policy.Settings {
	return slices.DeleteFunc(slices.Clone(v.Drafted.Settings), func(s policy.Setting) bool { return !strings.HasSuffix(s.File, "/guardrails.json") })
}
