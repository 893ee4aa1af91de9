package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/host/paths"
	"safety-net/core/host/place"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/destination"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const sshOptions = "-b= -B= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w="

// remoteTools run commands on other machines, or copy to and from them.
var remoteTools = []model{
	{"nc ncat netcat socat telnet mail mailx sendmail pbcopy xclip xsel wl-copy clip", "", 0, sendInput},
	{"ssh autossh", sshOptions + " -M=", leading, ssh},
	{"scp", "-c= -D= -F= -i= -J= -l= -o= -P= -S= -X=", 0, scp},
	{"rsync", rsyncOptions, 0, rsync},
	{"lftp ftp sftp", "-e= -c= -f|-b= -u|--user= -p= -P= -i= -o= -F= -J= --password= --rcfile=", 0, fileTransfer},
	{"ansible", "-m|--module-name= -a|--args= -i|--inventory= -u|--user= -l|--limit= -e= -C|--check", 0, ansible},
	{"salt salt-ssh", "-t|--timeout= -b|--batch-size= -c|--config-dir= --out=", 0, salt},
	{"heroku", "-a|--app= -r|--remote= -s|--size= -e|--env= --type=", 0, heroku},
	{"fly flyctl vagrant gcloud aws az", "--command|-c|-C|--scripts= --parameters= -a|--app= --zone= " +
		"--project= --profile= --region=", 0, cloudShell},
}

// sendInput models a program that passes its input to the network, to mail or to the clipboard.
func sendInput(c command) {
	matchOperations(c.Invocation, c.Name)
	c.ShowAgent(c.Input())
	c.Print(word.Download)
}

func ssh(c command) {
	host := c.Operand(0)
	// Options may also follow the host.
	rest := option.Parse(c.From(1), sshOptions, leading)
	c.Use(slices.Concat(c.Values("-i"), rest.Values("-i"))...)
	c.SendAway(c.Input())
	matchOperations(c.Invocation, c.Name)
	remote := c.On(trace.Machine{Name: host, Dir: trace.RemoteHome, At: destination.SSHHost(c.Process, host)})
	if isLocalHost(host) && host != "" && !c.Has("-p") {
		remote = c.In(c.Home())
	}
	switch {
	case len(rest.Operands) > 0:
		remote.Shell(strings.Join(rest.Operands, " "))
	case c.HasInput() && host != "":
		shellFromInput(remote)
	default:
		printUnknown(c.Invocation)
	}
}

// splitRemote recognises host:path and scheme://address.
func splitRemote(operand string) (host, remotePath string, ok bool) {
	host, remotePath, ok = strings.Cut(operand, ":")
	return host, remotePath, ok && host != "" && !strings.Contains(host, "/") && !paths.HasDrive(operand)
}

// copyBetweenHosts reports the copying that scp, rsync and docker cp do.
func (c command) copyBetweenHosts(operands []string) {
	if len(operands) < 2 {
		return
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	_, _, outbound := splitRemote(target)
	for _, source := range sources {
		var contents string
		switch host, name, inbound := splitRemote(source); {
		case inbound:
			contents = c.On(trace.Machine{Name: host, Dir: trace.RemoteHome}).Read(cmp.Or(name, "."))
			source = name
		case outbound || strings.HasSuffix(source, "/"):
			contents = c.ReadTree(source)
		default:
			c.Copy(trace.Transfer{From: source, To: c.Destination(source, target), Recursive: true})
			continue
		}
		switch {
		case outbound:
			c.SendAway(contents)
		case strings.HasSuffix(source, "/"): // What the folder holds is copied, and not the folder.
			c.Affect(paths.Child(target, word.Some), effect.Effect{Kind: effect.Overwrite, Recursive: true})
		default:
			c.Write(c.Destination(source, target), contents)
		}
	}
}

func scp(c command) {
	c.Use(c.Values("-i")...)
	c.copyBetweenHosts(c.Operands)
	c.sendFoldersWithScp()
	c.uploadToServer()
}

// isLasting reports whether an operand is a place on another machine, outside its temporary folder.
func isLasting(operand string) bool {
	_, name, isRemote := splitRemote(operand)
	return isRemote && place.OfRemote(paths.Abs(trace.RemoteHome, name)) != place.Temporary
}

// uploadToServer reports what scp or rsync changes on the server that it copies to.
func (c command) uploadToServer() {
	last := len(c.Operands) - 1
	if last < 1 || !isLasting(c.Operands[last]) {
		return
	}
	host, name, _ := splitRemote(c.Operands[last])
	server := destination.SSHHost(c.Process, host)
	c.PerformOn(effect.Deploy, server)
	for _, source := range c.Operands[:last] {
		// Code can be sent again, but the server's own database has rows that the copy lacks.
		if word.In(path.Ext(source), ".db .sqlite .sqlite3 .duckdb") {
			c.PerformOn(effect.WipeTable, server.Or(effect.Target{Database: cmp.Or(name, path.Base(source))}))
		}
	}
}

func ansible(c command) {
	module := strings.TrimPrefix(cmp.Or(c.Value("-m"), "command"), "ansible.builtin.")
	matchOperations(c.Invocation, c.Name)
	server := c.On(trace.Machine{Name: c.Operand(0), Dir: trace.RemoteHome, At: c.target()})
	settings := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(c.Value("-a")))
	switch {
	case c.Has("-C"):
	case word.In(module, "shell command raw"):
		server.Shell(c.Value("-a"))
	case module == "file" && slices.Contains(settings, "state=absent"):
		for _, setting := range settings {
			if name, value, _ := strings.Cut(setting, "="); word.In(name, "path dest name") {
				// The module deletes a folder with all in it, and only a name can suggest that this is none.
				const endings = ".conf .log .pid .lock .flag .sock .txt .html .json .yml .service"
				isFile := word.In(path.Ext(value), endings) || secret.IsArchive(value)
				server.Delete(value, !isFile)
			}
		}
	}
}

func salt(c command) {
	if !word.In(c.Operand(1), "cmd.run cmd.shell cmd.run_all") {
		c.service()
		return
	}
	c.On(trace.Machine{Name: c.Operand(0), Dir: trace.RemoteHome}).Shell(strings.TrimPrefix(c.Operand(2), "cmd="))
}

// runOnServer traces a command line that a hosting tool runs on one of its machines.
func (c command) runOnServer(code ...string) {
	at := c.target()
	if ssh := slices.Index(c.Operands, "ssh"); ssh >= 0 && c.Name == "gcloud" {
		at.Name = c.Operand(ssh + 1)
	}
	c.On(trace.Machine{Name: c.Name, Dir: trace.RemoteHome, At: at}).Shell(strings.Join(code, " "))
}

func heroku(c command) {
	switch c.Operand(0) {
	case "run", "run:detached":
		dyno := trace.Machine{Name: c.Name, Dir: trace.RemoteHome, Disposable: true, At: c.target()}
		c.On(dyno).Shell(strings.Join(c.From(1), " "))
	case "redis:cli":
		c.Run("redis-cli", "-h", cmp.Or(c.target().Context, word.Given))
	default:
		c.service()
	}
}

// cloudShell is for hosting tools that can also run a command on a server.
func cloudShell(c command) {
	connects := slices.ContainsFunc(c.Operands, func(arg string) bool {
		return word.In(arg, "ssh execute-command run-command send-command")
	})
	switch parameters := c.Value("--parameters"); {
	case connects && c.Has("--command"):
		c.runOnServer(c.Value("--command"))
	case connects && c.Dashes >= 0:
		c.runOnServer(option.Parse(c.From(c.Dashes), sshOptions, leading).Operands...)
	case connects && strings.Contains(parameters, "commands"):
		// It is written as {"commands":["a"]}, commands=["a"] or commands=a.
		_, list, _ := strings.Cut(parameters, "commands")
		list = strings.TrimLeft(list, `":= `)
		if !strings.HasPrefix(list, "[") {
			c.runOnServer(strings.TrimSuffix(list, `"`))
		}
		for _, line := range gjson.Parse(list).Array() {
			c.runOnServer(line.Str)
		}
	default:
		c.service()
	}
}
