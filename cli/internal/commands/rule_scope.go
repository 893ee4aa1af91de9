package commands

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"safety-net/core/policy"
	"safety-net/core/policy/rulebook/manage"
	"safety-net/core/redact"
	fetch "safety-net/rulebook-fetch"
)

// editing is one run of a subcommand that changes a scope.
type editing struct {
	manage.Editor
	printer
	ctx  context.Context
	args []string
	// settled clears the line that shows progress.
	settled func()
}

// editsScope gives a subcommand --global, and runs it on the selected scope. An
// interrupt cancels downloads, but lets a write that has begun finish.
func editsScope(cmd *cobra.Command, run func(editing) error) *cobra.Command {
	scope := scopeFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		places, p, err := policyHere()
		if err != nil {
			return err
		}
		at, ok := p.Location(scope())
		if !ok && scope() == policy.User {
			return errors.New("There is no home folder; set HOME or CC_SAFETY_NET_HOME.")
		} else if !ok {
			return errNoProject
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		config, settled := fetch.FromEnvironment(places.Host.Getenv), func() {}
		if onTerminal(os.Stderr) {
			const clearLine = "\r\x1b[K"
			config.Progress = func(step string) { fmt.Fprint(os.Stderr, clearLine+redact.Excerpt(step, 70)+"…") }
			settled = func() { fmt.Fprint(os.Stderr, clearLine) }
		}
		editor := manage.Editor{Host: places.Host, Location: at, Remote: fetch.New(config)}
		for _, other := range p.Scopes {
			if at.Name == policy.User && other.Name == policy.Project {
				editor.Later = append(editor.Later, other.Sources...)
			}
		}
		return run(editing{editor, printerOf(cmd), ctx, args, settled})
	}
	return cmd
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
