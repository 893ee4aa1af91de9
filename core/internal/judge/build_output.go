package judge

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// cleansBuildOutput reports whether r stops a script only for deleting what a build makes.
//
// People turn on paranoid_rm, or write a rule against `rm -f`, to keep an agent from
// deleting their work. Nearly every build starts by deleting its last output, and they
// do not mean to stop that. The same delete is still stopped when the agent types it.
func (j *Judge) cleansBuildOutput(r *rule.Rule, e effect.Effect) bool {
	if r.Gate == rule.ParanoidRm {
		return j.deletesBuildOutput(e)
	}
	if !strings.HasPrefix(r.ID, rule.CustomPrefix) || !e.Step.NoOtherEffects {
		return false
	}
	// A custom rule stops a whole step, so all that the step does must be harmless.
	ofStep := slices.DeleteFunc(slices.Clone(j.effects), func(other effect.Effect) bool { return other.Step != e.Step })
	doesMore := func(other effect.Effect) bool { return !j.deletesBuildOutput(other) }
	return len(ofStep) > 0 && !slices.ContainsFunc(ofStep, doesMore)
}

func (j *Judge) deletesBuildOutput(e effect.Effect) bool {
	below, inProject := paths.Rel(j.Places.Project, e.Path)
	if e.Kind != effect.Delete || e.Remote || !inProject || !word.Verifiable(e.Path) {
		return false
	}
	const generated = ".o .obj .a .lib .so .dylib .dll .exe .out .d .class .jar .pyc .wasm .map .tsbuildinfo"
	return slices.ContainsFunc(strings.Split(below, "/"), place.IsBuildFolder) ||
		word.In(path.Ext(below), generated) && !j.Facts.IsStoredFolder(e.Path) ||
		j.Facts.HoldsOnlyPrograms(e.Path)
}
