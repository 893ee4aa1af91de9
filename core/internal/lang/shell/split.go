package shell

import (
	"strings"

	"safety-net/core/internal/trace"
)

func (x *expander) separators() string {
	if ifs := x.setting("IFS"); ifs.Presence == trace.Set {
		return ifs.Text()
	}
	return " \t\n"
}

// split cuts pieces into fields at $IFS, and matches those that are patterns.
func (x *expander) split(pieces []piece, fields []string) []string {
	field := make([]piece, 0, fewPieces)
	afterBlank := false
	flush := func() {
		if len(field) > 0 {
			fields, field = x.appendField(fields, field), field[:0]
		}
	}
	for _, p := range pieces {
		if p.kind == boundary {
			flush()
			continue
		}
		for p.kind == expanded {
			at := strings.IndexAny(p.text, x.separators())
			if at < 0 {
				break
			}
			blank := p.text[at] <= ' '
			// A visible separator ends a field even when that is empty.
			if at > 0 || !blank && !afterBlank {
				field = append(field, piece{p.text[:at], bare})
			}
			afterBlank = blank && (afterBlank || len(field) > 0)
			flush()
			p.text = p.text[at+1:]
		}
		if p.text != "" || p.kind == quoted {
			field, afterBlank = append(field, p), false
		}
	}
	flush()
	return fields
}

func (x *expander) appendField(fields []string, field []piece) []string {
	x.Spend(1)
	for _, p := range field {
		if p.isLiteral() || !strings.ContainsAny(p.text, "*?[(^") || x.option(x.st, "noglob") {
			continue
		}
		if matches, isPattern := x.glob(x.joined(field, true)); isPattern {
			x.Globbed = true
			if len(matches) > 0 {
				return append(fields, matches...)
			}
		}
		break
	}
	return append(fields, x.joined(field, false))
}

func (x *expander) glob(glob string) (matches []string, isPattern bool) {
	if x.zsh {
		glob = x.inBashNotation(glob)
	}
	if !trace.IsPattern(glob) {
		return nil, false
	}
	return x.process().GlobWith(glob, trace.GlobOptions{
		DotFiles:        x.matchesDotFiles || x.option(x.st, "dotglob") || x.setting("GLOBIGNORE").Presence == trace.Set,
		AnyCase:         x.option(x.st, "nocaseglob"),
		Recursive:       x.option(x.st, "globstar"),
		RecursiveNearby: x.zsh,
		// The agent's own shell may be zsh, while a stored script names its shell.
		MayBeRecursive: x.File == "",
	}), true
}
