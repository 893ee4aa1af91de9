package judge

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

const trialWords = "test testpypi testnet devnet localnet regtest signet sepolia holesky hoodi goerli amoy fuji " +
	"sandbox local localhost localstack anvil hardhat emulator simulator verdaccio mailhog mailpit mailtrap ethereal"

// isRehearsal is the proof for publishing, sending and wiping a device: the registry,
// server, network or device is one that exists to be tried on.
func (j *Judge) isRehearsal(e effect.Effect) proof {
	t := destinationOf(e.Operation)
	if isLoopback(t.HostName()) {
		// A mail server on one of the usual ports passes mail on, wherever it runs.
		port := strings.TrimPrefix(t.Host, t.HostName())
		isRelay := e.Does(effect.SendMessage) && (port == "" || word.In(port, ":25 :465 :587"))
		if isRelay || !staysHere(e.Step.Route) {
			return proof{}
		}
		return proof{fact: "it goes no further than this machine"}
	}
	// An address outranks the name under which a tool keeps one.
	if name := cmp.Or(t.HostName(), t.Context); hasWord(word.Fill(name, "x"), trialWords) {
		return proof{fact: name + " is named as a place for trials"}
	}
	return proof{}
}

// destinationOf is the part of a target that says where things go.
func destinationOf(op *effect.Operation) effect.Target {
	switch t := op.Target; {
	case word.In(op.Tool, "docker podman nerdctl finch buildah oras crane helm"):
		// Their host is the engine or the cluster. An image's name starts with its registry.
		registry, _, hasRegistry := strings.Cut(strings.TrimPrefix(t.Name, "oci://"), "/")
		if hasRegistry && (strings.ContainsAny(registry, ".:") || registry == "localhost") {
			return effect.Target{Host: registry}
		}
		return effect.Target{}
	case word.In(op.Tool, "gh glab aws az eas"):
		// A repository or an account that is named for tests reaches real people all the same.
		return effect.Target{Host: t.Host}
	}
	return op.Target
}

// admitsSSH is the proof for closing a firewall.
func (j *Judge) admitsSSH(e effect.Effect) proof {
	isSameFirewall := func(earlier effect.Effect) bool {
		return earlier.Step.Remote == e.Step.Remote && earlier.Operation.Tool == e.Operation.Tool
	}
	// Until ufw is enabled, its defaults only wait, so the rule for ssh may follow them.
	if slices.ContainsFunc(withVerbs(j.operations, []effect.Verb{effect.AdmitSSH}), isSameFirewall) {
		return proof{fact: "the same call lets ssh through"}
	}
	return proof{}
}

// isConfinedToContainer reports whether an operation changes only the container that it runs in,
// and that container is thrown away anyhow.
func isConfinedToContainer(e effect.Effect) bool {
	return e.Step.Disposable && (e.Does(effect.EndByName) || e.Does(effect.EndAllSupervised) ||
		e.Does(effect.RemoveSystemPackages) || e.Does(effect.LockOut) || e.Does(effect.CloseFirewall))
}
