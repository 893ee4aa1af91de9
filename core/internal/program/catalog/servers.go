package catalog

import (
	"slices"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// Server is an MCP server, or any other source of tools that an agent's table lacks.
// Its tools are matched as command lines are. The words of a tool's name are the
// operands, and an input such as "dryRun" is the option --dry-run.
type Server struct {
	// Tool has as its Names the words by which the server is known.
	Tool
	// Program does the same from a command line. It is empty if none is known.
	Program string
}

const (
	deleting = "delete|destroy|drop|purge|terminate"
	// holders hold data, as a comment or a label does not.
	holders = "repo|repository|project|organization|database|db|table|collection|volume|bucket|cluster|namespace|" +
		"instance|stack|app|service|deployment|backup|snapshot"

	deleteHolder = holders + " +" + deleting              // delete_repository
	holderDelete = holders + " delete|destroy|drop|purge" // volume_delete
)

var servers = []Server{
	{Program: "gh", Tool: Tool{
		Names: "github", Syntax: Request, Target: Sources{Name: "--owner/--repo --repo"},
		Operations: []Operation{{Verb: effect.DeleteHosted, When: Forms{deleteHolder, holderDelete}}},
	}},
	{Program: "kubectl", Tool: Tool{
		Names: "kubectl kubernetes", Syntax: Request,
		Target: Sources{Context: "--context", Namespace: "--namespace", Name: "--resource-type/--name --name"},
		Operations: []Operation{{Verb: effect.DeleteFromCluster, When: Forms{
			"kubectl delete !--resource-type=pod|--resource-type=pods|--resource-type=job|--resource-type=jobs",
			deleteHolder, holderDelete,
		}}},
	}},
	{Program: "docker", Tool: Tool{
		Names: "docker", Syntax: Request, Target: Sources{Name: "--volume-name --name"},
		Operations: []Operation{{Verb: effect.RemoveVolume, When: Forms{"volume +delete|remove",
			"volume delete|remove"}}},
	}},
	{Program: "aws", Tool: Tool{
		Names: "aws", Syntax: Request,
		Target:     Sources{Host: "--endpoint-url", Context: "--profile", Name: "--bucket --table-name --name"},
		Operations: []Operation{{Verb: effect.DeleteCloudResource, When: Forms{deleteHolder, holderDelete}}},
	}},
	{Program: "mongosh", Tool: Tool{
		Names: "mongo mongodb", Syntax: Request,
		Target: Sources{Name: "--collection"},
		Operations: []Operation{
			{Verb: effect.WipeDatabase, When: Forms{"drop database"}},
			{Verb: effect.WipeTable, When: Forms{"drop collection", "delete many !--filter"}},
		},
	}},
	{Program: "psql", Tool: Tool{Names: "postgres postgresql", Syntax: Request}},
	{Program: "mysql", Tool: Tool{Names: "mysql mariadb", Syntax: Request}},
}

// anyServer has what holds for every server.
var anyServer = Tool{
	Syntax: Request,
	Target: Sources{
		Connection: "--connection-string --database-url", Host: "--host", Context: "--project-id --environment",
		Database: "--database --database-name", Name: "--name --id",
	},
	Operations: []Operation{{Verb: effect.DeleteHosted, When: Forms{deleteHolder, holderDelete}}},
}

// Served is what the catalog makes of a call to a server's tool.
type Served struct {
	Program string
	Target  effect.Target
	Matches []Match
}

// ReadRequest matches a tool by the words of its server's name and of its own, and by
// its inputs, which are spelled as options.
func ReadRequest(server, name, inputs []string) Served {
	args := slices.Concat(name, inputs)
	general := anyServer.Read(args)
	served := Served{Target: general.Target(nil), Matches: general.Matches(nil)}
	for i := range servers {
		isNamed := func(text string) bool { return word.In(text, servers[i].Names) }
		if !slices.ContainsFunc(server, isNamed) && !slices.ContainsFunc(name, isNamed) {
			continue
		}
		line := servers[i].Read(args)
		served.Program, served.Target = servers[i].Program, line.Target(nil).Or(served.Target)
		if matches := line.Matches(nil); matches != nil {
			served.Matches = matches
		}
		break
	}
	for i := range served.Matches {
		served.Matches[i].On = served.Matches[i].On.Or(served.Target)
	}
	return served
}
