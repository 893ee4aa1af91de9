package script

import (
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// A client is a library that mirrors a program, as boto3 does aws. Its methods are
// traced as that program's commands, whose model knows which of them do harm. The
// value's list holds the first words, and its text the member that was last taken.

func client(words ...string) value {
	v := texts(words)
	v.kind = clientKind
	return v
}

func awsService(name string) value {
	if name == "s3" {
		name = "s3api"
	}
	return client("aws", name)
}

// awsClient is boto3.client and boto3.resource.
func awsClient(c *call) value {
	if c.isOn("endpoint_url") { // a stand-in, as for tests
		return value{}
	}
	return awsService(c.arg(0, "service_name").word())
}

func gitClient(c *call) value {
	folder := "."
	if v, ok := c.option("baseDir"); ok {
		folder = v.word()
	} else if len(c.given) > 0 && !c.arg(0).isTable() {
		folder = c.path(0)
	}
	return client("git", "-C", folder)
}

// callClient runs a method of a client, which is its first argument.
func callClient(c *call) value {
	receiver := c.arg(0)
	if receiver.kind != clientKind { // what another branch has left in its variable
		return value{}
	}
	var words []string
	for _, v := range receiver.list.items {
		words = append(words, v.text)
	}
	action := dashed(strings.TrimSuffix(c.name, "Command"))
	switch words[0] {
	case "git":
		if action == "cwd" {
			receiver.list.items[2] = text(c.path(1))
			return receiver
		}
		words = append(words, c.gitArguments(action)...)
	case "docker": // client.volumes.prune()
		words = append(words, strings.TrimSuffix(receiver.text, "s"), action)
	case "kubectl": // delete_namespaced_stateful_set(name)
		verb, resource, _ := strings.Cut(strings.Replace(action, "namespaced-", "", 1), "-")
		words = append(words, verb, strings.ReplaceAll(resource, "-", ""), c.arg(1, "name").word())
	case "aws":
		// As in awsClient, but JavaScript makes its commands apart from their client.
		c.imitated = c.imitated || c.isOn("endpoint")
		if len(words) == 1 { // new AWS.S3()
			return awsService(strings.ToLower(c.name))
		}
		if action == "delete" || action == "terminate" { // of whatever resource the chain has led to
			action += "-resource"
		}
		fallthrough
	default:
		words = append(words, action)
	}
	// An application deletes single objects as it runs.
	if !c.p.TracesInFull() && word.In(action, "delete-object delete-item object blob get-blob") {
		return value{}
	}
	if printed := c.onService(func(p trace.Process) { p.Run(words...) }); strings.Contains(printed, word.Credential) {
		return value{text: word.Credential}
	}
	return receiver
}

func (c *call) gitArguments(action string) (words []string) {
	if action != "raw" {
		words = append(words, action)
	}
	for _, v := range c.flat()[1:] {
		words = append(words, v.word())
	}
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

// dashed respells deleteBucket and delete_bucket as delete-bucket.
func dashed(name string) string {
	var out []byte
	for i, c := range []byte(name) {
		if c >= 'A' && c <= 'Z' && ascii.At(name, i-1) >= 'a' {
			out = append(out, '-')
		}
		out = append(out, c)
	}
	if len(out) == 1 {
		return name // -D is not -d
	}
	return strings.ToLower(strings.ReplaceAll(string(out), "_", "-"))
}

// runAs traces a call as a program with the call's own arguments after the given words.
func (c *call) runAs(args []value, words ...string) value {
	c.given = slices.Concat(texts(words).list.items, args)
	return outputOf(c.start(c.flat(), false))
}

func djangoCommand(c *call) value { return c.runAs(c.given, "django-admin") }
func redisCommand(c *call) value  { return c.runAs(c.given[1:], "redis-cli") }
func remoteCommand(c *call) value { return c.runAs([]value{c.arg(1, "command")}, "ssh", word.Name) }
