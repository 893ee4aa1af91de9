package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/option"
	"safety-net/core/paths"
	"safety-net/core/trace"
	"safety-net/core/word"
)

const (
	composeOptions = "-f|--file= -p|--project-name= --env-file= --profile= --project-directory= --progress= --ansi= --parallel="
	runOptions     = "-e|--env= --env-file= -u|--user= -w|--workdir= -v|--volume= --mount= --volumes-from= --name= -p|--publish= --network|--net= " +
		"--entrypoint= -l|--label= -h|--hostname= -m|--memory= --cpus= --platform= --pull= --restart= --add-host= --cap-add= --cap-drop= " +
		"--device= --dns= --gpus= --group-add= --ipc= --pid= --link= --log-driver= --log-opt= --security-opt= --shm-size= --tmpfs= " +
		"--ulimit= --userns= --runtime= --index= --expose= --health-cmd= --health-interval= --network-alias= --stop-signal= --sysctl= -a|--attach="
)

var containerTools = []model{
	{"docker podman nerdctl finch", "-H|--host= -c|--context= --config= -l|--log-level= --tlscacert= --tlscert= --tlskey=", leading, docker},
	{"docker-compose podman-compose", composeOptions, leading, compose},
	{"kubectl oc k", "-n|--namespace= -c|--container= --context= --kubeconfig= --cluster= --user= --image= --env= --restart= --as=", 0, kubectl},
}

// service is the end of a model whose subcommands are mostly rows of operations.
func (c command) service() {
	matchOperations(c.Invocation, c.Name)
	opaque(c.Invocation)
}

func docker(c command) {
	if c.Operand(0) == "container" {
		c.Operands = c.From(1)
	}
	switch action := c.Operand(0); {
	case action == "compose":
		c.parsed = option.Parse(c.From(1), composeOptions, leading)
		compose(c)
	case action == "exec" || action == "run":
		c.inContainer(action == "run")
	case action == "cp":
		c.copyBetweenHosts(option.Parse(c.From(1), "", 0).Operands)
	case word.In(action, "ps images logs inspect info version stats top port history"):
		c.Inert()
		printUnknown(c.Invocation)
	default:
		c.service()
	}
}

func compose(c command) {
	if word.In(c.Operand(0), "exec run") {
		c.inContainer(false) // a service has volumes that the command line does not show
		return
	}
	c.service()
}

// inContainer traces the command of exec or run. A fresh container holds
// nothing of value but what is mounted into it.
func (c command) inContainer(fresh bool) {
	parsed := option.Parse(c.From(1), runOptions, leading)
	c.Use(parsed.Values("--env-file")...)
	machine := trace.Machine{
		Name: parsed.Operand(0), Dir: cmp.Or(parsed.Value("-w"), word.Given),
		Disposable: fresh && !parsed.Has("--volumes-from"), Mounts: c.mounts(parsed),
	}
	p := c.On(machine)
	for _, setting := range parsed.Values("-e") {
		name, value, given := strings.Cut(setting, "=")
		if !given {
			value = c.Getenv(name)
		}
		p = p.WithEnv(name, value)
	}
	args := parsed.From(1)
	image, _, _ := strings.Cut(path.Base(machine.Name), ":")
	if image = strings.TrimSuffix(image, "-cli"); parsed.Value("--entrypoint") != "" {
		args = slices.Concat([]string{parsed.Value("--entrypoint")}, args)
	} else if fresh && hasOperations(image) && len(args) > 0 && !word.In(path.Base(args[0]), shellNames+" "+image) {
		args = slices.Concat([]string{image}, args) // the image is named after its entry point
	}
	if p.Run(args...); len(args) == 0 {
		printUnknown(c.Invocation)
	}
}

func (c command) mounts(parsed option.Args) []trace.Mount {
	var mounts []trace.Mount
	add := func(source, inside string, readOnly bool) {
		mount := trace.Mount{Inside: paths.Clean(inside), ReadOnly: readOnly}
		if strings.ContainsAny(source, `/\`) || strings.HasPrefix(source, ".") || !word.Known(source) {
			mount.Local = c.Resolve(c.Host().ExpandHome(source))
		}
		mounts = append(mounts, mount)
	}
	for _, volume := range parsed.Values("-v") {
		drive := ""
		if paths.HasDrive(volume) {
			drive, volume = volume[:2], volume[2:]
		}
		if parts := append(strings.Split(volume, ":"), ""); len(parts) > 2 {
			add(drive+parts[0], parts[1], slices.Contains(strings.Split(parts[2], ","), "ro"))
		}
	}
	for _, mount := range parsed.Values("--mount") {
		fields := map[string]string{}
		for field := range strings.SplitSeq(mount, ",") {
			key, value, _ := strings.Cut(field, "=")
			fields[key] = cmp.Or(value, "true")
		}
		if source := fields["source"] + fields["src"]; source != "" {
			add(source, fields["target"]+fields["dst"]+fields["destination"], fields["readonly"]+fields["ro"] == "true")
		}
	}
	return mounts
}

func kubectl(c command) {
	switch action := c.Operand(0); {
	case word.In(action, "exec rsh run debug") && len(c.Operands) > 2:
		start := 2
		if c.Dashes >= 0 {
			start = c.Dashes
		}
		c.On(trace.Machine{Name: c.Operand(1), Dir: word.Given, Disposable: action == "run"}).Run(c.From(start)...)
	case action == "cp":
		c.copyBetweenHosts(c.From(1))
	case action == "create" && c.Operand(1) == "secret": // files go where secrets belong
		printUnknown(c.Invocation)
	default:
		if word.In(action, "get describe logs top version explain auth") {
			c.Inert()
		}
		c.service()
	}
}
