package catalog

import "safety-net/core/internal/effect"

// stateAbsent is how an Ansible module is told to remove what it manages.
const stateAbsent = " +*state=absent*"

// deployTools only deploy, or choose where others do.
var deployTools = []Tool{
	{
		Names: "kubectx",
		Operations: []Operation{
			{Selects: true, When: Forms{"<context>"}},
		},
	},
	{
		Names: "kubens",
		Operations: []Operation{
			{Selects: true, Target: Sources{Namespace: "@1"}, When: Forms{""}},
		},
	},
	{
		Names:   "kamal",
		Options: "-d|--destination=",
		Target:  Sources{Context: "-d --destination"},
		Operations: []Operation{
			// An accessory, such as a database, is removed together with its data.
			{Verb: effect.DeleteHosted, When: Forms{"remove", "accessory remove|remove_service_directory <name>"}},
			{Prints: Credential, When: Forms{"secrets print|fetch"}},
			{Verb: effect.Deploy, When: Forms{
				"deploy|redeploy|rollback|setup", "app|accessory|proxy stop|reboot|remove",
			}},
		},
	},
	{
		Names:  "cap mina",
		DryRun: "-n --simulate",
		Target: Sources{Context: "@1"},
		Operations: []Operation{
			{Verb: effect.Deploy, When: Forms{"* deploy|deploy:rollback|deploy:restart|deploy:migrate"}},
		},
	},
	{
		Names: "dep vapor",
		Operations: []Operation{
			{Verb: effect.Deploy, When: Forms{"deploy|rollback <context>"}},
		},
	},
	{
		Names: "zappa",
		Operations: []Operation{
			{Verb: effect.Deploy, When: Forms{"deploy|update|rollback <context>"}},
		},
	},
	{
		Names: "deployctl",
		Operations: []Operation{
			{Verb: effect.Deploy, Target: Sources{Context: "=production"}, When: Forms{"deploy +--prod"}},
		},
	},
	{
		Names:   "ansible-playbook",
		Options: "-i|--inventory= -l|--limit= -e|--extra-vars=",
		DryRun:  "-C --check --syntax-check --list-hosts --list-tasks --list-tags",
		Target:  Sources{Context: "-i --inventory", Namespace: "-l --limit"},
		Operations: []Operation{
			{Verb: effect.Deploy, When: Forms{""}},
		},
	},
	{
		// The model follows the modules that run a command or delete a file.
		Names: "ansible",
		Options: "-i|--inventory= -l|--limit= -e|--extra-vars= -m|--module-name= -a|--args= -u|--user= -f|--forks= " +
			"--become-user= -b|--become",
		DryRun: "-C --check --list-hosts",
		Target: Sources{Host: "@1", Context: "-i --inventory", Namespace: "-l --limit"},
		Operations: []Operation{
			{Verb: effect.WipeDatabase, When: Forms{"+*postgresql_db|*mysql_db" + stateAbsent}},
			{Verb: effect.WipeTable, When: Forms{"+*postgresql_table" + stateAbsent}},
			{Verb: effect.DeleteCloudResource, When: Forms{
				"+amazon.aws.*|azure.azcollection.*|google.cloud.*" + stateAbsent,
			}},
			{Verb: effect.RemoveSystemPackages, When: Forms{
				"+apt|dnf|yum|package|*.apt|*.dnf|*.yum|*.package" + stateAbsent,
			}},
			{Verb: effect.Deploy, When: Forms{
				"+-m=*service|-m=*systemd|-m=*copy|-m=*template|-m=*lineinfile",
			}},
		},
	},
	{
		Names: "dokku",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{"*:destroy <name>"}},
			{Verb: effect.ReplaceConfiguration, When: Forms{"config:clear <context>"}},
		},
	},
	{
		Names: "kapp",
		Operations: []Operation{
			{Verb: effect.ApplyUnreviewed, When: Forms{"deploy +-y|--yes"}},
		},
	},
	{
		Names:  "node-pg-migrate",
		Target: Sources{Connection: "$DATABASE_URL"},
		Operations: []Operation{
			{Verb: effect.ChangeData, When: Forms{"up|down|redo"}},
		},
	},
	{
		Names: "runpodctl vastai",
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"remove|destroy pod|pods|instance|instances <name>", "pod|network-volume delete <name>",
			}},
		},
	},
	{
		Names:      "salt salt-ssh",
		Target:     Sources{Context: "@1"},
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.Deploy, When: Forms{"* state.apply|state.highstate|state.sls !test=True|test=true"}},
		},
	},
	{
		Names:      "nixos-rebuild",
		Target:     Sources{Host: "--target-host"},
		Operations: []Operation{{Verb: effect.Deploy, When: Forms{"switch|boot|test"}}},
	},
}

// testRunners do nothing but run tests. Tools that also do are with the frameworks.
var testRunners = []Tool{
	{
		Names: "pytest py.test unittest tox nox behave jest vitest mocha ava jasmine phpunit pest paratest " +
			"gotestsum ginkgo",
		DryRun: "--collect-only --co --listTests --list-tests --version",
		Target: Sources{Host: "--base-url"},
		Operations: []Operation{
			{Verb: effect.RunTests, When: Forms{""}},
		},
	},
	{
		Names:  "rspec cucumber",
		Target: Sources{Context: "$RAILS_ENV"},
		Operations: []Operation{
			{Verb: effect.RunTests, When: Forms{""}},
		},
	},
	{
		Names: "playwright cypress",
		Operations: []Operation{
			{Verb: effect.RunTests, When: Forms{"test|run !--list"}},
		},
	},
	{
		Names:      "locust",
		Target:     Sources{Host: "-H --host"},
		Operations: []Operation{{Verb: effect.RunTests, When: Forms{"+-H|--host"}}},
	},
	{
		Names:      "k6",
		Target:     Sources{Host: "BASE_URL= $BASE_URL"},
		Operations: []Operation{{Verb: effect.RunTests, When: Forms{"run"}}},
	},
	{
		Names:      "newman artillery",
		Target:     Sources{Host: "--target", Context: "-e --environment"},
		Operations: []Operation{{Verb: effect.RunTests, When: Forms{"run"}}},
	},
}
