package checkpoint

import (
	"cmp"
	"errors"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint/internal/object"
	"safety-net/core/checkpoint/internal/scan"
	"safety-net/core/checkpoint/target"
	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/redact"
)

// After records the state that a call has left, in each root where [Before] saved it.
// It returns what the call has destroyed although no checkpoint has a copy. For a call
// that has no checkpoint, or whose result has come before, it only reads the ledger.
func After(places *place.Map, limits policy.Checkpoints, c *call.Call, failed bool) (losses []Loss, err error) {
	if !limits.Enabled {
		return nil, nil
	}
	roots := []string{target.ProjectRoot(places)}
	if places.Project == "" {
		roots = Roots(places)
	}
	// The call may have ended in another project than it began in.
	if declared := places.Host.Path(c.Root); declared != "" && !slices.Contains(roots, declared) {
		declared = places.Disk.Real(declared, true)
		roots = including(roots, cmp.Or(places.RepositoryOf(declared).Top, declared))
	}
	which := callOf(places, c)
	for i := 0; i < len(roots); i++ { // A checkpoint names the other roots of its call.
		s := For(places, roots[i], limits)
		if begun, found := s.awaitedLine(which); found {
			roots = including(roots, begun.Elsewhere...)
			more, trouble := s.recordResult(begun, failed)
			losses, err = append(losses, more...), errors.Join(err, trouble)
		}
	}
	return losses, err
}

// awaitedLine finds the line of a call that has had no result yet. A call is known by
// its id, or else by its text, and then only within the present turn.
func (s *Store) awaitedLine(which Call) (*Line, bool) {
	mark := field("callId", which.ID)
	if which.ID == "" {
		mark = field("sessionId", which.Session)
	}
	ended := map[string]bool{}
	for l := range s.recentLines(mark) {
		switch {
		case l.Session != which.Session:
		case l.Event == Prompt || l.Event == TurnEnd:
			return nil, false
		case l.Event == Result:
			ended[l.Key] = true
		case which.ID != "" || l.Summary == which.Summary:
			return l, !ended[l.Key]
		}
	}
	return nil, false
}

func (s *Store) recordResult(begun *Line, failed bool) (losses []Loss, err error) {
	arrived := time.Now()
	session, err := s.Open(s.patience(s.problem()))
	if err != nil {
		return nil, unlessHarmless(err, begun)
	}
	needsScan := !begun.Tree.IsZero() && begun.Reach != OnlyClaims
	if needsScan && ProgramFinishes && session.isSlowToScan() && session.postpone(begun, failed, arrived) {
		err = session.Close()
		if err == nil && !s.startFinisher() {
			s.Settle()
		}
		return nil, unlessHarmless(err, begun)
	}
	var tree *scan.Tree
	if needsScan {
		tree, err = session.scanAfter(arrived)
	}
	if err == nil {
		session.state.HearsResults = true
		err = session.End(begun, tree, failed)
	}
	if err == nil && begun.HasUnsaved {
		losses, err = session.lossesSince(begun.Record, tree)
	}
	session.failed = err != nil
	return losses, unlessHarmless(errors.Join(err, session.closeAndCatchUp(Result)), begun)
}

// unlessHarmless drops an error that hides no loss. The step then counts as one without
// a result, and the next call's checkpoint tells the user if the store is in trouble.
func unlessHarmless(err error, begun *Line) error {
	if !begun.HasUnsaved {
		return nil
	}
	return err
}

func (s *Session) scanAfter(arrived time.Time) (*scan.Tree, error) {
	return s.scan(s.paceAfter(arrived))
}

// paceAfter leaves the backlog and a new generation to the next call.
func (s *Session) paceAfter(arrived time.Time) pace {
	quick := s.paceOfCall(arrived)
	quick.doesBacklog, quick.mayRotate = false, false
	return quick
}

// End enters the result of a step: a scan, which may be nil, and the present state of
// the step's own paths where the scan lacks them.
func (s *Session) End(begun *Line, tree *scan.Tree, failed bool) error {
	targets, err := s.targetsAfter(begun)
	if err != nil {
		return err
	}
	_, err = s.save(resultOf(begun, failed), tree, targets, false)
	return err
}

func resultOf(begun *Line, failed bool) *Line {
	l := &Line{Step: Step{Key: begun.Key}, Failed: failed}
	l.Event, l.Number, l.Call = Result, begun.Number, Call{ID: begun.Call.ID, Session: begun.Session}
	return l
}

func (s *Session) targetsAfter(begun *Line) (targets []target.Target, err error) {
	risk, lists := target.Touched, []object.ID{begun.Targets}
	if begun.Reach == OnlyClaims {
		risk, lists = target.Likely, append(lists, begun.Claims)
	}
	seen := map[string]bool{}
	for _, id := range lists {
		entries, err := s.entries(id)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			// The walk of a folder takes in the folders below it. A file is named in any
			// case, so that its absence is recorded.
			isCovered := seen[e.Name] || seen[path.Dir(e.Name)] && e.Kind == object.Folder
			if !isCovered {
				targets = append(targets, target.Target{Root: s.Root, Path: paths.Child(s.Root, e.Name), Risk: risk})
			}
			seen[e.Name] = true
		}
	}
	return targets, nil
}

func (s *Session) entries(id object.ID) (iter.Seq2[int, object.Entry], error) {
	var text strings.Builder
	var err error
	if !id.IsZero() {
		err = s.objects.Copy(&text, id)
	}
	return object.Entries(text.String()), err
}

// Prompted records what the user has asked a session for, cut short and redacted.
func Prompted(places *place.Map, limits policy.Checkpoints, c *call.Call, text string) error {
	summary, _ := redact.Cut(text, 200)
	return recordTurn(places, limits, Prompt, Call{Agent: c.Agent, Session: short(c.Session), Summary: summary})
}

// TurnEnded records that an agent has stopped work. What changes after it is the user's.
func TurnEnded(places *place.Map, limits policy.Checkpoints, c *call.Call) error {
	return recordTurn(places, limits, TurnEnd, Call{Agent: c.Agent, Session: short(c.Session)})
}

// recordTurn scans only if a call has had no result, since only then is it not known
// where the agent's changes end.
func recordTurn(places *place.Map, limits policy.Checkpoints, event string, who Call) error {
	s := For(places, cmp.Or(target.ProjectRoot(places), places.Home), limits)
	if !limits.Enabled || s.isInsideStores() {
		return nil
	}
	arrived := time.Now()
	needsScan, lacksPrompt := s.presentTurn(who.Session)
	if event == TurnEnd && !needsScan && !lacksPrompt {
		return nil
	}
	session, err := s.Open(s.patience(s.problem()))
	if err != nil {
		return err
	}
	var tree *scan.Tree
	if needsScan && session.state.Entries > 0 {
		tree, err = session.scanAfter(arrived)
	}
	if err == nil {
		_, err = session.save(&Line{Record: Record{Event: event, Call: who}}, tree, nil, false)
	}
	session.failed = err != nil
	return errors.Join(err, session.closeAndCatchUp(event))
}

// presentTurn reports whether a call of a session's present turn has had no result, and
// whether the turn has calls but no prompt. Only its end then tells it from the next.
func (s *Store) presentTurn(session string) (awaitsResult, lacksPrompt bool) {
	ended := map[string]bool{}
	for l := range s.recentLines(field("sessionId", session)) {
		switch {
		case l.Session != session:
		case l.Event == Prompt || l.Event == TurnEnd:
			return awaitsResult, lacksPrompt && l.Event == TurnEnd
		case l.Event == Result:
			ended[l.Key] = true
		default:
			awaitsResult, lacksPrompt = awaitsResult || !ended[l.Key], true
		}
	}
	return awaitsResult, lacksPrompt
}
