package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

func kubectl(c command) {
	switch action := c.Operand(0); {
	case word.In(action, "exec rsh run debug") && len(c.Operands) > 2:
		start := 2
		if c.Dashes >= 0 {
			start = c.Dashes
		}
		pod := trace.Machine{Name: c.Operand(1), Dir: word.Given, Disposable: action == "run", At: c.target()}
		c.On(pod).Run(c.From(start)...)
	case action == "cp":
		c.copyWithPod(c.From(1))
	case action == "create" && c.Operand(1) == "secret": // files go where secrets belong
		matchOperations(c.Invocation, c.Name)
		printUnknown(c.Invocation)
	case action == "get" && len(c.Operands) == 2 && c.Value("-o") == "name" && len(c.resourceKinds()) == 1:
		c.NoOtherEffects()
		c.Print(c.resourceKinds()[0] + "/" + word.Some + "\n")
	default:
		if action == "delete" && !c.line().ChangesNothing() && !c.deletesReplaceable() {
			c.deleteResources()
		}
		if action == "get" && c.getsSecretData() {
			c.Print(word.Credential)
		}
		if word.In(action, "get describe logs top version explain auth") {
			c.NoOtherEffects()
		}
		c.service()
	}
}

// copyWithPod traces kubectl cp, where a pod may be written as NAMESPACE/POD:PATH.
func (c command) copyWithPod(operands []string) {
	operands, namespace := slices.Clone(operands), ""
	for i, operand := range operands {
		pod, _, isRemote := strings.Cut(operand, ":")
		if before, _, found := strings.Cut(pod, "/"); isRemote && found && strings.Trim(before, ".") != "" {
			operands[i], namespace = operand[len(before)+1:], before
		}
	}
	c.copyBetweenHosts(operands)
	if len(operands) == 2 && isLasting(operands[1]) {
		c.PerformOn(effect.Deploy, effect.Target{Namespace: namespace}.Or(c.target()))
	}
}

// deleteResources names each resource as kubectl does, by its kind and its name.
func (c command) deleteResources() {
	const most = 64
	target, names := c.target(), c.From(2)
	if strings.Contains(c.Operand(1), "/") {
		names = c.From(1)
	}
	if len(names) == 0 || len(names) > most || c.Has("-f --filename -k") {
		c.PerformOn(effect.DeleteFromCluster, target)
		return
	}
	for _, name := range names {
		target.Name = name
		if !strings.Contains(name, "/") {
			target.Name = c.Operand(1) + "/" + name
		}
		c.PerformOn(effect.DeleteFromCluster, target)
	}
}

// resourceKinds lists the kinds in "pod,pvc NAME" or "pod/a pvc/b", without their API groups.
func (c command) resourceKinds() []string {
	kinds := strings.Split(c.Operand(1), ",")
	if strings.Contains(c.Operand(1), "/") {
		kinds = slices.Clone(c.From(1))
	}
	for i, kind := range kinds {
		kinds[i] = strings.ToLower(kind[:strings.IndexAny(kind+"/", "./")])
	}
	return kinds
}

// deletesReplaceable reports whether only chosen pods and jobs go, which hold no data of their own.
func (c command) deletesReplaceable() bool {
	holdsData := func(kind string) bool { return !word.In(kind, "pod pods po job jobs") }
	return !c.Has("--all -A -f --filename -k") && !slices.ContainsFunc(c.resourceKinds(), holdsData)
}

func (c command) getsSecretData() bool {
	if !slices.ContainsFunc(c.resourceKinds(), func(kind string) bool { return word.In(kind, "secret secrets") }) {
		return false
	}
	format, template, _ := strings.Cut(c.Value("-o"), "=")
	template += c.Value("--template")
	if template == "" {
		return word.In(format, "yaml json kyaml")
	}
	return !selectsMetadata(template)
}

// selectsMetadata reports whether a path into a secret leaves its data out. The
// annotations may hold the manifest that was last applied.
func selectsMetadata(path string) bool {
	return (strings.Contains(path, ".metadata.") || strings.Contains(path, ".type")) &&
		!strings.Contains(path, ".data") && !strings.Contains(path, "annotations")
}
