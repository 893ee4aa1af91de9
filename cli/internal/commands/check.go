package commands

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	safetynet "safety-net/core"
	"safety-net/core/agent"
)

func init() { register(checkCommand) }

// checkCommand is the npm package's checkCommand. It reads standard input, since
// an argument cannot hold every command and other users can see it.
func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: `Judge the {"command", "cwd"} on standard input`, Hidden: true, Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var request struct{ Command, Cwd string }
			if err := json.NewDecoder(cmd.InOrStdin()).Decode(&request); err != nil {
				return fmt.Errorf("The input is not a JSON object with a command and a cwd: %w", err)
			}
			if info, err := os.Stat(request.Cwd); err != nil || !info.IsDir() {
				return fmt.Errorf("The cwd is not a folder that can be read: %s", request.Cwd)
			}
			result, err := checkInEitherDialect(request.Command, request.Cwd)
			if err != nil {
				return err
			}
			answer := agent.Object{"kind", "allow"}
			if result.Verdict != safetynet.Allow {
				answer = agent.Object{"kind", "deny", "reason", result.Reason, "ruleId", result.RuleID}
			}
			if result.Verdict == safetynet.Ask {
				answer = append(answer, "ask", true)
			}
			return printJSON(cmd.OutOrStdout(), answer)
		},
	}
}

const (
	cmdletVerb = `(get|set|new|add|remove|clear|move|copy|rename|out|invoke|start|format|foreach|where)`
	cmdletName = `(^|[;|&({=])\s*` + cmdletVerb + `-[a-z]+(\s|$)`
	// powerShellMarks is a cmdlet's name, a variable of the environment, a .NET call or an option that only cmdlets take.
	powerShellMarks = `(?im)` + cmdletName + `|\$env:|\]::\w|\s-(recurse|force|literalpath)\b`
)

// checkInEitherDialect gives the stricter verdict for what may be PowerShell, so
// that a guess can only add a stop.
func checkInEitherDialect(command, dir string) (safetynet.Result, error) {
	result, err := safetynet.CheckCommand(command, dir)
	if err != nil || result.Verdict == safetynet.Deny || !regexp.MustCompile(powerShellMarks).MatchString(command) {
		return result, err
	}
	other, err := safetynet.CheckPowerShell(command, dir)
	if other.Verdict > result.Verdict {
		return other, err
	}
	return result, err
}
