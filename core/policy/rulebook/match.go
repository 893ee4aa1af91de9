package rulebook

import (
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// Matches reports whether the rule stops a command. Program is its name as
// trace.ProgramName gives it, and words are the command with its arguments.
func (r *Rule) Matches(program string, words []string) bool { return r.matches(program, words, true) }

// MatchesSurely is like Matches, but takes no unknown option to have a value.
func (r *Rule) MatchesSurely(program string, words []string) bool {
	return r.matches(program, words, false)
}

func (r *Rule) matches(program string, words []string, guess bool) bool {
	if len(program) != len(r.Command) || !strings.EqualFold(program, r.Command) {
		return false
	}
	args := words[1:]
	if r.Path != nil {
		among := func(token string) bool { return slices.Contains(args, token) }
		return !slices.ContainsFunc(r.ExcludeArgs, among) && (r.AnyArgs == nil || slices.ContainsFunc(r.AnyArgs, among)) &&
			leadsWith(program, args, r.Path, guess)
	}
	// What xargs reads may supply the missing words.
	piped := slices.Index(args, word.Input)
	if r.Subcommand != "" && !leadsWith(program, args, []string{r.Subcommand}, guess) &&
		(piped < 0 || !leadsWith(program, args, []string{word.Input}, guess)) {
		return false
	}
	return piped >= 0 || slices.ContainsFunc(r.BlockArgs, func(token string) bool {
		return slices.Contains(words, token) || inBundle(token, args)
	})
}

// inBundle reports whether a letter option is among those of a word like -Ap.
func inBundle(token string, args []string) bool {
	if len(token) != 2 || token[0] != '-' {
		return false
	}
	for _, arg := range args {
		if arg == "--" {
			break
		}
		for i := 1; i < len(arg) && arg[0] == '-' && ascii.IsLetter(arg[i]); i++ {
			if arg[i] == token[1] {
				return true
			}
		}
	}
	return false
}

// leadsWith reports whether the operands among args can begin with path. With
// guess, an unknown option is tried both with and without the next word as its value.
func leadsWith(program string, args, path []string, guess bool) bool {
	valued, complete := valueOptions(program)
	matched := []int{0} // how much of path each reading has matched
	maybeValue, operandsOnly := false, false
	for i := 0; i < len(args) && len(matched) > 0; i++ {
		switch arg := args[i]; {
		case operandsOnly || !strings.HasPrefix(arg, "-"):
			var next []int
			for _, n := range matched {
				if maybeValue {
					next = append(next, n)
				}
				if arg == path[n] {
					if next = append(next, n+1); n+1 == len(path) {
						return true
					}
				}
			}
			matched, maybeValue, complete = slices.Compact(next), false, false
		case arg == "--":
			operandsOnly, maybeValue = true, false
		case word.In(arg, valued):
			i, maybeValue = i+1, false
		default:
			maybeValue = guess && !complete && !strings.Contains(arg, "=")
		}
	}
	return false
}

// valueOptions lists a program's global options that take the next word, and
// tells whether those are all that can come before its subcommand.
func valueOptions(program string) (options string, complete bool) {
	switch program {
	case "git":
		return "-c -C --git-dir --work-tree --namespace --super-prefix --config-env --attr-source", true
	case "docker":
		return "-c -H -l --config --context --host --log-level --tlscacert --tlscert --tlskey", true
	case "aws":
		return "--ca-bundle --cli-binary-format --cli-connect-timeout --cli-error-format --cli-read-timeout --color " +
			"--endpoint-url --output --profile --query --region", false
	case "gcloud":
		return "--access-token-file --account --billing-project --configuration --flags-file --flatten --format " +
			"--impersonate-service-account --project --trace-token --verbosity", false
	case "az":
		return "-o --output --query --subscription", false
	case "kubectl", "oc", "helm":
		return "-n --namespace --context --kube-context --kubeconfig --cluster --user --server --token --as", false
	}
	return "", false
}
