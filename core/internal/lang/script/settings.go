package script

import (
	"strings"

	"safety-net/core/support/word"
)

// Programs that list the names in an environment file.
//
// Reading a secret file in a program is denied, since most of what could then be done
// with the text is not worked out. The exception is a program that splits the lines at
// "=": its names are plain, and the rest stays secret. That is sound only if the rest is
// never lost from sight, so handing it to any but a few functions counts as showing it.

// verbatim is the text of a file, given its hole. A stored script may load its settings
// as it likes, so only the call's own code is followed closely.
func (m *machine) verbatim(hole string) value {
	isFollowed := m.p.TracesInFull() && m.p.IsEnvironmentFile(hole)
	if isFollowed && !strings.Contains(m.openSecrets, hole) {
		m.openSecrets += hole
	}
	return value{text: hole, isVerbatim: isFollowed}
}

// linesOf is [machine.derived] for a step that keeps lines whole.
func (m *machine) linesOf(v value) value {
	if v.isVerbatim {
		return v
	}
	return m.derived(v)
}

func (m *machine) splitsOffNames(v value) bool { return v.isVerbatim && m.p.SplitsOffNames(v.text) }

// nameAndValue is a line that is split at "=". Its value may hold that sign too.
func (m *machine) nameAndValue(line value) value {
	rest := m.derived(line)
	return listOf(value{}, rest, rest, rest)
}

// parseSettings is dotenv's parse, whose keys are the names.
func parseSettings(c *call) value {
	c.splitsOffNames(c.arg(0))
	return parse(c)
}

func (m *machine) holdsOpenSecret(v value) bool {
	return m.openSecrets != "" && strings.ContainsAny(v.word(), m.openSecrets)
}

// followOpenSecrets takes a call to show the text of a secret file that it is given,
// unless it is known to keep the text in its result or to tell next to nothing of it.
func (c *call) followOpenSecrets() {
	const followed = "split splitlines strip rstrip lstrip trim trimEnd chomp toString decode parse " +
		"forEach each map filter list sorted sort join append push add print log keys " +
		"startswith startsWith includes len length bool Boolean"
	if c.openSecrets == "" || word.In(c.name, followed) {
		return
	}
	for _, arg := range c.args.items {
		if c.holdsOpenSecret(arg) {
			c.step().ShowAgent(arg.word())
		}
	}
}
