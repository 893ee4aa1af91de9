package dashboard

import (
	"cmp"
	"encoding/json"
	"errors"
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
//
// The browser keeps only the edits, and sends them with every request. The server reads
// the file afresh each time and puts the edits on top, so it has no state to go stale.
// With the edits come the file's revision when they began, and the value that each list
// had then, which lets a list that was also changed by hand be merged by entry.
type draft struct {
	*proposal.Stored
	Edits proposal.Values
	// Stale is set when the file has changed since the edits began.
	Stale bool
	file  *configfile.File
}

func readDraft(r *request) (*draft, error) {
	if r.FormValue("scope") == policy.Project && r.project.IsGone() {
		return nil, errors.New("the project's folder is gone, so bring it back first")
	}
	stored, err := proposal.Read(r.places, cmp.Or(r.FormValue("scope"), policy.User))
	if err != nil {
		return nil, err
	}
	d := &draft{Stored: stored, Stale: r.FormValue("revision") != stored.Revision}
	edits, err := valuesIn(r, "edits")
	if err != nil {
		return nil, err
	}
	bases, err := valuesIn(r, "bases")
	if err != nil {
		return nil, err
	}
	d.Edits = stored.Merge(edits, bases)
	d.file, err = stored.Draft(d.Edits)
	return d, err
}

func valuesIn(r *request, name string) (values proposal.Values, err error) {
	if err := json.Unmarshal([]byte(cmp.Or(r.FormValue(name), "{}")), &values); err != nil {
		return nil, fmt.Errorf("the %s are not a JSON object of strings: %w", name, err)
	}
	return values, nil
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
	// Trusted is set when consent is on record.
	Trusted bool
	// TrustRevision identifies the loosenings that the page offers to trust.
	TrustRevision string
}

func (s *Server) policy(r *request) (reply, error) {
	// The user may have switched from a project to the home folder, or to one that is gone.
	if policy.Root(r.places) == "" || r.project.IsGone() {
		r.Form.Set("scope", policy.User)
	}
	d, err := readDraft(r)
	if err != nil {
		return reply{}, err
	}
	const lead = "What is denied, what asks first, and where each setting comes from."
	v := &policyView{frame: s.frame(r, "Policy", lead), draft: d}
	v.Drafted, v.JSON = d.load(r.places), strings.TrimSpace(d.file.Root.Raw)
	policy.ReadSettings(s.host, d.file, d.Scope) // This notes the draft's problems.
	v.Invalid, v.Stale = d.file.Problems, d.Stale && len(d.Edits) > 0
	v.Destructive, v.Secrets = v.ruleGroups()
	recorded, _ := policy.Trusted(r.places) // The frame shows a broken record.
	v.Trusted, v.TrustRevision = len(recorded) > 0, revisionOf(v.Policy.Trustable())
	if subject := r.FormValue("test"); strings.TrimSpace(subject) != "" {
		drafted := func(*place.Map) *policy.Policy { return v.Drafted }
		decision := guard.CheckWith(s.host, testCall(r.FormValue("as"), subject, r.project.Root), drafted)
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
	isFromPolicy := func(s policy.Setting) bool { return !strings.HasSuffix(s.File, "/guardrails.json") }
	return slices.DeleteFunc(slices.Clone(v.Drafted.Settings), isFromPolicy)
}
