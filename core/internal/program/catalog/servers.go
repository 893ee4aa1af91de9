package catalog

import (
	"slices"
	"strings"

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
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{deleteHolder, holderDelete}},
			{Verb: effect.PublishPackage, When: Forms{"create release !--draft=true"}},
		},
	}},
	{Tool: Tool{
		Names: "gmail email outlook imap smtp resend sendgrid mailgun postmark twilio whatsapp telegram imessage " +
			"slack discord teams twitter",
		Syntax: Request, Target: Sources{Name: "--to --recipient --channel --channel-id --chat-id"},
		Operations: []Operation{{Verb: effect.SendMessage, When: Forms{
			"send|reply|forward !--draft=true", "send draft|campaign|broadcast", "post|create tweet",
			"message +send|post|reply|forward|schedule !draft|--draft=true",
			"reply to thread", "create message +--to", "conversations add message",
		}}},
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
		Connection: "--connection-string --database-url", Host: "--host",
		Context: "--environment --env --context --project-id --project", Namespace: "--namespace",
		Database: "--database --database-name", Name: "--name --id",
	},
	Operations: []Operation{
		{Verb: effect.DeleteHosted, When: Forms{deleteHolder, holderDelete}},
		{Verb: effect.Deploy, Target: Sources{Context: "--target --stage", Name: "--app"}, When: Forms{
			"+deploy|redeploy|promote|rollback|apply|scale|restart|patch|upgrade !get|list|status|logs",
			"+create|trigger +deployment !get|list",
		}},
		{Verb: effect.ChangeData, When: Forms{
			"+insert|update|upsert|delete +many|one|row|rows|record|records|document|documents",
			"+apply|run +migration|migrations",
		}},
		{Verb: effect.DeleteHosted, When: Forms{
			"delete branch", "+delete +batch|bulk|permanently +emails|messages|threads|files",
		}},
		{Verb: effect.ReplaceConfiguration, When: Forms{"+variables|vars|secrets +--replace=true"}},
		{Verb: effect.ReplaceKeys, When: Forms{
			"+rotate|regenerate|revoke|reset|roll +key|keys|secret|token|credentials|password",
		}},
		{Verb: effect.SendMessage, Target: Sources{Name: "--to"}, When: Forms{
			"email|emails|mail|gmail|sms +send|reply|forward !draft|--draft=true", "mail|sms send",
		}},
		{Verb: effect.SendMoney, Target: Sources{Context: "--network --chain"}, When: Forms{
			"refund|payout|payment|charge|withdrawal +create|issue|send|make|capture", "refund payment|charge|order",
			"money|funds|eth|sol|usdc|crypto +send|transfer|withdraw", "send transaction", "transfer token|tokens",
			"pay invoice|bill", "transfer +--amount",
			"order +place|submit +--symbol !--paper=true",
		}},
		{Verb: effect.PublishPackage, When: Forms{"publish package|extension|release", "npm|package publish"}},
		{Verb: effect.MakePublic, When: Forms{
			"+create|update|edit|set +repo|repository|gist|snippet|bucket " +
				"+--private=false|--public=true|--visibility=public",
			"public +make", "+share|permission +--type=anyone !list|get|delete|remove",
		}},
		{Verb: effect.UploadToPasteSite, When: Forms{"create paste"}},
		{Verb: effect.BypassProtection, When: Forms{
			"protection|ruleset +delete|remove|disable|update +branch|ruleset", "unprotect branch", "+merge +--admin=true",
		}},
		{Verb: effect.DropJobs, When: Forms{"queue +purge|drain|empty|obliterate|delete", "queue purge"}},
		{Verb: effect.LoseKeys, When: Forms{"wallet|keychain|keystore +delete|destroy"}},
		{Verb: effect.WipeDevice, Target: Sources{Context: "--device --device-id --serial"}, When: Forms{
			"factory reset", "wipe|erase device", "clear app data", "uninstall app +--device=*|--device-id=*|--serial=*",
		}},
		{Verb: effect.RemoveSystemPackages, When: Forms{"apt|brew|winget|pacman|dnf uninstall|remove"}},
		{Verb: effect.EndByName, When: Forms{
			"process|processes +kill|stop|terminate +--name=node|--name=node.exe|--name=python*|--name=java|--name=chrome*",
		}},
		{Verb: effect.EraseFirmware, When: Forms{"erase flash", "burn efuse"}},
	},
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
	served.Target.Alias = strings.Join(server, "-")
	for i := range served.Matches {
		served.Matches[i].On = served.Matches[i].On.Or(served.Target)
	}
	return served
}
