package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const rsyncOptions = "-n|--dry-run -e|--rsh= -f|--filter= -B|--block-size= -T|--temp-dir= -M|--remote-option= " +
	"--exclude= --include= --exclude-from= --include-from= --files-from= --rsync-path= --chmod= " +
	"--chown= --usermap= --groupmap= --link-dest= --compare-dest= --copy-dest= --backup-dir= " +
	"--partial-dir= --suffix= --password-file= --log-file= --log-file-format= --bwlimit= " +
	"--timeout= --contimeout= --port= --address= --max-delete= --max-size= --min-size= " +
	"--modify-window= --info= --debug= --checksum-choice= --compress-choice= --compress-level= " +
	"--skip-compress= --out-format= --stop-after= --stop-at= --iconv="

func rsync(c command) {
	defer printUnknown(c.Invocation)
	if c.Has("-n --list-only") || len(c.Operands) < 2 {
		return
	}
	defer c.uploadToServer()
	defer c.copyBetweenHosts(c.Operands) // The deletes matter more, so they are reported first.
	deletes := slices.ContainsFunc(c.Options, func(o option.Option) bool {
		return o.Name == "--del" || strings.HasPrefix(o.Name, "--delete")
	})
	target := c.Operands[len(c.Operands)-1]
	_, _, isOutbound := splitRemote(target)
	for _, source := range c.Operands[:len(c.Operands)-1] {
		_, _, isRemote := splitRemote(source)
		switch {
		case !deletes:
		case strings.HasSuffix(source, "/") || path.Base(source) == ".":
			mirrorInto(c.Process, target, effect.Target{})
		case c.Kind(source) != disk.File: // Without a slash, the folder itself is copied.
			mirrorInto(c.Process, paths.Child(target, path.Base(source)), effect.Target{})
		}
		if !isRemote && c.Kind(source) == disk.Folder && !c.Has("--ignore-existing -b --backup") {
			c.copyOver(source, target)
		}
		if isOutbound && !isRemote {
			c.sendWithRsync(source)
		}
		if c.Has("--remove-source-files") && !isRemote {
			c.Affect(source, effect.Effect{Kind: effect.Move, Recursive: true})
		}
	}
}

// mirrorInto reports that a sync deletes from its destination what the source lacks.
func mirrorInto(p trace.Process, destination string, service effect.Target) {
	if host, remote, ok := splitRemote(destination); ok {
		if strings.Contains(destination, "://") { // a bucket
			service.Name = destination
		} else {
			service.Host = host
		}
		mirrorToRemote(p, remote, service)
		return
	}
	p.Via(effect.ViaMirror).Delete(strings.TrimSuffix(destination, "/")+"/"+word.Every, true)
}

// mirrorToRemote is [mirrorInto] for a folder on another machine.
func mirrorToRemote(p trace.Process, folder string, target effect.Target) {
	if !strings.HasPrefix(folder, "/tmp/") {
		p.PerformOn(effect.MirrorToRemote, target.Or(effect.Target{Name: folder}))
	}
}

// syncDestination is the second path after the word sync. Each tool has hundreds
// of options, so a word after one is a path only if too few others are left.
func syncDestination(args []string) string {
	const switches = "-d -r -R -m -P -v -q --recursive --progress --quiet"
	args = args[slices.IndexFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "sync") })+1:]
	var certain, all []string
	afterOption := false
	for _, arg := range args {
		isOption := strings.HasPrefix(arg, "-")
		if !isOption {
			all = append(all, arg)
			if !afterOption {
				certain = append(certain, arg)
			}
		}
		isComplete := strings.Contains(arg, "=") || strings.HasPrefix(arg, "--delete") || word.In(arg, switches)
		afterOption = isOption && !isComplete
	}
	switch {
	case len(certain) >= 2:
		return certain[1]
	case len(certain) == 1 && certain[0] != all[0]:
		return certain[0]
	case len(all) >= 2:
		return all[1]
	}
	return word.Given
}

// fileTransfer traces the commands of an FTP or SFTP session.
func fileTransfer(c command) {
	defer printUnknown(c.Invocation)
	c.Use(c.Values("-i")...)
	if c.Name == "sftp" {
		c.copyBetweenHosts(c.Operands)
	}
	script := strings.Join(c.statements(c.Values("-e -c"), c.Values("-f")), "\n")
	for line := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == '\n' || r == ';' || r == '&' }) {
		if words := withoutFirst(strings.Fields(unquote(line)), "glob"); len(words) > 0 {
			c.Spend(1)
			c.transferCommand(words[0], words[1:])
		}
	}
}

// transferCommand traces one command of such a session.
func (c command) transferCommand(verb string, args []string) {
	const options = "-R|--reverse -e|--delete|--delete-first|--delete-excluded --dry-run|--just-print|--script? " +
		"-x|--exclude= -X|--exclude-glob= -i|--include= -I|--include-glob= -O|--target-directory= -o= -N|--newer-than="
	c.parsed = option.Parse(args, options, 0)
	source := cmp.Or(c.Operand(0), ".")
	switch target := cmp.Or(c.Operand(1), c.Value("-O"), path.Base(source)); {
	case word.In(verb, "put mput reput"):
		c.SendAway(c.ReadTree(source))
		c.sendFolder(source, nil)
	case word.In(verb, "rm mrm delete mdelete") && (c.Has("-r") || strings.Contains(source, "*")):
		c.On(trace.Machine{Name: c.Name, Dir: trace.RemoteHome}).Delete(source, c.Has("-r"))
	case verb != "mirror" || c.Has("--dry-run"):
	case c.Has("-R"):
		c.SendAway(c.ReadTree(source))
		c.sendFolder(source, c.exclusions(".", c.Values("-x -X")))
		if c.Has("-e") {
			mirrorToRemote(c.Process, target, effect.Target{})
		}
	case c.Has("-e"):
		mirrorInto(c.Process, target, effect.Target{})
	}
}

// rclone deletes from a local folder as rm does.
func rclone(c command) {
	c.sendWithRclone()
	action, target := c.Operand(0), c.Operand(1)
	isLocal := len(c.Operands) == 2 && word.Known(target) && !strings.Contains(target, ":")
	if !word.In(action, "delete deletefile purge") || !isLocal || c.Has("-n --help") {
		c.service()
		return
	}
	if action == "delete" && c.Kind(target) == disk.Folder {
		target = paths.Child(target, word.Every)
		if c.Has("--min-age --max-age --min-size --max-size --include -f") {
			target = paths.Child(c.Operand(1), word.Some)
		}
	}
	c.Delete(target, action != "deletefile")
}
