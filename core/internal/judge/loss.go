package judge

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// loss is a kind of recursive delete. cc-safety-net has a rule id for each loss and
// each means of causing it, and users' policies name those ids.
type loss uint8

const (
	rootOrHome loss = iota
	gitMetadata
	wholeProject
	outside
	inHome // in a session that has no project
	unknownTarget
	insideProject
)

var (
	byRm = [...]string{
		rootOrHome:    rule.RmRecursiveForceRootOrHome,
		gitMetadata:   rule.RmGitMetadata,
		wholeProject:  rule.RmRecursiveForceCwdSelf,
		outside:       rule.RmRecursiveForceOutsideCwd,
		inHome:        rule.RmRecursiveForceHomeCwd,
		unknownTarget: rule.RmRecursiveForceDynamicTarget,
		insideProject: rule.RmRecursiveForceParanoid,
	}
	byPowerShell = [...]string{
		rootOrHome:    rule.PowerShellRemoveItemRecursiveForceRootOrHome,
		gitMetadata:   rule.PowerShellRemoveItemGitMetadata,
		wholeProject:  rule.PowerShellRemoveItemRecursiveForceCwdSelf,
		outside:       rule.PowerShellRemoveItemRecursiveForceOutsideCwd,
		inHome:        rule.PowerShellRemoveItemRecursiveForceHomeCwd,
		unknownTarget: rule.PowerShellRemoveItemRecursiveForceDynamicTarget,
		insideProject: rule.PowerShellRemoveItemRecursiveForceParanoid,
	}
	byCmd = [...]string{
		rootOrHome:    rule.CmdRecursiveDeleteRootOrHome,
		gitMetadata:   rule.CmdRecursiveDeleteGitMetadata,
		wholeProject:  rule.CmdRecursiveDeleteCwdSelf,
		outside:       rule.CmdRecursiveDeleteOutsideCwd,
		inHome:        rule.CmdRecursiveDeleteHomeCwd,
		unknownTarget: rule.CmdRecursiveDeleteDynamicTarget,
		insideProject: rule.CmdRecursiveDeleteParanoid,
	}
)

// ruleFor is the id of the rule for a loss that e causes.
func ruleFor(l loss, e effect.Effect) string {
	isWide := l == wholeProject || l == outside || l == inHome
	fromInput := l == unknownTarget && strings.Contains(e.Path, word.Input)
	switch {
	case e.Via == effect.ViaPowerShell && l == rootOrHome && !e.Recursive:
		return rule.PowerShellRemoveItemRootOrHome
	case e.Via == effect.ViaPowerShell && fromInput:
		return rule.PowerShellRemoveItemPipelineDynamicTarget
	case e.Via == effect.ViaPowerShell:
		return byPowerShell[l]
	case e.Via == effect.ViaCmd:
		return byCmd[l]
	case e.Via == effect.ViaMirror && isWide:
		return rule.RsyncDelete
	case e.Via == effect.ViaFind && isWide:
		return rule.FindDelete
	case e.Via == effect.ViaFindExec && isWide:
		return rule.FindExecRmRecursiveForce
	case (e.Via == effect.ViaFind || e.Via == effect.ViaFindExec) && l == gitMetadata:
		return rule.FindDeleteGitMetadata
	case e.Via == effect.ViaXargs && fromInput:
		return rule.XargsRmRecursiveForceDynamic
	case e.Via == effect.ViaParallel && fromInput:
		return rule.ParallelRmRecursiveForceDynamic
	}
	return byRm[l]
}

func (j *Judge) lose(l loss, e effect.Effect) { j.flag(ruleFor(l, e), e) }
