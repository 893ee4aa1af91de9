package disk

import (
	"strings"

	"safety-net/core/host/paths"
)

const maxLinks = 40

// Real resolves the symbolic links in the absolute path p, as the system does.
// A link in last place is followed only on request or before a slash.
func (v *View) Real(p string, followLast bool) string {
	if !paths.IsAbs(p) || len(p) >= maxPathLen {
		return paths.Clean(p)
	}
	volume, rest := paths.SplitVolume(p)
	slash := strings.LastIndexByte(rest, '/')
	if slash <= 0 {
		return v.walk(volume+"/", rest, followLast)
	}
	written := p[:len(volume)+slash]
	folder, isKnown := v.realFolders[written]
	if !isKnown {
		folder = v.walk(volume+"/", rest[:slash], true)
		v.realFolders[written] = folder
	}
	return v.walk(folder, rest[slash+1:], followLast)
}

// walk follows the names in rest from a real folder.
func (v *View) walk(resolved, rest string, followLast bool) string {
	for links, more := 0, true; more; {
		var name string
		name, rest, more = strings.Cut(rest, "/")
		switch name {
		case "", ".":
			continue
		case "..":
			resolved = paths.Dir(resolved)
			continue
		}
		next := v.entry(resolved, name)
		// Links below /dev and /proc mean this process, not the call's.
		if (more || followLast) && links < maxLinks && resolved != "/dev" && resolved != "/proc" {
			if found := v.lookup(next); found.kind == Link {
				links++
				volume, target := paths.SplitVolume(paths.Abs(resolved, found.text[0]))
				if more {
					target += "/" + rest
				}
				resolved, rest, more = volume+"/", target, true
				continue
			}
		}
		resolved = next
	}
	return resolved
}

// entry is what a name means in a folder. Of an unseen machine, only the usual meaning is known.
func (v *View) entry(folder, name string) string {
	if v.host == nil {
		return paths.Child(folder, name)
	}
	return v.host.Entry(folder, name)
}
