package judge

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/policy/session"
	"safety-net/core/support/word"
)

// isThrowaway is the proof for wiping a database, a table or a volume. A target with
// no host proves nothing, since many tools take theirs from settings of their own.
func (j *Judge) isThrowaway(e effect.Effect) proof {
	t := e.Operation.Target
	if e.Step.Remote != "" || !isLoopback(t.Host) && (e.Path == "" || e.Remote) {
		return proof{}
	}
	for _, name := range []string{path.Base(t.Database), t.Name} {
		if saysThrowaway(name) {
			return proof{fact: "it is on this machine, and " + name + " is named as a throwaway"}
		}
	}
	created := Creations(j.operations[:j.passed])
	for _, subject := range []string{creation(e, ""), creation(e, t.Name)} {
		entry := session.Entry{Kind: session.Created, Subject: subject}
		if subject != "" && (slices.Contains(created, entry) || slices.Contains(j.Facts.Remembered(), entry)) {
			return proof{fact: "it is on this machine, and this session created it"}
		}
	}
	return proof{}
}

func saysThrowaway(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("_-. ", r) })
	return slices.ContainsFunc(words, func(w string) bool { return word.In(w, "test tmp temp scratch ci e2e") })
}

// isEmulated is the proof for deleting a cloud resource.
func (j *Judge) isEmulated(e effect.Effect) proof {
	if e.Step.Remote != "" || !isLoopback(e.Operation.Target.Host) {
		return proof{}
	}
	return proof{fact: "the endpoint is an emulator on this machine"}
}

func isLoopback(host string) bool {
	if strings.Contains(host, ",") { // The client may use any host in a list.
		return false
	}
	name, _, _ := strings.Cut(host, ":")
	isAddress := strings.Trim(name, "0123456789.") == ""
	return name == "localhost" || isAddress && strings.HasPrefix(name, "127.") || strings.HasPrefix(host, "[::1]")
}

// Creations lists the databases, tables and volumes that some effects create.
func Creations(effects []effect.Effect) []session.Entry {
	var entries []session.Entry
	for _, e := range effects {
		if e.Does(effect.CreateDatabase) || e.Does(effect.CreateTable) || e.Does(effect.CreateVolume) {
			if subject := creation(e, e.Operation.Target.Name); subject != "" && !e.Step.Unlikely {
				entries = append(entries, session.Entry{Kind: session.Created, Subject: subject})
			}
		}
	}
	return entries
}

// creation identifies the database of an operation, or the thing with this name in it.
// It is "" if that is not known exactly.
func creation(e effect.Effect, name string) string {
	t := e.Operation.Target
	subject := strings.Join([]string{e.Step.Remote, t.Host, t.Database, name}, "\n")
	if t.Database+name == "" || !word.Known(subject) {
		return ""
	}
	return subject
}
