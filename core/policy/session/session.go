// Package session remembers what a person has approved in an agent's session, and
// what the session has created, so that later calls can be judged by it.
//
// The guard never hears a person's answer to a question. It only sees that an asked
// call has a result, which means that it ran. So what a call would add to the memory
// is first noted as pending, and is confirmed when the result arrives. A call that is
// declined has no result, and its note is never read.
//
// Each call's note is a file of its own, so hooks that run at
// once need no lock, and the result of an ordinary call costs one failed read.
package session

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy/permit"
	"safety-net/core/support/safefile"
)

const (
	format = 1
	// lifetime is how long a session's memory is kept after its last addition.
	lifetime = 7 * 24 * time.Hour

	pending   = ".pending"
	confirmed = ".json"
)

// Kind is what an [Entry] is about.
type Kind string

// The kinds. All but Created are approvals.
const (
	ReviewPaths Kind = "review paths" // in the project that the subject names
	Folder      Kind = "folder"       // writes in it and below
	File        Kind = "file"
	Host        Kind = "host"      // writes to its files
	Operation   Kind = "operation" // with one tool and target
	Created     Kind = "created"   // a database, table or volume
)

// Entry is one thing that is remembered.
type Entry struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
}

type note struct {
	Format  int     `json:"version"`
	Entries []Entry `json:"entries"`
}

// Memory is that of one session.
type Memory struct {
	host   *host.Host
	folder string // empty when nothing can be remembered
}

// Of is the memory of a session. It touches no file.
func Of(h *host.Host, sessionID string) Memory {
	m := Memory{host: h}
	if all := allSessions(h); all != "" && sessionID != "" {
		m.folder = all + "/" + permit.Fingerprint(sessionID)
	}
	return m
}

func allSessions(h *host.Host) string { return h.Folder("", place.OwnFolder+"/sessions") }

func (m Memory) path(callKey, state string) string {
	return m.folder + "/" + permit.Fingerprint(callKey) + state
}

func (m Memory) read(path string) []Entry {
	const largest = 1 << 20
	var n note
	data, err := m.host.FS.ReadFile(path, largest)
	if err != nil || json.Unmarshal(data, &n) != nil || n.Format != format {
		return nil
	}
	return n.Entries
}

// Entries lists all that is confirmed.
func (m Memory) Entries() []Entry {
	if m.folder == "" {
		return nil
	}
	var entries []Entry
	files, _ := m.host.FS.ReadDir(m.folder) // Most sessions have none.
	for _, file := range files {
		if strings.HasSuffix(file.Name(), confirmed) {
			entries = append(entries, m.read(m.folder+"/"+file.Name())...)
		}
	}
	return entries
}

// Expect notes what a call adds once it has run. The key is the same in the events
// before and after the call.
func (m Memory) Expect(callKey string, entries []Entry) error {
	return m.write(callKey, pending, entries)
}

// Add remembers entries at once.
func (m Memory) Add(callKey string, entries []Entry) error {
	return m.write(callKey, confirmed, entries)
}

// Confirm remembers those of the entries expected of a call that its result proves.
func (m Memory) Confirm(callKey string, proves func(Entry) bool) error {
	if m.folder == "" {
		return nil
	}
	entries := m.read(m.path(callKey, pending))
	if entries == nil {
		return nil
	}
	_ = os.Remove(m.path(callKey, pending)) // It is never read by anything else.
	return m.Add(callKey, slices.DeleteFunc(entries, func(e Entry) bool { return !proves(e) }))
}

func (m Memory) write(callKey, state string, entries []Entry) error {
	if m.folder == "" || len(entries) == 0 {
		return nil
	}
	if _, err := os.Lstat(m.folder); err != nil {
		m.forgetOldSessions()
	}
	data, err := json.Marshal(note{format, entries})
	if err != nil {
		return err
	}
	return safefile.Write(m.path(callKey, state), append(data, '\n'), 0o600)
}

func (m Memory) forgetOldSessions() {
	all := allSessions(m.host)
	sessions, _ := os.ReadDir(all) // There are none yet.
	for _, old := range sessions {
		if info, err := old.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.RemoveAll(all + "/" + old.Name()) // The next new session tries again.
		}
	}
}
