package dashboard

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/paths"
)

// folderDialog is the command that has the person at this machine choose a
// folder, and prints it. It is nil where there is no desktop to show one on.
func folderDialog(h *host.Host) []string {
	const title = "Choose a project"
	var commands [][]string
	switch {
	case runtime.GOOS == "darwin":
		script := `POSIX path of (choose folder with prompt "` + title + `")`
		commands = [][]string{{"osascript", "-e", "activate", "-e", script}}
	case runtime.GOOS == "windows":
		script := "[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); " +
			"Add-Type -AssemblyName System.Windows.Forms; " +
			"$d = New-Object Windows.Forms.FolderBrowserDialog -Property @{Description = '" + title + "'}; " +
			"if ($d.ShowDialog((New-Object Windows.Forms.Form -Property @{TopMost = $true})) -eq 'OK') " +
			"{ $d.SelectedPath }"
		commands = [][]string{{"powershell", "-NoProfile", "-STA", "-Command", script}}
	case h.Getenv("DISPLAY")+h.Getenv("WAYLAND_DISPLAY") != "":
		commands = [][]string{
			{"zenity", "--file-selection", "--directory", "--title", title},
			{"kdialog", "--title", title, "--getexistingdirectory"},
		}
	}
	for _, command := range commands {
		if _, err := exec.LookPath(command[0]); err == nil {
			return command
		}
	}
	return nil
}

// chooseProject answers with the id of the project that the person chooses, or
// of the present one if they cancel.
func (s *Server) chooseProject(r *request) (reply, error) {
	command := folderDialog(s.host)
	if command == nil {
		return reply{}, errors.New("this machine has no folder dialog; run `safety-net gui` in the project")
	}
	const cancelled = 1
	output, err := exec.CommandContext(r.Context(), command[0], command[1:]...).Output()
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != cancelled) {
		return reply{}, fmt.Errorf("the folder dialog failed: %s: %w", command[0], err)
	}
	chosen := r.project
	if folder := s.host.Path(strings.TrimRight(string(output), "\r\n")); paths.IsAbs(folder) {
		chosen, _ = s.projects.addAround(folder)
	}
	return said("%s", chosen.ID), nil
}
