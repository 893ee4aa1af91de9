package script

import (
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// A Rakefile is Ruby whose top level only declares tasks. Once that has been read, the task
// that was asked for runs after its prerequisites. A task that the file does not declare is
// handed to rake again, whose model knows the project's other files and Rails' own tasks.

// rakeTasks is what a Rakefile has declared so far.
type rakeTasks struct {
	namespace string // that is being declared, with its closing colon
	byName    map[string]*rakeTask
}

type rakeTask struct {
	prerequisites []string
	actions       []*function
	isInvoked     bool
}

func declareNamespace(c *call) value {
	if c.program.Task == "" {
		return unknownCall(c)
	}
	outer := c.rake.namespace
	c.rake.namespace += c.word(0) + ":"
	c.yield(value{})
	c.rake.namespace = outer
	return value{}
}

// declareTask reads `task :name`, `task name: needs` and `task :name, [:argument] => needs`.
// Declaring a task again adds to it.
func declareTask(c *call) value {
	if c.program.Task == "" || len(c.args.items) == 0 {
		return unknownCall(c)
	}
	name := c.args.key(0)
	if name == "" {
		name = c.word(0)
	}
	task := c.rake.named(c.rake.namespace + name)
	for i, arg := range c.args.items {
		if arg.kind == functionKind {
			task.actions = append(task.actions, arg.fn)
		} else if c.args.key(i) != "" {
			task.prerequisites = append(task.prerequisites, wordsOf(arg.itemsOrSelf())...)
		}
	}
	return value{}
}

func (r *rakeTasks) named(name string) *rakeTask {
	if r.byName == nil {
		r.byName = map[string]*rakeTask{}
	}
	if r.byName[name] == nil {
		r.byName[name] = &rakeTask{}
	}
	return r.byName[name]
}

// findTask is Rake::Task[name], which does nothing until it is invoked.
func findTask(c *call) value {
	return value{kind: partialKind, list: listOf(symbol("Rake.application.invoke_task"), c.arg(0)).list}
}

// invokeFound is the method invoke.
func invokeFound(c *call) value {
	if c.arg(0).kind != partialKind {
		return unknownMethod(c)
	}
	return c.callPartial(c.arg(0).list, &list{}, span{})
}

func invokeByName(c *call) value {
	c.requireTask(c.word(0), "", c.written)
	return value{}
}

// runTask traces a task that this file declares, once.
func (m *machine) runTask(name string) {
	task := m.rake.byName[name]
	if task == nil || task.isInvoked {
		return
	}
	task.isInvoked = true
	for _, needed := range task.prerequisites {
		m.deeper(func() { m.requireTask(needed, name, "task "+name+" => "+needed) })
	}
	for _, action := range task.actions {
		m.invoke(action, &list{})
	}
}

// requireTask runs the task that a name means to the task called from. Rake looks for it in
// that one's namespace, and then in each one around it.
func (m *machine) requireTask(name, from, written string) {
	if !word.Known(name) || name == "environment" { // That one only loads the application.
		return
	}
	var candidates []string
	for namespaces := strings.Split(from, ":"); len(namespaces) > 0; {
		m.p.Spend(len(namespaces))
		namespaces = namespaces[:len(namespaces)-1]
		candidates = append(candidates, strings.Join(append(slices.Clip(namespaces), name), ":"))
	}
	if at := slices.IndexFunc(candidates, func(full string) bool { return m.rake.byName[full] != nil }); at >= 0 {
		m.runTask(candidates[at])
	} else {
		m.step(written).Run(append([]string{"rake"}, candidates...)...)
	}
}
