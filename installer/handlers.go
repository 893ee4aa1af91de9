package installer

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/support/word"
	"safety-net/installer/internal/settings"
)

// owner is whose a hook or a package is.
type owner uint8

const (
	others owner = iota
	us
	rival // cc-safety-net
)

const rivalName = "cc-safety-net"

// handler is a hook or a package that is ours or cc-safety-net's.
type handler struct {
	agent.Handler
	owner owner
	value any
	// item is the path of the list's item that holds it: itself, or its group.
	item []string
	// alone is false if its group holds other handlers too.
	alone bool
	words []string
}

// finder recognises handlers for one agent.
type finder struct {
	host  *host.Host
	flags []string
}

// in lists the handlers in a list, or in each one that a "*" matches.
func (f finder) in(file string, document map[string]any, list []string) []handler {
	var found []handler
	if list[0] == "*" {
		for _, key := range slices.Sorted(maps.Keys(document)) {
			if key != "*" {
				found = append(found, f.in(file, document, settings.Below([]string{key}, list[1:]...))...)
			}
		}
		return found
	}
	items, _ := settings.At(document, list...).([]any)
	for index, item := range items {
		at := settings.Below(list, strconv.Itoa(index))
		add := func(value any, path []string, alone bool) {
			if who, words := f.identify(value); who != others {
				found = append(found, handler{agent.Handler{File: file, Path: path}, who, value, at, alone, words})
			}
		}
		add(item, at, true)
		group, _ := settings.At(item, "hooks").([]any)
		for position, value := range group {
			add(value, settings.Below(at, "hooks", strconv.Itoa(position)), len(group) == 1)
		}
	}
	return found
}

func ownedBy(who owner, handlers []handler) []handler {
	return slices.DeleteFunc(slices.Clone(handlers), func(h handler) bool { return h.owner != who })
}

func (f finder) identify(value any) (owner, []string) {
	for _, name := range []any{value, settings.At(value, "source"), settings.At(value, "package")} {
		if text, _ := name.(string); isRivalPackage(text) {
			return rival, nil
		}
	}
	words := f.words(value)
	if len(words) < 2 || !slices.Contains(f.flags, words[len(words)-1]) {
		return others, nil
	}
	switch program := strings.TrimSuffix(path.Base(f.host.Path(words[0])), ".exe"); {
	case word.In(program, "safety-net safety-net-hook"):
		return us, words
	case program == rivalName || word.In(program, "npx bunx pnpx pnpm") && slices.ContainsFunc(words, isRivalPackage):
		return rival, words
	}
	return others, nil
}

func isRivalPackage(text string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(text, "npm:"), "@")
	return name == rivalName
}

// commandLine is a handler's line for a shell, or "" if it starts a program directly.
func commandLine(value any) string {
	if settings.At(value, "args") != nil {
		return ""
	}
	for _, key := range []string{"command", "bash", "powershell"} {
		if line, ok := settings.At(value, key).(string); ok {
			return line
		}
	}
	return ""
}

// words is the program and arguments of a handler. A line that does more than
// start one program is somebody's own work, and has none.
func (f finder) words(value any) []string {
	if line := commandLine(value); line != "" {
		if words := launched(f.host, line); words != nil {
			return words
		}
		if quoted, ok := strings.CutPrefix(line, "& "); ok { // PowerShell
			line = strings.ReplaceAll(quoted, "''", `'\''`)
		}
		words, err := shell.Fields(line, f.host.Getenv)
		if err != nil {
			return nil
		}
		return words
	}
	var words []string
	args, _ := settings.At(value, "args").([]any)
	for _, part := range append([]any{settings.At(value, "exec"), settings.At(value, "command")}, args...) {
		if text, ok := part.(string); ok {
			words = append(words, text)
		}
	}
	return words
}
