package program

import (
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// How programs list, take and store credentials. Hosting tools, vaults and git all say
// so in much the same words, so these conventions hold for any program.
const (
	listsVariables   = "env env:list export variables vars --kv --plain download decrypt --decrypt list"
	takesCredential  = "login auth --password-stdin --with-token --passphrase-fd -S " + storesCredential
	storesCredential = "set put patch set-url secret secrets config config:set env:set put-secret-value put-parameter"
)

// withCredentials runs a command's model, and reports what those conventions add.
func withCredentials(inv *trace.Invocation, model func(*trace.Invocation)) {
	says := func(words string) bool {
		return slices.ContainsFunc(inv.Args, func(arg string) bool { return word.In(arg, words) })
	}
	hasMask := func(text string) bool { return len(redact.MasksIn(text)) > 0 }
	isGivenMask := slices.ContainsFunc(inv.Args, hasMask) || hasMask(inv.Input())
	if isGivenMask && says(storesCredential) && !word.In(inv.Name, greps+" "+treeGreps+" echo printf") {
		inv.Perform(effect.StoreMask)
	}
	if stdout := inv.Stdout; says(listsVariables) {
		inv.Stdout = func(from trace.Process, text string) {
			if strings.TrimSuffix(text, "\n") == word.Credential {
				text = word.Assignment + "\n"
			}
			stdout(from, text)
		}
	}
	model(inv)
	if !inv.Step.NoOtherEffects && inv.HasInput() {
		inv.KeepsInput(says(takesCredential + " add"))
	}
}
