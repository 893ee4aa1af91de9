package judge

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// isRehearsal is the proof for publishing, sending and wiping a device: the registry,
// server, network or device is one that exists to be tried on.
func (j *Judge) isRehearsal(e effect.Effect) proof {
	const trialWords = "test testpypi testnet devnet localnet regtest signet sepolia holesky hoodi goerli amoy fuji " +
		"sandbox local localhost localstack anvil hardhat emulator simulator verdaccio mailhog mailpit mailtrap ethereal"
	t := e.Operation.Target
	host := t.Host
	if registry, _, isImage := strings.Cut(t.Name, "/"); isImage && e.Does(effect.PublishPackage) && isLoopback(registry) {
		host = registry
	}
	// A mail server on one of the usual ports passes mail on, wherever it runs.
	_, port, _ := strings.Cut(host, ":")
	isRelay := e.Does(effect.SendMessage) && (port == "" || word.In(port, "25 465 587"))
	if isLoopback(host) && !isRelay && e.Step.Remote == "" {
		return proof{fact: "it goes no further than this machine"}
	}
	for _, name := range []string{t.Host, t.Context} {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("_-.:/", r) })
		isTrial := slices.ContainsFunc(words, func(w string) bool { return word.In(w, trialWords) })
		if isTrial && !(isRelay && isLoopback(name)) {
			return proof{fact: name + " is named as a place for trials"}
		}
	}
	return proof{}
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
