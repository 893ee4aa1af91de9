package script

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// An SDK is a library that mirrors a program, as boto3 does aws. Its methods are
// traced as that program's commands, whose model knows which of them do harm. The
// value's list holds the command's first words, and its text the member that was
// last taken from it.

func sdk(words ...string) value {
	v := texts(words)
	v.kind, v.client = sdkKind, &client{tool: words[0]}
	return v
}

func awsService(name string) value {
	if name == "s3" {
		name = "s3api"
	}
	return sdk("aws", name)
}

// configured is a copy of a client, with the settings that a constructor is given.
func (c *call) configured(base *client) *client {
	made := *base
	made.options = slices.Clip(made.options)
	for _, setting := range []struct{ names, option string }{
		{"endpoint_url endpoint", "--endpoint-url"},
		{"profile_name profile", "--profile"},
		{"region_name region", "--region"},
		{"project", "--project"},
	} {
		if given, ok := c.setting(setting.names); ok {
			made.options = append(made.options, setting.option+"="+given)
		}
	}
	return &made
}

// awsSession is boto3.Session, whose settings pass to the clients that it makes.
func awsSession(c *call) value { return symbol("boto3").carrying(c.configured(&client{tool: "aws"})) }

// awsClient is boto3.client and boto3.resource.
func awsClient(c *call) value {
	service := awsService(c.arg(0, "service_name").word())
	service.client = c.configured(cmp.Or(c.client, service.client))
	return service
}

func cloudStorageClient(c *call) value {
	storage := sdk("gcloud", "storage")
	storage.client = c.configured(storage.client)
	return storage
}

func gitClient(c *call) value {
	folder := "."
	if v, ok := c.option("baseDir"); ok {
		folder = v.word()
	} else if len(c.given) > 0 && !c.arg(0).isTable() {
		folder = c.path(0)
	}
	return sdk("git", "-C", folder)
}

// callSDK runs a method of an SDK's object, which is its first argument.
func callSDK(c *call) value {
	receiver := c.arg(0)
	words := wordsOf(receiver.list.items)
	action := dashed(c.name)
	if c.callService(receiver, action) {
		return receiver
	}
	switch words[0] {
	case "aws":
		return c.callAWS(receiver, words)
	case "git":
		if action == "cwd" {
			receiver.list.items[2] = text(c.path(1))
			return receiver
		}
		words = append(words, c.gitArguments(action)...)
	case "docker": // client.volumes.prune() is `docker volume prune`.
		if action == "get" {
			receiver.client = receiver.client.with(c.word(1))
			return receiver
		}
		if action == "list" {
			receiver.client = receiver.client.with(word.Given)
			return listOf(receiver)
		}
		words = append(words, strings.TrimSuffix(receiver.text, "s"), action)
	case "kubectl": // delete_namespaced_stateful_set(name) is `kubectl delete statefulset name`.
		verb, resource, _ := strings.Cut(strings.Replace(action, "namespaced-", "", 1), "-")
		words = append(words, verb, strings.ReplaceAll(resource, "-", ""), c.arg(1, "name").word())
	default:
		words = append(words, action)
	}
	return c.runCommandOf(receiver, action, words)
}

// with is a copy of a client whose commands have more arguments.
func (cl *client) with(arguments ...string) *client {
	made := *cl
	made.options = slices.Concat(cl.options, arguments)
	return &made
}

func (c *call) callAWS(receiver value, words []string) value {
	action := dashed(strings.TrimSuffix(c.name, "Command"))
	switch {
	case len(words) == 1: // new AWS.S3(settings)
		receiver.list, receiver.client = awsService(strings.ToLower(c.name)).list, c.configured(receiver.client)
		return receiver
	case c.family == javaScript && ascii.At(c.name, 0) < 'a' && !strings.HasSuffix(c.name, "Command"):
		receiver.client = c.configured(receiver.client) // new S3Client(settings)
		return receiver
	case strings.HasSuffix(c.name, "Command"): // It does nothing until a client sends it.
		request := texts(slices.Concat(words, []string{action}, c.awsOptions()))
		request.kind = requestKind
		return request
	case c.name == "Bucket":
		receiver.client = receiver.client.with("--bucket=" + c.arg(1, "name").word())
		return receiver
	case c.name == "Table":
		receiver.client = receiver.client.with("--table-name=" + c.arg(1, "name").word())
		return receiver
	case action == "delete" || action == "terminate": // It acts on whatever the chain has led to.
		action += "-resource"
	}
	return c.runCommandOf(receiver, action, slices.Concat(words, []string{action}, c.awsOptions()))
}

// awsOptions spells a request's plain parameters as the command line does.
func (c *call) awsOptions() (options []string) {
	parameters := c.args
	if c.arg(1).isTable() {
		parameters = c.arg(1).list
	}
	for i, v := range parameters.items {
		if key := parameters.key(i); key != "" && v.kind == textKind && key != "Body" {
			options = append(options, "--"+dashed(key)+"="+v.text)
		}
	}
	return options
}

// sendRequest is client.send(new DeleteBucketCommand(…)), in JavaScript's library for AWS.
func sendRequest(c *call) value {
	sender := sdk("aws")
	sender.client = cmp.Or(c.arg(0).client, sender.client)
	words := wordsOf(c.arg(1).list.items)
	result := c.runCommandOf(sender, words[2], words)
	if result.kind != sdkKind {
		return result
	}
	return value{}
}

// runCommandOf traces the command that a method stands for. Methods may be chained,
// so the result is the receiver, unless the command prints a credential.
func (c *call) runCommandOf(receiver value, action string, words []string) value {
	used := *receiver.client
	used.inProcess = used.inProcess || words[0] == "aws" && c.imports.replacesAWS
	used.oneObject = used.oneObject || word.In(action, "delete-object delete-item object blob get-blob")
	if !strings.HasPrefix(action, "delete") {
		receiver.client = &used
	}
	printed := c.onService(&used, func(p trace.Process) { p.Run(append(words, used.options...)...) })
	if strings.Contains(printed, word.Credential) {
		return value{text: word.Credential}
	}
	return receiver
}

// gitArguments spells a method of GitPython or simple-git as git's arguments.
func (c *call) gitArguments(action string) (words []string) {
	if action != "raw" {
		words = append(words, action)
	}
	words = append(words, wordsOf(c.operands())...)
	switch mode := c.arg(1); {
	case action == "reset" && c.isOn("working_tree"):
		words = append(words, "--hard")
	case c.family != javaScript || !mode.known() || strings.HasPrefix(mode.text, "-"):
	case action == "reset": // simple-git spells a mode without its dashes
		words[1] = "--" + mode.text
	case action == "clean":
		words[1] = "-" + mode.text
	}
	for i, v := range c.args.items {
		if key := c.args.key(i); key != "" && v.kind == booleanKind && v.outcome == yes {
			words = append(words, "--"[:min(len(key), 2)]+dashed(key))
		}
	}
	return words
}

// dashed respells deleteDBInstance and delete_db_instance as delete-db-instance.
func dashed(name string) string {
	if len(name) == 1 {
		return name // -D is not -d.
	}
	isLower := func(i int) bool { return ascii.At(name, i) >= 'a' }
	var out []byte
	for i, c := range []byte(name) {
		if i > 0 && c >= 'A' && c <= 'Z' && name[i-1] != '_' && (isLower(i-1) || isLower(i+1)) {
			out = append(out, '-')
		}
		out = append(out, c)
	}
	return strings.ToLower(strings.ReplaceAll(string(out), "_", "-"))
}

// runAs traces a call as a program with the call's own arguments after the given words.
func (c *call) runAs(args []value, words ...string) value {
	c.given = slices.Concat(texts(words).list.items, args)
	return programWithArguments(c)
}

func djangoCommand(c *call) value { return c.runAs(c.given, "django-admin") }
func remoteCommand(c *call) value { return c.runAs([]value{c.arg(1, "command")}, "ssh", word.Name) }

func alembicCommand(c *call) value { return c.runAs([]value{c.arg(1, "revision")}, "alembic", c.name) }
