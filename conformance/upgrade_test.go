package conformance_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"safety-net/conformance/internal/scratch"
)

// The first release wrote this archive's files in the home /mnt/ada. It was installed for Claude
// Code, trusted a project that allows `git stash clear`, saved notes.txt before a call changed it,
// refused `git reset --hard`, and granted a permit for that. The archive must never be written anew.
const firstReleaseHome = "testdata/first-release-home.zip"

// unpackFirstRelease moves the files' dates to the present, since logs and permits expire.
// A script stands in for the old programs.
func unpackFirstRelease(home *scratch.Home) {
	archive, err := zip.OpenReader(firstReleaseHome)
	home.Must(err)
	defer func() { home.Must(archive.Close()) }()

	written := time.Now().UTC().AddDate(0, 0, -1)
	dates := strings.NewReplacer(
		"2027-01-02", written.Format(time.DateOnly),
		"2027-01-03", written.AddDate(0, 0, 2).Format(time.DateOnly),
		"2027-01/", written.Format("2006-01/"),
	)
	for _, file := range archive.File {
		data, err := fs.ReadFile(archive, file.Name)
		home.Must(err)
		name := dates.Replace(file.Name)
		home.Write(name, dates.Replace(string(data)))
		home.Must(os.Chmod(home.Path(name), file.Mode()))
		// A store takes other times for damage. They are in comments, since zip's own are too coarse.
		if modified, err := strconv.ParseInt(file.Comment, 10, 64); err == nil {
			home.Must(os.Chtimes(home.Path(name), time.Time{}, time.Unix(0, modified)))
		}
	}
	for _, program := range []string{"safety-net", "safety-net-hook"} {
		home.Write(".cc-safety-net/bin/"+program, "#!/bin/sh\necho 0.1.0-dev\n")
	}
}

func TestAnInstallOfTheFirstReleaseUpdatesAndKeepsAll(t *testing.T) {
	t.Parallel()
	home := scratch.NewHome(t, "ada")
	home.Must(build())
	home.Env = append(home.Env, "PATH=/usr/bin:/bin")
	home.ShownAt("/mnt")
	unpackFirstRelease(home)
	home.Run("git", "init", "-q", "-b", "main")

	const installed = "/mnt/ada/.cc-safety-net/bin/safety-net"
	expect := func(what, got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in:\n%s", what, want, got)
		}
	}
	// The hook only judges the command. Its silence means that the call is allowed.
	reply := func(callID, command string) string {
		const payload = `{"hook_event_name": "PreToolUse", "session_id": "updated", "tool_use_id": %q,
			"cwd": "/mnt/ada/app", "tool_name": "Bash", "tool_input": {"command": %q}}`
		hook := home.Command(installed+"-hook", "--claude-code")
		hook.Stdin = strings.NewReader(fmt.Sprintf(payload, callID, command))
		output, err := hook.CombinedOutput()
		home.Must(err)
		return string(output)
	}

	home.Run(builtFolder+"/safety-net", "update")
	for _, event := range []string{"PreToolUse", "UserPromptSubmit", "PostToolUse", "Stop"} {
		expect("the hooks", home.Read(".claude/settings.json"), `"`+event+`"`)
	}
	home.Run(installed, "doctor", "--skip-update-check")

	expect("the log", home.Run(installed, "logs", "--session", "released"), "git reset --hard")
	expect("the trust", home.Run(installed, "test", "git stash clear"), "ALLOW")
	if got := reply("first", "git reset --hard"); got != "" {
		t.Errorf("the permit is lost: %s", got)
	}
	expect("the permit's second use", reply("second", "git reset --hard"), `"deny"`)

	expect("the history", home.Run(installed, "list", "--all"), "echo second draft")
	home.Run(installed, "undo", "1")
	expect("the checkpoint", home.Read("app/notes.txt"), "first draft")

	// Only installed.json can tell that the settings were not there before the first release.
	home.Run(installed, "uninstall", "--claude-code")
	if left := home.Read(".claude/settings.json"); left != "" {
		t.Errorf("uninstall left the settings that install made:\n%s", left)
	}
}
