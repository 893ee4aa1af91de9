package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/destination"
	"safety-net/core/internal/trace"
	"safety-net/core/support/version"
	"safety-net/core/support/word"
)

// runners prepare an environment, and then run a command in it.
var runners = []model{
	{"npx pnpx bunx uvx", packageRunnerOptions, leading, func(c command) { runPackage(c, c.parsed) }},
	{"uv", "--directory= --project=", leading, uv},
	{"poetry pipx devbox volta", "-C|--directory= -e|--environment= --spec=",
		leading, runAfter},
	{"bundle bundler asdf rbenv pyenv nodenv goenv cabal stack opam fnm", "", leading, runAfter},
	{"conda mamba micromamba", "-n|--name= -p|--prefix= --cwd=", leading, runAfter},
	{"direnv aws-vault doppler op infisical dotenvx railway nix chamber sops nvm",
		"", leading, runAfterDashes},
	{"dotenv env-cmd", "-e= -f|--file= -v= -c? -p=", leading, dotenv},
	{"nix-shell", "--run|--command= -p=", 0, func(c command) { c.Shell(c.Value("--run")) }},
	{"rtk corepack", "", leading, proxy},
	{"sail ddev lando minikube", "", leading, localStack},
	{"java", "-cp|-classpath|--class-path= -p|--module-path=", leading | option.Unbundled, java},
	{"prisma", "--shadow-database-url=", 0, prisma},
	{"rails artisan django-admin", "", leading, frameworkTool},
}

const packageRunnerOptions = "-p|--package= -c|--call= --from= --with= --python= -w|--workspace= --prefix= " +
	"--registry= --cache="

// proxy models a program that passes a command on to the tool that it names.
func proxy(c command) {
	c.NoOtherEffects()
	c.Run(withoutFirst(c.Operands, "proxy run")...)
}

func frameworkTool(c command) {
	c.frameworkCode(c.Name, c.Args)
	c.service()
}

// runPackage runs the program of a package such as prisma@5.
func runPackage(c command, parsed option.Args) {
	if parsed.Has("-c") {
		c.Shell(parsed.Value("-c"))
		return
	}
	if name := programOfPackage(parsed.Operand(0)); name != "" {
		c.Run(slices.Concat([]string{name}, withoutFirst(parsed.From(1), "--"))...)
	}
}

// programOfPackage is the name of the program that a package installs.
func programOfPackage(name string) string {
	name = strings.TrimPrefix(name, "npm:")
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if name == version.Package {
		return "safety-net"
	}
	if scope, rest, ok := strings.Cut(name, "/"); ok && strings.HasPrefix(scope, "@") {
		name = rest
		if rest == "cli" {
			name = scope[1:]
		}
	}
	switch name {
	case "angular":
		return "ng"
	case "nestjs":
		return "nest"
	case "aws-cdk":
		return "cdk"
	case "firebase-tools":
		return "firebase"
	case "netlify-cli":
		return "netlify"
	}
	return name
}

func uv(c command) {
	const options = "--directory= --project= --with= --with-requirements= --with-editable= --from= " +
		"-p|--python= --package= --group= --extra= --env-file= --index= -m|--module"
	if c.Operand(0) == "tool" {
		c.Operands = c.From(1)
	}
	if c.Operand(0) != "run" {
		c.service()
		return
	}
	parsed := option.Parse(c.From(1), options, leading)
	for _, folder := range slices.Concat(c.Values("--directory"), parsed.Values("--directory")) {
		c.Process = c.In(folder)
	}
	c.Use(parsed.Values("--env-file")...)
	c.Process = c.WithSettingsOf(false, parsed.Values("--env-file")...)
	switch args := parsed.Operands; {
	case parsed.Has("-m"):
		c.Run(slices.Concat([]string{"python", "-m"}, args)...)
	case path.Ext(parsed.Operand(0)) == ".py" || parsed.Operand(0) == "-":
		c.Run(slices.Concat([]string{"python"}, args)...)
	default:
		c.Run(args...)
	}
}

// runAfter runs what follows the subcommand "run" or "exec".
func runAfter(c command) {
	if c.Name == "poetry" && c.Operand(0) == "poe" { // Poe is also a plugin of Poetry's.
		c.Run(c.Operands...)
		return
	}
	if !word.In(c.Operand(0), "run exec") {
		c.service()
		return
	}
	const options = "-n|--name= -p|--prefix= -e|--environment= --cwd= --spec= --node= --using="
	words := option.Parse(c.From(1), options, leading).Operands
	if c.Name == "devbox" && len(words) > 0 {
		m, _ := nearestManifest(c.Process, "devbox.json", "shell.scripts")
		m.run(c.Process, words[0], words[1:])
	}
	c.Run(words...)
}

// runAfterDashes is for runners whose own operands come before the command.
func runAfterDashes(c command) {
	const options = "-s|--service= -e|--environment= -p|--project= --env-file="
	at := slices.IndexFunc(c.Operands, func(arg string) bool {
		return word.In(arg, "-- --command") || arg == "-c" && c.Name != "doppler" // There it names a config.
	})
	if word.In(c.Operand(0), "run exec") {
		end := slices.Index(append(slices.Clone(c.Args), "--"), "--")
		c.Process = c.withHostedSettings(c.Args[:end])
	}
	switch action := c.Operand(0); {
	case c.Name == "railway" && action == "ssh":
		c.runOnServer(option.Parse(c.From(1), options, leading).Operands...)
	case c.Name == "dotenvx" && action == "get":
		names := option.Parse(c.From(1), "-f|--env-file= --format=", 0).Operands
		c.withHostedSettings(c.Args).Run(append([]string{"printenv"}, names...)...)
	case !word.In(action, "run exec x develop shell exec-env"):
		c.service()
	case at >= 0 && (c.Operand(at) == "--" || c.Name == "nix"):
		c.Run(c.From(at + 1)...)
	case at >= 0:
		c.Shell(c.Operand(at + 1))
	case action == "exec-env":
		c.Shell(c.Operand(2))
	case word.In(c.Name, "direnv aws-vault nvm"):
		c.Run(c.From(2)...)
	case word.In(c.Name, "railway doppler op"):
		c.Run(option.Parse(c.From(1), options, leading).Operands...)
	default:
		printUnknown(c.Invocation)
	}
}

// runWithHostedSettings models the subcommands with which a platform's client runs a
// local command, in the environment that the platform holds.
func runWithHostedSettings(c command) {
	const options = "-e|--environment|--env= --git-branch= --context= --only= --import= -P|--project= --stage= --target="
	if c.Operand(0) == "env" {
		c.Operands = c.From(1)
	}
	action := c.Operand(0)
	c.readOn(options)
	if environment := c.Value("-e --context --stage"); environment != "" {
		c.Process = c.WithSettingsFrom(effect.Target{Context: environment})
	}
	switch {
	case action == "emulators:exec":
		c.Shell(c.Operand(0))
	case action == "env:exec":
		c.Shell(c.Operand(1))
	case action == "run" && word.In(c.Name, "pulumi esc"): // The environment's name comes first.
		c.Run(option.Parse(c.From(1), "", leading).Operands...)
	case word.In(action, "dev:exec shell"), action == "run" && word.In(c.Name, "vercel vc"):
		c.Run(c.Operands...)
	}
}

func dotenv(c command) {
	c.Use(c.Values("-e -f")...)
	if c.Operand(0) == "list" || c.Operand(0) == "get" && namesCredential(c.Operand(1)) {
		c.Print(word.Credential + "\n")
		return
	}
	if c.Has("-p") {
		c.withDotenv().Run("printenv", c.Value("-p"))
		return
	}
	c.withDotenv().Run(withoutFirst(withoutFirst(c.Operands, "run"), "--")...)
}

// withDotenv loads the files that dotenv-cli, python-dotenv's command or env-cmd is given.
func (c command) withDotenv() trace.Process {
	files := c.Values("-e -f")
	if len(files) == 0 {
		files = []string{".env"}
	}
	if stage := c.Value("-c"); stage != "" {
		files = []string{".env." + stage + ".local", ".env.local", ".env." + stage, ".env"}
	}
	slices.Reverse(files) // The first to set a variable counts.
	p := c.WithSettingsOf(c.Name == "env-cmd" || c.Operand(0) == "run" || c.Has("-o --override"), files...)
	for _, setting := range c.Values("-v") {
		name, value, _ := strings.Cut(setting, "=")
		p = p.WithEnv(name, value)
	}
	return p
}

// withHostedSettings is the process of a command to which a runner gives the variables
// of a file or of a hosted environment. Those of the latter cannot be seen.
func (c command) withHostedSettings(own []string) trace.Process {
	parsed := option.Parse(own, "-e|--environment|--env= -c|--config= -f|--env-file=", 0)
	switch {
	case c.Name == "dotenvx":
		files := append(parsed.Values("-f"), ".env")[:max(1, len(parsed.Values("-f")))]
		slices.Reverse(files)
		return c.WithSettingsOf(parsed.Has("-o --overload"), files...)
	case c.Name == "aws-vault":
		return c.WithEnv("AWS_PROFILE", parsed.Operand(1))
	case c.Name == "railway":
		return c.WithSettingsFrom(destination.Of(c.Process, c.Name, own))
	case word.In(c.Name, "doppler infisical"):
		return c.WithSettingsFrom(effect.Target{Context: parsed.Value("-e -c")})
	}
	return c.Process
}

// java matches the operations of a tool that is run from its jar, such as jenkins-cli.jar.
func java(c command) {
	if c.Has("-jar") {
		c.runAs(strings.TrimRight(strings.TrimSuffix(path.Base(c.Operand(0)), ".jar"), "-.0123456789"), c.From(1))
	}
	opaque(c.Invocation)
}

// localStack is for tools that wrap a project's containers, and pass some commands on to them.
func localStack(c command) {
	switch action := c.Operand(0); {
	case action == "exec":
		c.On(trace.Machine{Name: c.Name, Dir: word.Given, At: effect.Target{Local: true}}).Run(c.From(1)...)
	case word.In(action, "artisan php drush wp console mysql psql redis-cli kubectl"):
		c.Run(slices.Concat([]string{action}, withoutFirst(c.From(1), "--"))...)
	default:
		c.service()
	}
}
