package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/program/destination"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const (
	engineOptions  = catalog.DockerOptions + " " + catalog.PodmanOptions + " -n="
	composeOptions = "-f|--file= -p|--project-name= " + catalog.ComposeOptions
	// runOptions are those of run and exec that take a value, which could be mistaken for the image.
	runOptions = "-e|--env= --env-file|--env-from-file= -u|--user= -w|--workdir= -v|--volume= --mount= --volumes-from= " +
		"--entrypoint= -a|--attach= -c|--cpu-shares= -h|--hostname= -l|--label= -m|--memory= -p|--publish= " +
		"--network|--net= --add-host= --annotation= --blkio-weight= --blkio-weight-device= --cap-add= " +
		"--cap-drop= --cgroup-parent= --cgroupns= --cidfile= --cpu-period= --cpu-quota= --cpu-rt-period= " +
		"--cpu-rt-runtime= --cpus= --cpuset-cpus= --cpuset-mems= --detach-keys= --device= " +
		"--device-cgroup-rule= --device-read-bps= --device-read-iops= --device-write-bps= " +
		"--device-write-iops= --dns= --dns-option= --dns-search= --domainname= --expose= --gpus= --group-add= " +
		"--health-cmd= --health-interval= --health-retries= --health-start-interval= --health-start-period= " +
		"--health-timeout= --index= --ip= --ip6= --ipc= --isolation= --kernel-memory= --label-file= --link= " +
		"--link-local-ip= --log-driver= --log-opt= --mac-address= --memory-reservation= --memory-swap= " +
		"--memory-swappiness= --name= --network-alias= --oom-score-adj= --pid= --pids-limit= --platform= " +
		"--pod= --pull= --restart= --runtime= --secret= --security-opt= --shm-size= --stop-signal= " +
		"--stop-timeout= --storage-opt= --sysctl= --tmpfs= --ulimit= --userns= --uts= --volume-driver="
)

var containerTools = []model{
	{"docker podman nerdctl finch", engineOptions, leading, docker},
	{"docker-compose podman-compose", composeOptions, leading, compose},
	{"kubectl oc k", catalog.KubectlOptions, 0, kubectl},
}

func docker(c command) {
	if c.Operand(0) == "container" {
		c.Operands = c.From(1)
	}
	c.stopContainers(c.Operand(0))
	switch action := c.Operand(0); {
	case action == "compose":
		c.parsed = option.Parse(c.From(1), composeOptions, leading)
		compose(c)
	case action == "exec" || action == "run":
		c.inContainer(action == "run", nil)
	case action == "desktop": // This plugin is a program of its own, which can start the engine.
		c.Run(append([]string{"docker-desktop"}, c.From(1)...)...)
	case action == "unshare":
		c.Run(option.Parse(c.From(1), "", leading).Operands...)
	case action == "cp":
		c.copyBetweenHosts(option.Parse(c.From(1), "", 0).Operands)
	case word.In(action, "ps images logs inspect info version stats top port history"):
		c.NoOtherEffects()
		printUnknown(c.Invocation)
	default:
		c.service()
	}
}

func compose(c command) {
	if word.In(c.Operand(0), "exec run") {
		service := option.Parse(c.From(1), runOptions, leading).Operand(0)
		c.inContainer(false, c.credentialsOf(service)) // A service has volumes that the command line does not show.
		return
	}
	if word.In(c.Operand(0), "config convert") {
		composeConfig(c)
	}
	c.service()
}

// inContainer traces the command of exec or run. A fresh container holds
// nothing of value but what is mounted into it. Credentials names the variables
// that are known to hold one there.
func (c command) inContainer(fresh bool, credentials []string) {
	parsed := option.Parse(c.From(1), runOptions, leading)
	c.Use(parsed.Values("--env-file")...)
	machine := trace.Machine{
		Name: parsed.Operand(0), Dir: cmp.Or(parsed.Value("-w"), word.Given),
		Disposable: fresh && !parsed.Has("--volumes-from"), Mounts: c.mounts(parsed),
		At: c.engine(),
	}
	machine.At.Name = machine.Name
	p := c.On(machine)
	for _, name := range credentials {
		p = p.WithEnv(name, word.Credential)
	}
	for _, file := range parsed.Values("--env-file") {
		text, _ := c.Configuration(file)
		for name, value := range trace.TargetsAndCredentials(text) {
			p = p.WithEnv(name, value)
		}
	}
	for _, setting := range parsed.Values("-e") {
		name, value, given := strings.Cut(setting, "=")
		if !given {
			value = c.Getenv(name)
		}
		p = p.WithEnv(name, value)
	}
	args := parsed.From(1)
	image, _, _ := strings.Cut(path.Base(machine.Name), ":")
	image = strings.TrimSuffix(image, "-cli")
	if parsed.Value("--entrypoint") != "" {
		args = slices.Concat([]string{parsed.Value("--entrypoint")}, args)
	} else if fresh && hasOperations(image) && len(args) > 0 && !word.In(path.Base(args[0]), shellNames+" "+image) {
		args = slices.Concat([]string{image}, args) // the image is named after its entry point
	}
	p.Run(args...)
	if len(args) == 0 {
		printUnknown(c.Invocation)
	}
}

// engine is where a command's containers run. Only the options before the subcommand say that.
func (c command) engine() effect.Target {
	end := max(0, slices.IndexFunc(c.Args, func(arg string) bool { return arg == "exec" || arg == "run" }))
	return destination.Of(c.Process, c.Name, c.Args[:end])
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
