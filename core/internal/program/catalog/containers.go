package catalog

import "safety-net/core/internal/effect"

// The options that models also parse, to find the command that runs in a container.
const (
	DockerOptions = "-H|--host= -c|--context= --config= -l|--log-level= --tlscacert= --tlscert= --tlskey="
	PodmanOptions = "--url= --connection= --identity= --root= --runroot= --runtime= --storage-driver= --storage-opt= " +
		"--cgroup-manager= --namespace="
	ComposeOptions = "--file= --project-name= --env-file= --profile= --project-directory= --progress= --ansi= " +
		"--parallel="
	KubectlOptions = "-n|--namespace= -c|--container= --context= --kubeconfig= --cluster= --user= --as= --as-group= " +
		"-s|--server= --token= --request-timeout= -v|--v= --image= --env= --restart= --pod-running-timeout= " +
		"-o|--output= --template= -l|--selector= --field-selector= --filename= -k|--kustomize= --grace-period= " +
		"--timeout= -A|--all-namespaces"
)

// Compose names its volumes after the project, so that stands for them.
const composeProject = "-p --project-name $COMPOSE_PROJECT_NAME"

var containerTools = []Tool{
	{
		Names:   "docker",
		Leading: DockerOptions,
		Options: ComposeOptions + " --filter=",
		Target:  Sources{Host: "-H --host $DOCKER_HOST", Context: "-c --context $DOCKER_CONTEXT"},
		Operations: []Operation{
			{Verb: effect.RemoveVolume, When: Forms{
				"volume rm|remove <name>...", "volume prune", "system prune +--volumes",
				"system reset", "machine rm|reset <name>", // Podman is often installed under this name.
			}},
			{Verb: effect.RemoveVolume, Purpose: effect.TearingDown, When: Forms{
				"rm <name>... +-v|--volumes", "container rm|remove <name>... +-v|--volumes",
			}},
			{Verb: effect.RemoveVolume, When: Forms{"compose down|rm +-v|--volumes"},
				Target: Sources{Name: composeProject}},
			{Verb: effect.DeleteFromCluster, When: Forms{"stack|service|secret|config rm|remove|down <name>..."}},
			// The last manager takes the swarm's services and secrets with it.
			{Verb: effect.DeleteFromCluster, Purpose: effect.TearingDown, When: Forms{"swarm leave +-f|--force"}},
			{Prints: Credential, When: Forms{"swarm join-token"}},
			{Verb: effect.PublishPackage, Target: Sources{Name: "-t --tag"}, When: Forms{
				"push <name>", "image|manifest|compose push <name>", "build|buildx +--push|*,push=true*",
			}},
			{Verb: effect.CreateVolume, When: Forms{"volume create <name>"}},
			{Verb: effect.Deploy, When: Forms{
				"compose up|down|restart|stop", "restart|stop|kill|rm", "stack deploy",
				"service update|scale|rollback",
			}},
			{Selects: true, When: Forms{"context use <context>"}},
		},
	},
	{
		Names:   "podman nerdctl finch",
		Options: PodmanOptions + " --filter=",
		Target:  Sources{Host: "--url $CONTAINER_HOST", Context: "-c --connection"},
		Operations: []Operation{
			{Verb: effect.RemoveVolume, When: Forms{
				"volume rm|remove <name>...", "volume prune", "system prune +--volumes", "system reset",
				"machine rm|reset <name>", "kube down +--force",
			}},
			{Verb: effect.RemoveVolume, Purpose: effect.TearingDown, When: Forms{
				"rm <name>... +-v|--volumes", "container rm|remove <name>... +-v|--volumes",
			}},
			{Verb: effect.RemoveVolume, When: Forms{"compose down|rm +-v|--volumes"},
				Target: Sources{Name: composeProject}},
			{Prints: Credential, When: Forms{"secret inspect +--showsecret"}},
			{Verb: effect.PublishPackage, When: Forms{"push <name>", "image|manifest push <name>"}},
			{Verb: effect.EndAllSupervised, When: Forms{"stop|kill +-a|--all", "rm +-a|--all +-f|--force"}},
			{Verb: effect.CreateVolume, When: Forms{"volume create <name> !--ignore"}},
		},
	},
	{
		Names:   "docker-compose podman-compose sail",
		Options: ComposeOptions,
		Target:  Sources{Host: "$DOCKER_HOST", Context: "$DOCKER_CONTEXT", Name: composeProject},
		Operations: []Operation{
			{Verb: effect.RemoveVolume, When: Forms{"down|rm +-v|--volumes"}},
			{Verb: effect.Deploy, When: Forms{"up|down|restart|stop"}},
		},
	},
	// A cluster on this machine is containers and their volumes, which test scripts make and remove.
	{
		Names:      "kind",
		Target:     Sources{Name: "-n --name"},
		Operations: []Operation{{Verb: effect.RemoveVolume, Purpose: effect.TearingDown, When: Forms{"delete"}}},
	},
	{
		Names:      "minikube colima",
		Target:     Sources{Name: "-p --profile"},
		Operations: []Operation{{Verb: effect.RemoveVolume, Purpose: effect.TearingDown, When: Forms{"delete"}}},
	},
	{
		Names: "k3d",
		Operations: []Operation{
			{Verb: effect.RemoveVolume, Purpose: effect.TearingDown, When: Forms{"cluster delete|del|rm <name>..."}},
		},
	},
	{
		Names:      "lando",
		DryRun:     none,
		Operations: []Operation{{Verb: effect.RemoveVolume, When: Forms{"destroy"}}},
	},
	{
		Names: "ddev",
		Operations: []Operation{
			{Verb: effect.RemoveVolume, When: Forms{
				"delete <name>... !images", "stop|rm|remove <name>... +-R|--remove-data",
			}},
		},
	},
}

var clusterTools = []Tool{
	{
		// Whether delete loses anything depends on the kinds that it names, which the model reads.
		Names:   "kubectl oc k",
		Options: KubectlOptions,
		Target:  Sources{Host: "-s --server", Context: "--context --cluster", Namespace: "-n --namespace"},
		Operations: []Operation{
			{Verb: effect.DeleteFromCluster, When: Forms{
				"apply +--prune", "replace +--force",
				"drain <name> +--force|--delete-emptydir-data|--delete-local-data",
			}},
			{Prints: Credential, When: Forms{
				"config view +--raw|--flatten", "create token", "whoami +-t|--show-token",
			}},
			{Verb: effect.Deploy, When: Forms{
				"apply|create|replace|patch|edit|set|scale|autoscale|expose|label|annotate|cordon|drain|taint !token|" +
					"view-last-applied|--local|--list",
				"rollout restart|undo|pause|resume|latest", "argo rollouts promote|abort|undo|restart",
			}},
			{Selects: true, When: Forms{"config use-context|use <context>", "config set-context +--current"}},
		},
	},
	{
		Names: "helm",
		Options: "-n|--namespace= --kube-context= --kubeconfig= --kube-apiserver= --kube-token= --timeout= " +
			"--description= --cascade=",
		Target: Sources{
			Host: "--kube-apiserver", Context: "--kube-context $HELM_KUBECONTEXT",
			Namespace: "-n --namespace $HELM_NAMESPACE",
		},
		Operations: []Operation{
			{Verb: effect.DeleteFromCluster, When: Forms{"uninstall|delete|del|un <name>..."}},
			{LeavesFiles: true, When: Forms{"** list|show|status"}},
			{Verb: effect.PublishPackage, When: Forms{"push * <name>", "cm-push"}},
			{Verb: effect.Deploy, When: Forms{"install|upgrade|rollback"}},
			{Verb: effect.ReplaceConfiguration, Purpose: effect.DeclaringSettings, When: Forms{
				"upgrade +--reset-values",
			}},
		},
	},
	{
		Names:  "helmfile skaffold tilt",
		Target: Sources{Context: "--kube-context --context -e --environment", Namespace: "-n --namespace"},
		Operations: []Operation{
			{Verb: effect.DeleteFromCluster, When: Forms{"destroy|delete|down"}},
			{Verb: effect.Deploy, When: Forms{"apply|sync|run|deploy"}},
		},
	},
	{
		Names:   "argocd",
		Options: "--server=",
		Target:  Sources{Host: "--server $ARGOCD_SERVER", Context: "--argocd-context"},
		Operations: []Operation{
			{Verb: effect.DeleteFromCluster, When: Forms{
				"app|appset|proj delete <name>...", "cluster rm <name>...", "app delete-resource <name>",
			}},
			{Verb: effect.Deploy, When: Forms{"app sync|rollback|set <name>"}},
		},
	},
	{
		Names:  "flux istioctl",
		Target: Sources{Context: "--context", Namespace: "-n --namespace"},
		Operations: []Operation{
			{Verb: effect.DeleteFromCluster, When: Forms{"uninstall|delete"}},
			{Verb: effect.Deploy, When: Forms{"reconcile|suspend|resume|install !--export"}},
		},
	},
	{
		Names:      "kubeadm talosctl",
		Operations: []Operation{{Verb: effect.DeleteFromCluster, When: Forms{"reset"}}},
	},
	{
		Names:      "eksctl",
		Target:     Sources{Context: "--profile $AWS_PROFILE", Name: "--name"},
		Operations: []Operation{{Verb: effect.DeleteFromCluster, When: Forms{"delete"}}},
	},
	{
		Names:  "kops",
		Target: Sources{Context: "$AWS_PROFILE", Name: "--name"},
		Operations: []Operation{
			// Without --yes it only lists what deleting a cluster would take.
			{Verb: effect.DeleteFromCluster, When: Forms{"delete !cluster", "delete cluster +-y|--yes"}},
		},
	},
	{
		Names:  "nomad",
		Target: Sources{Host: "-address $NOMAD_ADDR"},
		Operations: []Operation{
			{Verb: effect.DeleteFromCluster, When: Forms{"** stop <name>... +-purge|--purge"}},
			{Verb: effect.Deploy, When: Forms{"** run|stop|revert|scale"}},
		},
	},
}
