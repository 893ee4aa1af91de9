package trace

import (
	"slices"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
)

// unpacking is a download whose files, which are not known by name, have gone into a folder.
type unpacking struct {
	folder string
	// steps and effects count those of the call up to then.
	steps, effects int
}

// UnpacksDownload notes that a folder gets files from the network.
func (p Process) UnpacksDownload(folder string) {
	p.t.unpacked = &unpacking{p.Resolve(folder), len(p.t.Steps), len(p.t.Effects)}
}

// MayBeDownloaded reports whether a file that the call itself names can only have come out
// of the download that it has last unpacked. Once anything else may have made files there, such
// as a build, that is no longer known. A stored script's steps are not followed this far.
func (p Process) MayBeDownloaded(name string) bool {
	last := p.t.unpacked
	if last == nil || !p.TracesInFull() || !paths.Below(last.folder, p.Resolve(name)) || p.Exists(name) {
		return false
	}
	steps, effects := p.t.Steps[last.steps:], p.t.Effects[last.effects:]
	p.Spend((len(steps) + len(effects)) / BytesPerWork)
	setsModes := map[*effect.Step]bool{}
	for _, e := range effects {
		if (e.Kind == effect.Write || e.Kind == effect.Overwrite) && paths.Within(last.folder, e.Path) {
			return false
		}
		setsModes[e.Step] = e.Kind == effect.Chmod
	}
	mayBuild := func(step *effect.Step) bool {
		return !step.NoOtherEffects && !setsModes[step] && !p.Step.RunsUnder(step)
	}
	return !slices.ContainsFunc(steps, mayBuild)
}
