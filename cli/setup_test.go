package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// These scripts look for agents, so their PATH holds only our programs and
// $HOME/bin: what the machine itself has installed must not be found.
func TestSetupScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/setup",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"fill": fill},
		Setup: func(env *testscript.Env) error {
			err := scratchHome(env)
			programs := filepath.SplitList(env.Getenv("PATH"))[0]
			env.Setenv("PATH", programs+string(filepath.ListSeparator)+filepath.Join(env.Getenv("HOME"), "bin"))
			return err
		},
	})
}
