package tasks

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	templates "text/template/parse"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// goTemplate fills in the templates of a Taskfile. Go's parser reads them, but its
// evaluator knows nothing of holes. Every value is text here, and the items of a list
// are its lines. The body of a loop is kept once.
type goTemplate struct {
	p      trace.Process
	ways   *trace.Ways
	values map[string]string
}

func (g *goTemplate) set(name, value string) { g.values[name] = value }

func (g *goTemplate) variable(name string) string {
	if value, isSet := g.values[name]; isSet {
		return value
	}
	return g.p.Getenv(name)
}

func (g *goTemplate) render(template string) string {
	if !strings.Contains(template, "{{") {
		return template
	}
	g.p.Spend(len(template) / trace.BytesPerWork)
	tree := templates.New("")
	tree.Mode = templates.SkipFuncCheck
	if _, err := tree.Parse(template, "", "", map[string]*templates.Tree{}); err != nil {
		return template
	}
	return g.value(tree.Root)
}

func (g *goTemplate) value(n templates.Node) string {
	defer g.p.Descend().End()
	switch n := n.(type) {
	case *templates.ListNode:
		return g.list(n)
	case *templates.TextNode:
		return string(n.Text)
	case *templates.StringNode:
		return n.Text
	case *templates.NumberNode, *templates.BoolNode:
		return n.String()
	case *templates.FieldNode:
		return g.variable(strings.Join(n.Ident, "."))
	case *templates.VariableNode:
		return g.variable(strings.TrimPrefix(strings.Join(n.Ident, "."), "$."))
	case *templates.IdentifierNode:
		return g.function(n.Ident, nil)
	case *templates.ActionNode:
		return g.value(n.Pipe)
	case *templates.PipeNode:
		return g.pipeline(n)
	case *templates.IfNode:
		return g.branch(&n.BranchNode)
	case *templates.WithNode:
		return g.branch(&n.BranchNode)
	case *templates.RangeNode:
		for _, declared := range n.Pipe.Decl {
			g.set(declared.Ident[0], word.Given)
		}
		return g.value(n.List)
	}
	return word.Given
}

func (g *goTemplate) list(n *templates.ListNode) string {
	if n == nil {
		return ""
	}
	var out strings.Builder
	for _, part := range n.Nodes {
		text := g.value(part)
		g.p.Spend(len(text) / trace.BytesPerWork)
		out.WriteString(text)
	}
	return out.String()
}

func (g *goTemplate) branch(n *templates.BranchNode) string {
	if isTrue(g.value(n.Pipe), g.ways) {
		return g.value(n.List)
	}
	return g.value(n.ElseList)
}

// pipeline hands each command's result to the next, as its last argument.
func (g *goTemplate) pipeline(n *templates.PipeNode) string {
	var piped []string
	for _, command := range n.Cmds {
		function, isCall := command.Args[0].(*templates.IdentifierNode)
		if !isCall {
			piped = []string{g.value(command.Args[0])}
			continue
		}
		var args []string
		for _, arg := range command.Args[1:] {
			args = append(args, g.value(arg))
		}
		piped = []string{g.function(function.Ident, append(args, piped...))}
		g.p.Spend(len(piped[0]) / trace.BytesPerWork)
	}
	for _, declared := range n.Decl {
		g.set(declared.Ident[0], cmp.Or(piped...))
		return ""
	}
	return cmp.Or(piped...)
}

func (g *goTemplate) function(name string, args []string) string {
	holds := func(value string) bool { return isTrue(value, g.ways) }
	switch {
	case name == "exeExt" && g.p.Host().Windows:
		return ".exe"
	case name == "exeExt":
		return ""
	case len(args) == 0:
		return word.Name
	}
	first, last := args[0], args[len(args)-1]
	switch name {
	case "default", "or", "coalesce":
		if name == "default" {
			args = []string{last, first}
		}
		if at := slices.IndexFunc(args[:len(args)-1], holds); at >= 0 {
			return args[at]
		}
		return args[len(args)-1]
	case "and":
		return strconv.FormatBool(!slices.ContainsFunc(args, func(value string) bool { return !holds(value) }))
	case "not", "empty":
		return strconv.FormatBool(!holds(last))
	case "eq", "ne":
		return equal(first, last, name == "eq")
	case "env":
		return g.p.Getenv(last)
	case "joinPath":
		if word.Known(strings.Join(args, "")) {
			return path.Join(args...)
		}
		return strings.Join(args, "/")
	case "print":
		return strings.Join(args, "")
	case "printf":
		for _, arg := range args[1:] {
			first = strings.Replace(first, "%s", arg, 1)
		}
		return first
	case "list":
		return strings.Join(args, "\n")
	case "join":
		return applyTextFunction(g.p, "replace", last, "\n", first)
	case "catLines":
		return strings.ReplaceAll(last, "\n", " ")
	case "index":
		items := strings.Split(first, "\n")
		if at, err := strconv.Atoi(last); err == nil && at >= 0 && at < len(items) {
			return items[at]
		}
	}
	return applyTextFunction(g.p, name, last, first, args[len(args)/2])
}
