package judge

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// loss is a kind of recursive delete. Its value ends the id of the rule for it.
type loss string

const (
	rootOrHome    loss = "root-or-home"
	gitMetadata   loss = "git-metadata"
	wholeProject  loss = "cwd-self"
	outside       loss = "outside-cwd"
	inHome        loss = "home-cwd"
	unknownTarget loss = "dynamic-target"
	insideProject loss = "paranoid"
)

// ruleFor is the id that cc-safety-net gives a loss caused by these means.
func ruleFor(l loss, e effect.Effect) string {
	filtered := l == wholeProject || l == outside || l == inHome
	switch {
	case e.Via == effect.ViaPowerShell && (l == gitMetadata || l == rootOrHome && !e.Recursive):
		return "powershell.remove-item-" + string(l)
	case e.Via == effect.ViaPowerShell && l == unknownTarget && strings.Contains(e.Path, word.Input):
		return "powershell.remove-item-pipeline-dynamic-target"
	case e.Via == effect.ViaPowerShell:
		return "powershell.remove-item-recursive-force-" + string(l)
	case e.Via == effect.ViaCmd:
		return "cmd.recursive-delete-" + string(l)
	case e.Via == effect.ViaMirror && filtered:
		return "rsync.delete"
	case e.Via == effect.ViaFind && filtered:
		return "find.delete"
	case e.Via == effect.ViaFindExec && filtered:
		return "find.exec-rm-recursive-force"
	case l == gitMetadata && (e.Via == effect.ViaFind || e.Via == effect.ViaFindExec):
		return "find.delete-git-metadata"
	case l == gitMetadata:
		return "rm.git-metadata"
	case e.Via == effect.ViaXargs && l == unknownTarget && strings.Contains(e.Path, word.Input):
		return "xargs.rm-recursive-force-dynamic"
	case e.Via == effect.ViaParallel && l == unknownTarget && strings.Contains(e.Path, word.Input):
		return "parallel.rm-recursive-force-dynamic"
	}
	return "rm.recursive-force-" + string(l)
}

func (j *Judge) lose(l loss, e effect.Effect) { j.flag(ruleFor(l, e), e) }
