package program

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/agent/call"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
)

// comparesWorkTree reports whether git diff is given only paths, and perhaps HEAD.
func (g *gitCommand) comparesWorkTree() bool {
	revisions := withoutFirst(g.Operands, "HEAD")
	if g.Dashes >= 0 {
		revisions = withoutFirst(g.Operands[:g.Dashes], "HEAD")
	}
	isRevision := func(name string) bool { return !g.Exists(name) }
	return !g.Has("--cached --staged --no-index -R") && !slices.ContainsFunc(revisions, isRevision)
}

func patch(c command) {
	diff := c.Input()
	if name := cmp.Or(c.Value("-i"), c.Operand(1)); name != "" {
		diff, _ = c.Peek(name)
	}
	p := c.In(cmp.Or(c.Value("-d"), "."))
	switch {
	case c.Has("--dry-run"):
	case c.Has("-o") || len(c.Operands) > 0:
		p.Edit(cmp.Or(c.Value("-o"), c.Operand(0)))
	case c.Has("-R --reverse") && c.HasLabel(diff, trace.WorkTreeDiff):
		c.Run("git", "restore", ".")
	default:
		applyDiff(p, diff, atoi(c.Value("-p"), 0))
	}
}

// applyPatch is the command that Codex gives its shell, with a patch as its operand or input.
func applyPatch(c command) {
	for _, file := range call.ReadPatch(c.FillIn(cmp.Or(c.Operand(0), c.Input()))) {
		switch file.Action {
		case call.Write:
			c.Write(file.Path, file.New)
		case call.Delete:
			c.Delete(file.Path, false)
		case call.Move:
			c.Move(trace.Transfer{From: file.Path, To: file.To})
		default:
			c.Edit(file.Path)
		}
	}
	printUnknown(c.Invocation)
}

// gitApply only uses its operands: git quotes nothing from a file that is no patch.
func gitApply(g *gitCommand) {
	g.Use(g.Operands...)
	if g.Has("--check --stat --numstat --summary --cached") && !g.Has("--apply") {
		return
	}
	p, strip := g.In(cmp.Or(g.Value("--directory"), ".")), 1
	if g.Has("-p") {
		strip = atoi(g.Value("-p"), 0)
	}
	if g.Has("-R") && g.HasLabel(g.Input(), trace.WorkTreeDiff) {
		g.discards(effect.RestorePaths, effect.Target{})
	}
	applyDiff(p, g.Input(), strip)
	for _, name := range g.Operands {
		diff, _ := g.Peek(name)
		applyDiff(p, diff, strip)
	}
}

// applyDiff reports an edit of each file that a unified diff names, less the
// first strip folders.
func applyDiff(p trace.Process, diff string, strip int) {
	var previous string
	for line := range strings.Lines(p.FillIn(diff)) {
		if strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ ") {
			name := diffName(line)
			if name == "/dev/null" {
				name = diffName(previous)
			}
			parts := strings.SplitN(name, "/", strip+1)
			p.Edit(parts[len(parts)-1])
		}
		previous = line
	}
}

func diffName(header string) string {
	name, _, _ := strings.Cut(strings.TrimRight(header[len("+++ "):], "\r\n"), "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		return unquoted
	}
	return name
}
