package judge

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/facts"
	"safety-net/core/policy/session"
	"safety-net/core/support/word"
)

const throwawayWords = "test tmp temp scratch ci e2e"

// isThrowaway is the proof for wiping a database, a table or a volume.
func (j *Judge) isThrowaway(e effect.Effect) proof {
	t := e.Operation.Target
	if !isHere(e) || j.production(e) != "" {
		return proof{}
	}
	for _, name := range []string{path.Base(t.Database), t.Name} {
		// An unknown stretch that follows the word, as in "test$SUFFIX", may make it another.
		if hasWord(word.Fill(name, "x"), throwawayWords) {
			return proof{fact: "it is on this machine, and " + name + " is named as a throwaway"}
		}
	}
	switch {
	case t.ForTests:
		return proof{fact: "it is on this machine, and the test environment selects it"}
	case j.wasCreated(e, "") || j.wasCreated(e, t.Name):
		return proof{fact: "it is on this machine, and this session created it"}
	}
	return proof{}
}

// isEmulated is the proof for deleting or changing a cloud resource.
func (j *Judge) isEmulated(e effect.Effect) proof {
	const emulators = "localstack localhost.localstack.cloud s3.localhost.localstack.cloud moto azurite dynamodb-local"
	t := e.Operation.Target
	// A cluster or an engine on loopback is the real one, reached through a tunnel.
	mayBeTunnel := word.In(e.Operation.Tool, "kubectl oc k helm docker podman argocd nomad")
	if !staysHere(e.Step.Route) || mayBeTunnel || !isLoopback(t.Host) && !word.In(t.HostName(), emulators) {
		return proof{}
	}
	return proof{fact: "the endpoint is an emulator on this machine"}
}

// isHere reports whether an operation's target is certainly on this machine, or in a
// container on it.
func isHere(e effect.Effect) bool {
	t := e.Operation.Target
	// Among containers, a bare name is that of another one.
	isNeighbour := len(e.Step.Route) > 0 && t.Host != "" && word.Known(t.Host) && !strings.ContainsAny(t.Host, ".[,/")
	return staysHere(e.Step.Route) && (e.Path != "" || isNeighbour || isLocal(t))
}

// staysHere reports whether a route leads only into containers on this machine.
func staysHere(route []effect.Target) bool {
	return !slices.ContainsFunc(route, func(stop effect.Target) bool { return !stop.Local || !isLocal(stop) })
}

// isLocal reports whether a target is on the machine that the tool runs on. An empty
// host alone proves nothing, since many tools take theirs from settings of their own.
func isLocal(t effect.Target) bool {
	// The socket of a proxy for Cloud SQL is named project:region:instance.
	isSocket := strings.HasPrefix(t.Host, "unix://") || strings.HasPrefix(t.Host, "npipe://") ||
		strings.HasPrefix(t.Host, "/") && !strings.Contains(t.HostName(), ":")
	return isSocket || isLoopback(t.Host) || t.HostName() == "" && t.Local
}

func isLoopback(host string) bool {
	name := effect.Target{Host: host}.HostName()
	isAddress := strings.Trim(name, "0123456789.") == ""
	return word.In(strings.ToLower(name), "localhost [::1] 0.0.0.0") || isAddress && strings.HasPrefix(name, "127.")
}

// wasCreated reports whether this call or session has created the database of an
// operation, or the thing with this name in it.
func (j *Judge) wasCreated(e effect.Effect, name string) bool {
	entry := session.Entry{Kind: session.Created, Subject: creation(e, name)}
	if entry.Subject == "" {
		return false
	}
	if j.created == nil {
		j.created = map[session.Entry][]*effect.Step{}
	}
	for ; j.searched < j.passed; j.searched++ {
		earlier := j.operations[j.searched]
		if made, creates := createdBy(earlier, j.steps, j.Facts); creates {
			j.created[made] = append(j.created[made], earlier.Step)
		}
	}
	hasSucceeded := func(step *effect.Step) bool { return slices.Contains(e.Operation.AfterSuccessOf, step) }
	return slices.ContainsFunc(j.created[entry], hasSucceeded) || slices.Contains(j.Facts.Remembered(), entry)
}

// Creations lists the databases, tables and volumes that a call has created on this
// machine, if it succeeds.
func Creations(steps []*effect.Step, effects []effect.Effect, known *facts.Facts) []session.Entry {
	var entries []session.Entry
	for _, e := range effects {
		if e.Operation == nil || e.Step.Conditional {
			continue
		}
		if made, creates := createdBy(e, steps, known); creates {
			entries = append(entries, made)
		}
	}
	return entries
}

// createdBy is what an operation makes. What is created only if it is missing may be
// older, and hold the user's data, so it does not count.
func createdBy(e effect.Effect, steps []*effect.Step, known *facts.Facts) (made session.Entry, creates bool) {
	step, target := e.Step, e.Operation.Target
	if !e.Operation.Verb.Creates() || step.MayFail || step.Unlikely || step.Guess != effect.Certain || !isHere(e) {
		return made, false
	}
	made = session.Entry{Kind: session.Created, Subject: creation(e, target.Name)}
	// Docker, unlike Podman and the databases, reports success for a volume that exists.
	if made.Subject != "" && e.Does(effect.CreateVolume) && e.Operation.Tool != "podman" {
		if step.Remote != "" {
			return made, false
		}
		// With an engine that stays down, the creation fails and nothing is removed either.
		isMissing, isDown := known.LacksVolume(e.Operation.Tool, target)
		return made, isMissing || isDown && !mayStartEngine(steps, step)
	}
	return made, made.Subject != ""
}

// mayStartEngine reports whether the call may start a container engine before it runs the
// client, such as docker. Any other program whose effects are not all known may do that,
// except the scripts and shells that the client runs under.
func mayStartEngine(steps []*effect.Step, client *effect.Step) bool {
	for _, s := range steps {
		if s == client {
			break
		}
		if !s.NoOtherEffects && s.Remote == "" && s.Program() != client.Program() && !client.RunsUnder(s) {
			return true
		}
	}
	return false
}

// WasThereAlready reports whether a call's output says that one of its [Creations] existed before.
func WasThereAlready(created session.Entry, output string) bool {
	subject := strings.TrimSuffix(created.Subject, "\n")
	name := strings.ToLower(subject[strings.LastIndexAny(subject, "\n.")+1:])
	for line := range strings.Lines(strings.ToLower(output)) {
		// MySQL leaves out the word "already" for a database.
		saysSo := strings.Contains(line, "already exist") || strings.Contains(line, "database exists")
		if saysSo && strings.Contains(line, name) {
			return true
		}
	}
	return false
}

// creation identifies the database of an operation on this machine, or the thing with
// this name in it. It is "" if that is not known exactly.
func creation(e effect.Effect, name string) string {
	t := e.Operation.Target
	server := t.Host
	if t.HostName() == "" || isLoopback(t.Host) {
		server = strings.TrimPrefix(t.Host, t.HostName())
	}
	if word.In(server, ":5432 :3306 :27017") { // These are what a client uses unasked.
		server = ""
	}
	subject := strings.Join([]string{e.Step.Remote, kindOfServer(e.Operation.Tool), server, t.Database, name}, "\n")
	if t.Database+name == "" || !word.Known(subject) {
		return ""
	}
	return subject
}

// kindOfServer is the same for the programs that reach one server, so that a database
// which was made in one does not speak for its namesake in another.
func kindOfServer(tool string) string {
	switch {
	case word.In(tool, "createdb dropdb pgcli pg_restore"):
		return "psql"
	case word.In(tool, "mysqladmin mariadb-admin mariadb mycli"):
		return "mysql"
	}
	return tool
}
