package commands

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"safety-net/core/policy/rulebook"
	"safety-net/core/policy/rulebook/manage"
	"safety-net/core/support/show"
)

func init() { register(ruleCommand) }

func ruleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rule <subcommand>",
		Short: "Manage custom rules, rulebooks and wrappers",
		Example: "  safety-net rule init --example\n" +
			"  safety-net rule add acme/safety-rules --only aws gcloud\n" +
			"  safety-net rule list",
		GroupID: groupPolicy,
	}
	return withSubcommands(cmd,
		ruleInit(), ruleAdd(), ruleRemove(), ruleUpdate(), ruleList(),
		ruleWrapper(), ruleVerify(), ruleMigrate(), ruleSync(), ruleDoc())
}

func ruleInit() *cobra.Command {
	cmd := &cobra.Command{Use: "init", Short: "Create an empty rule.json", Args: arguments(0, "")}
	example := cmd.Flags().Bool("example", false, "Also write an example rulebook, which stays inactive")
	return editsScope(cmd, func(e editing) error {
		err := e.Init(*example)
		if err == nil {
			e.line("Rule config initialized.")
		}
		return err
	})
}

func ruleAdd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [source] [--ref <ref>] [--only <rulebook...>]",
		Short: "Use a local rulebook, or fetch some from GitHub",
		Long: "A source is a local rulebook's name, owner/repo, or owner/repo#ref/name.\n" +
			"With --only or --ref alone, it is " + manage.Catalog + ".\n" +
			"GITHUB_TOKEN or GH_TOKEN reaches private repositories, and GITHUB_API_URL selects GitHub Enterprise.",
		Example: "  safety-net rule add project-rules\n" +
			"  safety-net rule add acme/safety-rules --ref v2 --only aws\n" +
			"  safety-net rule add --only terraform aws",
		Args: arguments(1, ""),
	}
	ref := cmd.Flags().String("ref", "", "Use this branch, tag or commit")
	only := cmd.Flags().StringArray("only", nil, "Add only these rulebooks of the repository")
	return editsScope(cmd, func(e editing) error {
		if len(e.args) == 0 && *ref == "" && len(*only) == 0 {
			return errors.New("rule add requires a source (pass --only <rulebook...> to select from " + manage.Catalog + ")")
		}
		source := append(e.args, manage.Catalog)[0]
		added, err := e.Add(e.ctx, source, *ref, *only)
		e.settled()
		if err != nil {
			return err
		}
		e.line("Scope: %s (%s)", e.Name, e.Rules())
		closing := "Added rulebook source: " + source
		if added.Commit != nil {
			e.printRepository(source, added)
			closing = "Rule config updated."
		}
		e.printFetched(added.Fetched)
		e.printActive(closing)
		return nil
	})
}

func (e editing) printRepository(source string, added manage.Added) {
	at := added.Commit
	if at.Repository() != source {
		e.line("%s has moved to %s, which is the name that is stored.", source, at.Repository())
	}
	if len(added.New) > 0 {
		e.line("Added %s from %s at %s:", show.Count(len(added.New), "rulebook"), at.Repository(), at.Ref)
		e.each("  - %s", sourceNames(added.New))
	}
	if len(added.Existing) > 0 {
		existing := strings.Join(sourceNames(added.Existing), ", ")
		e.line("Rulebooks already configured from %s at %s: %s", at.Repository(), at.Ref, existing)
	}
	if len(added.New) > 0 {
		e.line("Vendored at %.7s.", at.SHA)
	}
}

func sourceNames(sources []rulebook.Source) []string {
	var names []string
	for _, s := range sources {
		names = append(names, s.Name)
	}
	return names
}

func (e editing) printFetched(results []manage.Fetched) {
	for _, f := range results {
		if f.Commit.Remote() && f.Commit.Repository() != f.Source.Repository() {
			e.line("%s has moved to %s; change it in %s.", f.Source.Repository(), f.Commit.Repository(), e.ConfigPath())
		}
		switch {
		case f.Err != nil || !f.Written:
		case f.Before == "":
			e.line("Vendored %s (%s)", f.Source, f.After)
		default:
			e.line("Updated %s (%s -> %s)", f.Source, f.Before, f.After)
			e.each("  + %s", f.Added)
			e.each("  - %s", f.Removed)
			e.each("  ~ %s", f.Changed)
		}
	}
}

func (e editing) printActive(closing string) {
	books := slices.DeleteFunc(e.Load().Books, func(b *rulebook.Book) bool { return b.Source == "" })
	e.line("%s", closing)
	e.line("")
	e.heading("Active rulebooks", len(books))
	for _, b := range books {
		e.line("  - %s %s (%s)", b.Name, b.Version, show.Count(len(b.Rules), "rule"))
		e.line("    Source: %s", b.Source)
	}
}

func ruleRemove() *cobra.Command {
	cmd := &cobra.Command{Use: "remove <source>", Short: "Stop using a rulebook", Args: arguments(1, "a source")}
	const deleteHelp = "Also delete a local rulebook, if its folder holds nothing else"
	deleteSource := cmd.Flags().Bool("delete-source", false, deleteHelp)
	return editsScope(cmd, func(e editing) error {
		err := e.Remove(e.args[0], *deleteSource)
		if err == nil {
			e.printActive("Removed rulebook source: " + e.args[0])
		}
		return err
	})
}

func ruleUpdate() *cobra.Command {
	cmd := &cobra.Command{Use: "update [source]", Short: "Fetch rulebooks from GitHub again", Args: arguments(1, "")}
	return editsScope(cmd, func(e editing) error {
		results, err := e.Update(e.ctx, append(e.args, "")[0])
		e.settled()
		if err != nil {
			return err
		}
		e.printFetched(results)
		for _, f := range results {
			if f.Err != nil {
				err = errors.Join(err, fmt.Errorf("Failed to update %s: %w", f.Source, f.Err))
			}
		}
		if err == nil {
			e.printActive("Rule config updated.")
		}
		return err
	})
}

func ruleWrapper() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "wrapper add|remove|list [command]",
		Short:     "Declare programs that run the command in their arguments",
		ValidArgs: []string{"add", "remove", "list"},
		Args:      arguments(2, "add, remove, or list"),
	}
	return editsScope(cmd, func(e editing) error {
		action := e.args[0]
		switch {
		case !slices.Contains(cmd.ValidArgs, action):
			return fmt.Errorf("Unknown rule wrapper action: %s", action)
		case action == "list" && len(e.args) > 1:
			return fmt.Errorf("Unexpected rule wrapper argument: %s", e.args[1])
		case action == "list":
			scope := rulebook.ReadConfig(e.Host, e.Location)
			e.section("Transparent wrappers", scope.Wrappers)
			return scope.Config.Problems.Err()
		case len(e.args) < 2:
			return fmt.Errorf("rule wrapper %s requires a command", action)
		}
		err := e.SetWrapper(e.args[1], action == "add")
		if err == nil {
			e.line("%s transparent wrapper: %s", either(action == "add", "Added", "Removed"), e.args[1])
		}
		return err
	})
}
