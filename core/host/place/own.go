package place

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/support/word"
)

// OwnFolder is the name of the guard's folder, in a home or a project.
const OwnFolder = ".cc-safety-net"

// StateFolder holds the installed programs, the log and the checkpoints. It is
// empty when there is no home.
func StateFolder(h *host.Host) string { return h.Folder("", OwnFolder) }

// CheckpointFolder holds the checkpoints of every project.
func CheckpointFolder(h *host.Host) string { return h.Folder("", OwnFolder+"/checkpoints") }

// UserFolder holds the user's policy and rules. A repository can set a hook's
// environment, so a CC_SAFETY_NET_HOME inside the project is ignored.
func (m *Map) UserFolder() string {
	folder, usual := m.Host.Folder("CC_SAFETY_NET_HOME", OwnFolder), StateFolder(m.Host)
	if folder != usual && m.Within(m.Project, m.Disk.Real(folder, true)) {
		return usual
	}
	return folder
}

// Own is the part that a file plays in the guard itself.
type Own uint8

// The parts.
const (
	NotOwn       Own = iota
	Sealed           // policy, records, programs and logs
	Checkpoints      // sealed, and full of secrets
	RuleSettings     // rule.json, guardrails.json, the folders that hold rules, and our plugins
	Rulebook
	HookSettings // an agent's file that can register or switch off the hook
)

// Own tells what the guard needs the file at p for.
func (m *Map) Own(p string) Own {
	key := m.Host.Key(p)
	if m.isManaged(key) {
		return Sealed
	}
	// The guard's own folders are hidden or bear its name, unless the user has moved one.
	looksOrdinary := !strings.Contains(key, "/.") && !strings.Contains(key, "safety-net")
	if looksOrdinary && m.Host.Getenv("CC_SAFETY_NET_HOME") == "" {
		return m.agentFile(key)
	}
	for _, folder := range []string{StateFolder(m.Host), m.UserFolder()} {
		if folder == "" {
			continue
		}
		for _, spelling := range []string{folder, m.Disk.Real(folder, true)} {
			if rest, ok := paths.Rel(m.Host.Key(spelling), key); ok {
				return ownPart(rest, Sealed)
			}
		}
		if key == m.Host.Key(m.Disk.Real(folder+"/policy.json", true)) {
			return Sealed
		}
	}
	if m.Of(p) == Temporary {
		return NotOwn
	}
	if _, rest, ok := strings.Cut(key+"/", "/"+OwnFolder+"/"); ok {
		return ownPart(strings.TrimSuffix(rest, "/"), NotOwn)
	}
	if strings.HasSuffix(key, "/.claude/guardrails.json") || path.Base(key) == ".safety-net.json" {
		return RuleSettings
	}
	return m.agentFile(key)
}

// ownPart places a path below one of the guard's folders. One with no special part is otherwise.
func ownPart(rest string, otherwise Own) Own {
	switch {
	case word.In(rest, "policy.json * "+word.Every) || rest == "":
		return Sealed
	case paths.Within("checkpoints", rest) && otherwise == Sealed:
		return Checkpoints
	case word.In(rest, "rules rules/rule.json config.json rules/* rules/"+word.Every):
		return RuleSettings
	case paths.Below("rules", rest):
		return Rulebook
	}
	return otherwise
}

// OwnFilesIn lists the guard's files and agents' hook settings that exist below
// a folder in the project.
func (m *Map) OwnFilesIn(folder string) []string {
	var found []string
	if !strings.HasPrefix(path.Base(folder), ".") {
		return nil
	}
	for _, file := range append(slices.Collect(hookFiles), ".claude/guardrails.json") {
		if p := paths.Child(m.Project, file); m.Within(folder, p) && m.Disk.Kind(p) != disk.Missing {
			found = append(found, p)
		}
	}
	return found
}
