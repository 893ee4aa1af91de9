package judge

import (
	"slices"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// Proof lifts a stop.
//
// A rule goes by what an operation is, and most of the time nothing is at stake:
// the file that git would put back holds only this session's edits, or the database
// is one that the tests make afresh. So before a stop stands, the judge looks for
// proof of that. A fact that cannot be read is no proof, and neither is a name that
// does not exist, since the guard may be looking in the wrong place.
//
// Facts describe things before the call. An earlier command of the same call may
// change them, so each proof also looks at the operations that come first.

// proof is why nothing of the user's is at stake. The zero value is no proof.
type proof struct {
	fact string
	// discardsOwnWork is set when the session loses work of its own, which only the checkpoint keeps.
	discardsOwnWork bool
}

func (j *Judge) proofFor(r *rule.Rule, e effect.Effect) proof {
	if j.Policy.FailClosed || j.Policy.Insists(r) || e.Step.Guess != effect.Certain {
		return proof{}
	}
	switch r.ID {
	case rule.GitCheckoutDoubleDash, rule.GitCheckoutRefPath, rule.GitCheckoutAmbiguous,
		rule.GitRestoreUnstaged, rule.GitRestoreWorktree:
		return j.pathsHoldNoWork(e.Operation.Target)
	case rule.GitRebaseAbort, rule.GitMergeAbort:
		return j.abortIsSaved(e.Operation.Target)
	case rule.GitBranchForceDelete, rule.GitBranchForceMove:
		return j.branchHoldsNoWork(e)
	case rule.GitStashDrop:
		return j.stashIsOwn(e.Operation.Target)
	case rule.WriteOutsideProject, rule.RmOutsideProject, rule.RmRecursiveForceOutsideCwd:
		return j.savedInOtherWorkTree(e)
	case rule.DatabaseWipe, rule.DatabaseORMReset, rule.DatabaseTableWipe, rule.ContainerVolumeRemove:
		return j.isThrowaway(e)
	case rule.PackagePublish, rule.MessageSend, rule.MoneySend, rule.DeviceWipe:
		return j.isRehearsal(e)
	case rule.SharePublic:
		return j.isEmulated(e)
	case rule.QueuePurge:
		return j.isThrowaway(e)
	case rule.ServerFirewallClose:
		return j.admitsSSH(e)
	case rule.ProductionData:
		if e.Operation.Tool == "aws" { // A database server on loopback holds real data.
			return j.isEmulated(e)
		}
	case rule.CloudDelete, rule.ProductionDeploy, rule.InfrastructureUnreviewed, rule.InfrastructureDestroy,
		rule.ServiceConfiguration, rule.ServiceKeys:
		return j.isEmulated(e)
	}
	return proof{}
}

// earlier lists the operations with one of the verbs that the call performs before
// the effect that is being judged.
func (j *Judge) earlier(verbs ...effect.Verb) []effect.Effect {
	return withVerbs(j.operations[:j.passed], verbs)
}

func withVerbs(operations []effect.Effect, verbs []effect.Verb) []effect.Effect {
	var found []effect.Effect
	for _, e := range operations {
		if slices.Contains(verbs, e.Operation.Verb) {
			found = append(found, e)
		}
	}
	return found
}

// otherWorkTree is the top of the work tree, other than the project's, that holds a
// file. It is "" for a repository at home, which holds all kinds of things, and for
// files that are more than a project's own, such as a linked start-up file.
func (j *Judge) otherWorkTree(e effect.Effect) string {
	if e.Remote || !word.Verifiable(e.Path) || place.InAGitFolder(e.Path) {
		return ""
	}
	top := j.Facts.Repository(paths.Dir(e.Path)).Top
	if top == "" || j.Places.Of(top) != place.Outside || j.Places.AffectsEverything(e.Path) ||
		j.Places.AffectsEverything(e.Named) {
		return ""
	}
	return top
}

func (j *Judge) savedInOtherWorkTree(e effect.Effect) proof {
	top := j.otherWorkTree(e)
	if top == "" || e.Recursive && !j.Facts.IsFile(e.Path) || !j.Facts.WillSave(e) {
		return proof{}
	}
	return proof{fact: "the checkpoint of " + top + " saves it"}
}
