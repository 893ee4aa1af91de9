package makefile

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/support/word"
)

// rule is one line with a colon, and the recipe below it. Its targets share it.
type rule struct {
	stemPattern   string // the "%.o" of "a.o b.o: %.o: %.c"
	prerequisites string
	recipe        []string
	oneShell      bool        // the recipe is one script, and not a shell for each line
	setting       *assignment // for its targets and all that they need
}

type target struct {
	name  string
	rules []*rule
	built bool
}

func (t *target) hasRecipe() bool {
	return slices.ContainsFunc(t.rules, func(r *rule) bool { return len(r.recipe) > 0 })
}

func (f *File) target(name string) *target {
	t := f.targets[name]
	if t == nil {
		t = &target{name: name}
		f.targets[name] = t
	}
	return t
}

func (f *File) addRule(name string, r *rule) {
	f.p.Spend(1)
	t, isPattern := f.target(name), strings.Contains(name, "%")
	if isPattern && t.rules == nil {
		f.patterns = append(f.patterns, t)
	}
	if f.defaultGoal == "" && r.setting == nil && !isPattern && (name[0] != '.' || strings.Contains(name, "/")) {
		f.defaultGoal = name
	}
	t.rules = append(t.rules, r)
}

// Make traces the recipes of the goals, or of the default one.
func (f *File) Make(goals []string) {
	if len(goals) == 0 {
		goals = strings.Fields(settled(f.value(".DEFAULT_GOAL")))
	}
	if len(goals) == 0 {
		goals = []string{f.defaultGoal}
	}
	for _, goal := range goals {
		f.build(f.target(goal), true)
	}
}

// build traces what a target needs and then its own recipe, once.
func (f *File) build(t *target, isGoal bool) {
	if t.built {
		return
	}
	t.built = true
	rules, stem := t.rules, ""
	if !t.hasRecipe() {
		rules, stem = f.withPatternRules(t, isGoal)
	}
	var prerequisites, recipe []string
	oneShell := f.targets[".ONESHELL"] != nil
	for _, r := range rules {
		if r.setting != nil {
			defer f.apply(*r.setting)()
		}
		if r.stemPattern != "" {
			stem, _ = matchStem(r.stemPattern, t.name)
		}
		f.p.Spend(len(r.recipe) + len(r.prerequisites)/32)
		for name := range strings.FieldsSeq(r.prerequisites) {
			prerequisites = append(prerequisites, strings.Replace(name, "%", stem, 1))
		}
		recipe = append(recipe, r.recipe...)
		oneShell = oneShell || r.oneShell
	}
	for _, name := range prerequisites {
		if name != "|" {
			f.p.Nested(func() { f.build(f.target(name), false) })
		}
	}
	if len(recipe) > 0 {
		f.setAutomatic(t.name, stem, prerequisites)
		f.run(recipe, oneShell)
	}
}

// apply sets a target's own variable, until its result is called.
func (f *File) apply(a assignment) (undo func()) {
	restore, exported := f.save(f.nameOf(a)), f.exported
	f.assign(a)
	return func() {
		restore()
		f.exported, f.recipes = exported, nil
	}
}

// withPatternRules adds a rule such as "clean-%" to those of a target that has no recipe.
func (f *File) withPatternRules(t *target, isGoal bool) (rules []*rule, stem string) {
	f.p.Spend(len(f.patterns) / 16)
	for _, pattern := range f.patterns {
		stem, fits := matchStem(pattern.name, t.name)
		// One that fits every name would otherwise apply to each source file.
		if !fits || !pattern.hasRecipe() || pattern.name == "%" && (!isGoal || t.rules != nil) {
			continue
		}
		// One that makes a file from another does the same for all of them.
		if pattern.built && !isGoal && strings.Contains(pattern.rules[0].prerequisites, "%") {
			break
		}
		pattern.built = true
		return slices.Concat(pattern.rules, t.rules), stem
	}
	return t.rules, ""
}

// setAutomatic sets $@, $< and their kind for a recipe.
func (f *File) setAutomatic(name, stem string, prerequisites []string) {
	if orderOnly := slices.Index(prerequisites, "|"); orderOnly >= 0 {
		prerequisites = prerequisites[:orderOnly]
	}
	all := strings.Join(prerequisites, " ")
	first, _, _ := strings.Cut(all, " ")
	texts := []string{name, path.Dir(name), path.Base(name), stem, first, all, all, all}
	for i, key := range [...]string{"@", "@D", "@F", "*", "<", "^", "?", "+"} {
		f.variables[key] = variable{parts: texts[i : i+1 : i+1], expanded: true}
	}
}

// run expands all the lines of a recipe, as make does, before it traces the first.
func (f *File) run(recipe []string, oneShell bool) {
	var commands []string
	for _, line := range recipe {
		for command := range strings.SplitSeq(f.expand(line), "\n") {
			commands = append(commands, f.withoutPrefixes(command))
		}
	}
	if oneShell {
		commands = []string{strings.Join(commands, "\n")}
	}
	p := f.recipeProcess()
	for _, command := range commands {
		p.Shell(command)
	}
}

// withoutPrefixes drops make's own marks, and the variables that are not set,
// as in "$(Q)rm" or "$(SUDO) rm".
func (f *File) withoutPrefixes(command string) string {
	bare := strings.TrimLeft(command, "@-+ \t"+word.Unset)
	if strings.Contains(command[:len(command)-len(bare)], word.Unset) {
		f.p.CheckCode(word.Unset) // The agent's shell may have one that the hook lacks.
	}
	return bare
}
