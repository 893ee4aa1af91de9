package commands

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"safety-net/core/host"
	"safety-net/core/support/show"
	"safety-net/instructions/lint"
	"safety-net/instructions/loading"
)

func init() { register(lintCommand) }

// lintResult is also the output of --json.
type lintResult struct {
	Files       []string         `json:"files"`
	Findings    []lintFinding    `json:"findings"`
	Scratch     string           `json:"scratch,omitempty"`
	Suggestions []lintSuggestion `json:"suggestions"`
}

type lintFinding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Check   string `json:"check"`
	Message string `json:"message"`
}

type lintSuggestion struct {
	Kind string `json:"kind"` // "trimmed" or "skill"
	Path string `json:"path"`
	From string `json:"from"`
}

func lintCommand() *cobra.Command {
	var asJSON bool
	var dir string
	cmd := &cobra.Command{
		Use:   "lint [--json] [--cwd <path>] [FILE...]",
		Short: "Check instruction files, and suggest trimmed copies",
		Long: "Check the named files, or every instruction file that Claude Code loads here.\n" +
			"Trimmed copies and drafts of skills go into a new temporary folder; no file of yours changes.\n" +
			"The exit status is 1 if there are findings.",
		Example: "  safety-net lint\n  safety-net lint --json AGENTS.md docs/CLAUDE.md",
		GroupID: groupInspect,
		RunE: func(cmd *cobra.Command, names []string) error {
			session, err := sessionToLint(host.Current(), dir, names)
			if err != nil {
				return err
			}
			findings := lint.All(session)
			result := describeLint(session, findings)
			unsaved := result.save(session, lint.Suggest(session, findings))
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), result)
			} else {
				result.print(printerOf(cmd))
			}
			switch {
			case unsaved != nil:
				return fmt.Errorf("Error: the suggestions could not be saved: %w", unsaved)
			case err == nil && len(findings) > 0:
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print the result as JSON")
	cmd.Flags().StringVar(&dir, "cwd", "", "Lint as if run in this folder")
	return cmd
}

func sessionToLint(h *host.Host, dir string, names []string) (*loading.Session, error) {
	c, err := callIn(h, dir)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return loading.Scan(h, c.Dir), nil
	}
	for _, name := range names {
		if info, err := os.Lstat(h.Abs(c.Dir, name)); err != nil {
			return nil, fmt.Errorf("Error: no such file: %s", name)
		} else if info.IsDir() {
			return nil, fmt.Errorf("Error: %s is a folder. To lint what loads there, pass it as --cwd.", name)
		}
	}
	return loading.Open(h, c.Dir, names), nil
}

func describeLint(s *loading.Session, findings []lint.Finding) *lintResult {
	result := &lintResult{Files: []string{}, Findings: []lintFinding{}, Suggestions: []lintSuggestion{}}
	for _, f := range s.Files {
		if f.Skipped == "" {
			result.Files = append(result.Files, s.Show(f.Path))
		}
	}
	for _, finding := range findings {
		result.Findings = append(result.Findings, lintFinding{
			File: s.Show(finding.File.Path), Line: finding.Line, Check: finding.Check, Message: finding.Message,
		})
	}
	return result
}

// save writes the suggestions into a new folder, so that nothing can be overwritten.
func (r *lintResult) save(s *loading.Session, suggestions []lint.Suggestion) (err error) {
	if len(suggestions) == 0 {
		return nil
	}
	if r.Scratch, err = os.MkdirTemp("", "safety-net-lint-"); err != nil {
		return err
	}
	for _, suggestion := range suggestions {
		saved := lintSuggestion{"trimmed", filepath.Join(r.Scratch, suggestion.Name), s.Show(suggestion.From.Path)}
		if suggestion.IsSkill {
			saved.Kind = "skill"
		}
		if err := os.MkdirAll(filepath.Dir(saved.Path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(saved.Path, []byte(suggestion.Text), 0o600); err != nil {
			return err
		}
		r.Suggestions = append(r.Suggestions, saved)
	}
	return nil
}

func (r *lintResult) print(out printer) {
	for _, finding := range r.Findings {
		out.line("%s:%d: %s [%s]", finding.File, finding.Line, finding.Message, finding.Check)
	}
	if len(r.Findings) > 0 {
		out.line("")
	}
	out.line("%s in %s.", show.Count(len(r.Findings), "finding"), show.Count(len(r.Files), "file"))
	if len(r.Suggestions) > 0 {
		out.text("", "\nSuggestions (your files are unchanged):")
	}
	for _, suggestion := range r.Suggestions {
		out.line("  %-7s %s  (from %s)", suggestion.Kind, suggestion.Path, suggestion.From)
	}
}
