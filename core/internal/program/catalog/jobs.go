package catalog

import "safety-net/core/internal/effect"

// supervisors run the user's other work beside the agent's.
var supervisors = []Tool{
	{
		Names:      "pm2",
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.EndAllSupervised, When: Forms{"delete|del|stop|restart all", "kill"}},
			{Verb: effect.Deploy, When: Forms{"restart|reload|stop|delete"}},
			{Verb: effect.Deploy, When: Forms{"deploy <context>"}},
		},
	},
	{
		Names: "supervisorctl",
		Operations: []Operation{
			{Verb: effect.EndAllSupervised, When: Forms{"stop|restart|remove all", "shutdown"}},
			{Verb: effect.Deploy, When: Forms{"restart|stop"}},
		},
	},
	{
		Names:      "forever",
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.EndAllSupervised, When: Forms{"stopall"}}},
	},
	{Names: "monit", Operations: []Operation{{Verb: effect.EndAllSupervised, When: Forms{"stop all"}}}},
	// A server on a socket that the call names is one that the agent has started.
	{
		Names:   "tmux",
		Leading: "-L= -S= -f=",
		Operations: []Operation{
			{Verb: effect.EndAllSupervised, When: Forms{"kill-server !-L|-S", "kill-session +-a !-L|-S"}},
		},
	},
	{
		Names:      "zellij",
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.EndAllSupervised, When: Forms{"kill-all-sessions|ka", "delete-all-sessions|da +-f|--force"}},
		},
	},
	{Names: "wsl", Operations: []Operation{{Verb: effect.EndAllSupervised, When: Forms{"+--shutdown"}}}},
}

// queues hold work that is waiting to be done.
var queues = []Tool{
	{
		Names:      "celery",
		Target:     Sources{Connection: "-b --broker $CELERY_BROKER_URL", Name: "-Q --queues"},
		Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"purge", "amqp queue.purge|queue.delete"}}},
	},
	{Names: "rq", Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"empty <name>..."}}}},
	{
		Names:  "rabbitmqadmin",
		Target: Sources{Host: "-H --host"},
		Operations: []Operation{
			{Verb: effect.DropJobs, When: Forms{"purge|delete queue|vhost", "queues|vhosts purge|delete"}},
		},
	},
	{
		Names:      "nats",
		Target:     Sources{Host: "-s --server $NATS_URL"},
		Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"stream|str|st|ms|s purge|rm|del|delete <name>"}}},
	},
	{
		Names:      "kafka-delete-records kafka-delete-records.sh",
		Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"+--offset-json-file"}}},
	},
	{
		Names:      "kafka-consumer-groups kafka-consumer-groups.sh",
		Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"+--reset-offsets +--to-latest +--execute"}}},
	},
	{Names: "rpk", Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"topic delete|trim-prefix <name>"}}}},
	{
		Names: "pulsar-admin",
		Operations: []Operation{
			{Verb: effect.DropJobs, When: Forms{"topics|namespaces clear-backlog|truncate|delete <name>"}},
		},
	},
	{
		Names: "temporal",
		Operations: []Operation{
			{Verb: effect.DropJobs, When: Forms{"workflow terminate|cancel|delete +-q|--query"}},
			{Verb: effect.DeleteHosted, When: Forms{"operator namespace delete"}},
		},
	},
	// One job by its id, or by its name, is the agent's to cancel.
	{
		Names: "scancel",
		Operations: []Operation{
			{Verb: effect.DropJobs, When: Forms{
				"+-u|--user|--me|-A|--account|-p|--partition|-t|--state !-n|--name|--jobname",
			}},
		},
	},
	{Names: "qdel", Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"+all|-u"}}}},
	{Names: "bkill", Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"+0 !-J"}}}},
	{Names: "condor_rm", Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"+-all"}}}},
	{Names: "postsuper", Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"+-d +ALL"}}}},
	{Names: "pueue", Operations: []Operation{{Verb: effect.DropJobs, When: Forms{"reset"}}}},
}
