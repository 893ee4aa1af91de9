package agent

import "github.com/tidwall/gjson"

// The names under which a marketplace offers the guard.
const (
	PluginName  = "safety-net"
	Marketplace = "safety-net"
	PluginID    = PluginName + "@" + Marketplace
)

// Inspection is what an agent's module is given to look at, and what it finds.
type Inspection struct {
	Site
	// Read gives a JSON, JSON5, TOML or YAML file as JSON. One that is missing
	// or broken holds nothing.
	Read func(path string) gjson.Result
	// Digest is the SHA-256 of a text, in hexadecimal.
	Digest func(text string) string
	// Handlers is where our hook for tool calls is registered.
	Handlers []Handler
	// Reporters is where the installer has registered it for prompts, results and ends of turns.
	Reporters []Handler

	Off      []Problem // why the hook does not run
	Warnings []Problem
	Plugins  []Plugin // all that the agent's own plugin manager holds
}

// Handler is a registered hook.
type Handler struct {
	File string
	Path []string // from the top of the file; positions are numbers
}

// Problem is something wrong with an installation.
type Problem struct{ Text, Fix string }

// Stop records why the hook does not run.
func (i *Inspection) Stop(text, fix string) { i.Off = append(i.Off, Problem{text, fix}) }

// Warn records a problem that does not stop the hook.
func (i *Inspection) Warn(text, fix string) { i.Warnings = append(i.Warnings, Problem{text, fix}) }

// Switch reports a setting that stops the hook when it has the value off. The
// first of the files that sets it decides.
func (i *Inspection) Switch(key string, off bool, files ...string) {
	for _, file := range files {
		if value := i.Read(file).Get(key); value.IsBool() {
			if value.Bool() == off {
				i.Stop(key+" is "+value.Raw+" in "+file, "Remove that setting.")
			}
			return
		}
	}
}

// InProject is a file in the project, or "" if there is no project.
func (s Site) InProject(name string) string {
	if s.Project == "" {
		return ""
	}
	return s.Project + "/" + name
}

// Plugin is one that the agent's own plugin manager holds.
type Plugin struct {
	ID      string
	Enabled bool
	Folder  string // where its files should be
	// Update and Remove are arguments for the agent's own program.
	Update [][]string
	Remove []string
	// UpdateAdvice and Advice say how the user updates and removes it, where no command of ours does.
	UpdateAdvice, Advice string
	Question             *Question
	// SwitchFile and Switch name a JSON member that disables it when false.
	SwitchFile string
	Switch     []string
}

// Question asks the agent's own program for what its files do not tell.
type Question struct {
	Args  []string
	Input string
	// Hear takes each line of output until it is done.
	Hear func(line gjson.Result) (done bool, problem error)
}
