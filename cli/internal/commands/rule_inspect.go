package commands

import (
	"cmp"
	_ "embed"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/core/configfile"
	"safety-net/core/host"
	"safety-net/core/policy"
	"safety-net/core/rulebook"
	"safety-net/core/rulebook/manage"
	"safety-net/core/self"
)

func ruleList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the custom rules in force, of both scopes", Args: arguments(0, ""),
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
		out.line("      Command: %s", strings.TrimSpace(r.Command+" "+r.Subcommand+strings.Join(r.Path, " ")))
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

// eachScope runs a subcommand on those of the scopes that exist here.
func eachScope(run func(manage.Editor) error, scopes ...string) error {
	places, p, err := policyHere()
	if err != nil {
		return err
	}
	for _, scope := range scopes {
		if at, ok := p.Location(scope); ok {
			err = errors.Join(err, run(manage.Editor{Host: places.Host, Location: at}))
		}
	}
	return err
}

func ruleVerify() *cobra.Command {
	cmd := &cobra.Command{Use: "verify", Short: "Check the rule files of both scopes, and run the rulebooks' tests", Args: arguments(0, "")}
	scopeFlag(cmd) // accepted, as by cc-safety-net
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		out, verdict := printerOf(cmd), "No config files found. Using built-in rules only."
		found, warned := false, false
		err := eachScope(func(e manage.Editor) error {
			v, err := e.Verify()
			found, warned = printVerification(out, e.Host, v) || found, warned || len(v.Warnings) > 0
			return errors.Join(err, v.Errors.Err())
		}, policy.User, policy.Project)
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

func ruleMigrate() *cobra.Command {
	cmd := &cobra.Command{Use: "migrate", Short: "Turn legacy inline rules into rulebooks", Args: arguments(0, "")}
	cleanup := cmd.Flags().Bool("cleanup", false, "Delete the legacy files once they are migrated")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return eachScope(func(e manage.Editor) error {
			found, err := e.Migrate(*cleanup)
			switch out := printerOf(cmd); {
			case err != nil:
			case !found:
				out.line("No legacy config found at %s", e.Legacy)
			case *cleanup:
				out.line("Migrated and deleted legacy config at %s", e.Legacy)
			default:
				out.line("Migrated legacy config at %s. Legacy file is no longer used.", e.Legacy)
			}
			return err
		}, policy.Project, policy.User)
	}
	return cmd
}

func ruleSync() *cobra.Command {
	cmd := &cobra.Command{Use: "sync", Short: "Migrate the lock and cache that cc-safety-net kept until 2.2", Args: arguments(0, "")}
	return editsScope(cmd, func(e editing) error {
		e.line("`rule sync` is deprecated: rulebooks are read as they are. This only migrates the lock and cache of an earlier cc-safety-net.")
		if len(e.Leftovers()) == 0 {
			e.line("No v2 lock or cache leftovers found in %s; nothing to migrate.", e.Folder)
			return nil
		}
		results, err := e.Sync()
		for _, r := range results {
			switch {
			case !r.Cached:
				e.line("Could not migrate %s from the v2 cache. Run `%s rule update %[1]s%[3]s` to vendor it.", r.Source, self.Command(e.Host), e.Flag())
			case r.Replaced:
				e.line("Restored %s from the v2 cache over an invalid file.", r.Source)
			default:
				e.line("Vendored %s from the v2 cache.", r.Source)
			}
		}
		if err == nil {
			e.line("Removed the v2 lock and cache under %s.", e.Folder)
		}
		return err
	})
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
