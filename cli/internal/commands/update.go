package commands

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"safety-net/core/agent"
	"safety-net/core/host"
	"safety-net/core/support/version"
	"safety-net/installer/latest"
)

func init() { register(updateCommand) }

func updateCommand() *cobra.Command {
	var dryRun bool
	var reach reachFlags
	cmd := &cobra.Command{
		Use:   "update [--project | --managed] [--dry-run]",
		Short: "Bring every installed agent up to this version",
		Long: "Install the running program over the one that agents call, and refresh their plugin files and skills.\n" +
			"Hook entries stay as they are, and no agent is added.",
		GroupID: groupSetUp,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := installerHere()
			if err != nil {
				return err
			}
			in.DryRun = dryRun
			s := &setupRun{out: printerOf(cmd), errOut: warnerOf(cmd), in: in, op: updating}
			if reach.given() {
				return reach.run(s, nil)
			}
			return update(s)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "Show the changes as a diff, and make none")
	reach.addTo(cmd)
	return cmd
}

func update(s *setupRun) error {
	s.op = updating
	defer s.mentionNewer()
	var targets []agent.Agent
	for _, a := range s.in.Agents {
		if s.op.applies(s.in.Status(a)) {
			targets = append(targets, a)
		}
	}
	if len(targets) == 0 {
		s.say(s.op.none(s.in))
		return nil
	}
	if newer := s.in.Newer(); newer != "" {
		const refusal = "Nothing was changed: update does not go back a version."
		return fmt.Errorf("safety-net %s is installed, and this is %s. %s", newer, s.in.Version, refusal)
	}
	return s.each(targets)
}

// mentionNewer spares a run through npx or bunx, which fetches the version that it is asked for.
func (s *setupRun) mentionNewer() {
	if latest.Fleeting(s.in.Source) {
		return
	}
	// A check that fails finds no version, and is not worth a message.
	found, _ := latest.Version(s.in.Site.Host, s.in.Version)
	if latest.Newer(found, s.in.Version) {
		s.say(updateAvailable(s.in.Version, found))
	}
}

const updateByNpx = "`npx -y " + version.Package + "@latest update`"

func updateAvailable(current, newer string) string {
	advice := fmt.Sprintf("Run %s, or download it from %s/releases and run its `update`.", updateByNpx, version.Address)
	return fmt.Sprintf("Update available: safety-net %s → %s. %s", current, newer, advice)
}

// announceNewer tells an agent of a newer version, in one line.
func announceNewer(out io.Writer, h *host.Host) {
	if newer := latest.Announcement(h, version.Number, time.Now()); newer != "" {
		fmt.Fprintf(out, "UPDATE_AVAILABLE: safety-net v%s is available (running v%s). Ask the user once whether to run %s, "+
			"and go on with the task whatever they answer.\n", newer, version.Number, updateByNpx)
	}
}
