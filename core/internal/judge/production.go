package judge

import (
	"slices"
	"strings"
	"unicode"

	"safety-net/core/internal/effect"
	"safety-net/core/policy"
	"safety-net/core/support/word"
)

// Production is a property of the target.
//
// A migration, a deploy or a test run is everyday work, and matters only for where it
// points. Tracing has found that out as the tool would. Here it is only a question of
// names: those of the target, and those of the machines on the way to it.

// production names what makes an operation's target production, or is "".
func (j *Judge) production(e effect.Effect) string {
	t := e.Operation.Target
	if !e.Does(effect.Deploy) {
		t.Name = "" // It is a table's or a volume's, and "live_sessions" says nothing of where that is.
	}
	if e.Path != "" || isHere(e) && (hasWord(t.Database, throwawayWords+" "+copyWords) || j.wasCreated(e, "")) {
		t.Database = ""
	}
	for _, at := range append([]effect.Target{t}, e.Step.Route...) {
		for _, part := range [][2]string{
			{"host", at.HostName()}, {"context", at.Context}, {"namespace", at.Namespace},
			{"database", at.Database}, {"name", at.Name}, {"known as", at.Alias},
		} {
			if j.isProduction(part[0], part[1]) {
				return part[0] + " " + part[1]
			}
		}
		if at.Host != "" && j.Policy.ListsName(policy.ProductionNames, at.Host) { // The entry has a port.
			return "host " + at.Host
		}
	}
	return ""
}

// copyWords mark a database on this machine as a copy of production, as in prod_dump.
const copyWords = "copy clone dump snapshot backup restore restored local dev"

func (j *Judge) isProduction(kind, name string) bool {
	switch {
	case name == "":
		return false
	case j.Policy.ListsName(policy.ProductionNames, name):
		return true
	case j.Policy.ListsName(policy.ProductionExcept, name):
		return false
	case kind == "host": // A top-level domain says nothing of what a host is for.
		name = strings.TrimSuffix(name, ".live")
	}
	words := wordsOf(name)
	for i, w := range words {
		isDenied := i > 0 && word.In(words[i-1], "non not no pre")
		if word.In(w, "prod production live") && !isDenied {
			return true
		}
	}
	return false
}

// wordsOf splits a name such as eu-prod2.example or ShopProdStack, in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, w := range words {
		words[i] = strings.TrimRight(w, "0123456789")
	}
	return words
}

func hasWord(name, list string) bool {
	return slices.ContainsFunc(wordsOf(name), func(w string) bool { return word.In(w, list) })
}
