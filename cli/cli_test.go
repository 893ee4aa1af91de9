// The command line is tested by the scripts in testdata, one for each feature.
package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"safety-net/cli/internal/commands"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"safety-net":      func() { os.Exit(commands.Main(os.Args[1:])) },
		"safety-net-hook": func() { os.Exit(commands.Main(append([]string{"hook"}, os.Args[1:]...))) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               scratchHome,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"fill": fill},
	})
}

// scratchHome starts each script in the project $APP, inside a home of its own.
// A script's files go below home/ and home/app/.
func scratchHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Cd = filepath.Join(home, "app")
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("APP", env.Cd)
	return os.MkdirAll(env.Cd, 0o700)
}

// fill expands the variables in files, such as $APP in a payload.
func fill(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		text := os.Expand(ts.ReadFile(name), func(variable string) string { return filepath.ToSlash(ts.Getenv(variable)) })
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o600))
	}
}
