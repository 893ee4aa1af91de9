package commands

import (
	"cmp"
	_ "embed"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/core/host"
	"safety-net/core/policy"
	"safety-net/core/policy/configfile"
	"safety-net/core/policy/rulebook"
	"safety-net/core/policy/rulebook/manage"
	"safety-net/core/rule"
	"safety-net/core/support/self"
)

func ruleList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the custom rules in force, of each scope", Args: arguments(0, ""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			places, p, err := policyHere()
			if err != nil {
				return err
			}
			out := printerOf(cmd)
			printRules(out, p)
			var wrappers []string
			var problems configfile.Problems
			for _, scope := range p.Scopes {
				wrappers, problems = append(wrappers, scope.Wrappers...), append(problems, scope.Problems...)
			}
			errs, warnings := problems.Split()
			out.section("Transparent wrappers", slices.Compact(slices.Sorted(slices.Values(wrappers))))
			out.section("Issues", spelled(places.Host, errs))
			out.section("Warnings", spelled(places.Host, warnings))
			if len(errs) > 0 {
				return exitStatus(1)
			}
			return nil
		},
	}
}

func spelled(h *host.Host, problems configfile.Problems) []string {
	lines := problems.Strings()
	for i := range lines {
		lines[i] = self.Spell(h, lines[i])
	}
	return lines
}

func printRules(out printer, p *policy.Policy) {
	var disabled []string
	out.heading("Active sources", len(p.Books()))
	for _, b := range p.Books() {
		out.line("  - [%s] %s %s", b.Scope, b.Name, b.Version)
		out.line("      Source: %s", cmp.Or(b.Source, b.File.Path))
		for _, r := range b.Rules {
			if r.Off {
				disabled = append(disabled, r.Key())
			}
		}
	}
	rules := slices.Collect(p.CustomRules)
	out.heading("Active rules", len(rules))
	for _, r := range rules {
		out.line("  - [%s] %s", r.Book.Scope, r.Key())
		out.line("      %s: %s", either(r.Command == "", "Matches", "Command"), r.Subject())
		if r.Verdict == rule.Ask {
			out.line("      Verdict: ask")
		}
		for i, args := range [][]string{r.BlockArgs, r.AnyArgs, r.ExcludeArgs} {
			if args != nil {
				out.line("      %s args: %s", []string{"Block", "Any", "Exclude"}[i], strings.Join(args, ", "))
			}
		}
		out.line("      Reason: %s", r.Reason)
	}
	out.section("Disabled rules", disabled)
	reworded := slices.DeleteFunc(rules, func(r *rulebook.Rule) bool { return !r.Reworded })
	out.heading("Reason overrides", len(reworded))
	for _, r := range reworded {
		out.line("  - %s", r.Key())
		out.line("      Reason: %s", r.Reason)
	}
}

func ruleVerify() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check the rule files of both scopes, and run the rulebooks' tests",
		Args:  arguments(0, ""),
	}
	// The flag changes nothing here, but cc-safety-net accepts it.
	scopeFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		out, verdict := printerOf(cmd), "No config files found. Using built-in rules only."
		found, warned := false, false
		err := eachScope(func(e manage.Editor) error {
			v, err := e.Verify()
			printed := printVerification(out, e.Host, v)
			found = found || printed
			warned = warned || len(v.Warnings) > 0
			return errors.Join(err, v.Errors.Err())
		}, policy.Managed, policy.User, policy.Project)
		switch {
		case err != nil:
			return errors.Join(err, errors.New("Config validation failed."))
		case warned:
			verdict = "Configs valid with warnings."
		case found:
			verdict = "All configs valid."
		}
		out.line("%s", verdict)
		return nil
	}
	return cmd
}

func printVerification(out printer, h *host.Host, v manage.Verification) (found bool) {
	if v.SchemaAdded {
		out.line("Added $schema to %s config.", v.Name)
	}
	if v.Config.Exists {
		mark := "✓"
		if len(v.Errors) > 0 {
			mark = "✗"
		}
		out.line("%s %s config: %s", mark, strings.ToUpper(v.Name[:1])+v.Name[1:], v.Config.Path)
		for i, source := range v.Sources {
			out.line("    %d. %s", i+1, source)
		}
	}
	if len(v.Rulebooks) > 0 {
		out.line("✓ Rulebooks in %s: %s", v.Rules(), strings.Join(v.Rulebooks, ", "))
	}
	out.each("Warning: %s", spelled(h, v.Warnings))
	return v.Config.Exists || len(v.Rulebooks) > 0
}

// ruleGuide is a copy of docs/rulebooks.md, which a test keeps equal.
//
//go:generate cp ../../../docs/rulebooks.md rule_guide.md
//go:embed rule_guide.md
var ruleGuide string

func ruleDoc() *cobra.Command {
	cmd := &cobra.Command{
		Use: "doc", Short: "Print the guide to writing rulebooks", Args: arguments(0, ""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			h := host.Current()
			guide := strings.ReplaceAll(self.Spell(h, ruleGuide), "\nsafety-net ", "\n"+self.Command(h)+" ")
			_, err := io.WriteString(cmd.OutOrStdout(), guide)
			announceNewer(cmd.ErrOrStderr(), h)
			return err
		},
	}
	scopeFlag(cmd) // accepted, as by cc-safety-net
	return cmd
}
