package catalog

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"safety-net/core/internal/option"
)

// TestSurvey compares the catalog with the help of the real tools, and lists each
// difference for a person to read. TOOLS is a folder that scripts/install-surveyed-tools
// has filled. Only help is asked for, with no network and an empty home folder.
//
// A difference is not always a fault: help leaves out aliases, and an entry may serve
// several programs or versions. A wrong arity always is one, and fails the test.
func TestSurvey(t *testing.T) {
	root := os.Getenv("TOOLS")
	if root == "" {
		t.Skip("TOOLS names no folder")
	}
	for _, tool := range allTools() {
		for name := range strings.FieldsSeq(tool.Names) {
			program := installed(root, name)
			if program == "" || tool.Syntax != Usual {
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := survey{T: t, tool: tool, root: root, program: program, home: t.TempDir(),
					pages: map[string]string{}}
				s.run()
			})
		}
	}
	t.Cleanup(func() { t.Logf("%+v", totals.counts) })
}

var totals struct {
	sync.Mutex
	counts struct{ programs, words, wordsFound, arities, aritiesFound int }
}

func installed(root, name string) string {
	// What these do with an option that they lack is not worth finding out.
	if slices.Contains([]string{"shutdown", "reboot", "poweroff", "halt", "init", "telinit", "killall5"}, name) {
		return ""
	}
	for _, folder := range []string{"conda/*/bin", "npm/*/node_modules/.bin", "debian/usr/*bin", "debian/*bin"} {
		if found, _ := filepath.Glob(filepath.Join(root, folder, name)); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}

type survey struct {
	*testing.T
	tool                *Tool
	root, program, home string
	pages               map[string]string // by subcommand
}

var markup = regexp.MustCompile("\x1b\\[[0-9;]*m|.\b")

// help is the page of a subcommand.
func (s *survey) help(path ...string) string {
	key := strings.Join(path, " ")
	if page, known := s.pages[key]; known {
		return page
	}
	ask := "--help"
	if strings.HasSuffix(s.tool.Help, helpCommand) && slices.Contains(strings.Fields(s.tool.Help), helpCommand) {
		ask = helpCommand
	}
	ctx, cancel := context.WithTimeout(s.Context(), 30*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, "unshare", slices.Concat([]string{"-rn", "nice", s.program}, path,
		[]string{ask})...)
	libraries, _ := filepath.Glob(s.root + "/debian/usr/lib/*-linux-gnu")
	more, _ := filepath.Glob(s.root + "/debian/lib/*-linux-gnu")
	command.Dir, command.WaitDelay = s.home, time.Second
	command.Env = []string{"HOME=" + s.home, "PAGER=cat", "PATH=" + filepath.Dir(s.program) + ":" + os.Getenv("PATH")}
	if strings.HasPrefix(s.program, filepath.Join(s.root, "debian")) {
		command.Env = append(command.Env, "LD_LIBRARY_PATH="+strings.Join(append(libraries, more...), ":"),
			"PYTHONPATH="+s.root+"/debian/usr/lib/python3/dist-packages")
	}
	output, _ := command.CombinedOutput() // Many tools fail after they print their help.
	s.pages[key] = markup.ReplaceAllString(string(output), "")
	return s.pages[key]
}

func mentions(page, text string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `[\w:-]*`)
	return regexp.MustCompile(`(^|[^\w-])` + pattern + `($|[^\w-])`).MatchString(page)
}

func (s *survey) run() {
	if page := s.help(); !strings.Contains(strings.ToLower(page), "usage") && strings.Count(page, " -") < 5 {
		s.Skipf("it gives no help: %.200s", page)
	}
	found := map[string]bool{}
	for _, operation := range s.tool.Operations {
		for _, text := range operation.When {
			s.follow(parseForm(text), nil, found)
		}
	}
	all := ""
	for _, page := range s.pages {
		all += page
	}
	target := s.tool.Target
	places := []string{
		s.tool.DryRun, target.Connection, target.Host, target.Port, target.Context, target.Namespace, target.Database,
	}
	for name := range strings.FieldsSeq(strings.Join(places, " ")) {
		if name[0] == '-' {
			found[name] = mentions(all, name)
		}
	}
	var missing []string
	for text, isFound := range found {
		if !isFound {
			missing = append(missing, text)
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		s.Logf("not in its help: %s", strings.Join(missing, "; "))
	}
	arities, aritiesFound := s.checkArities(all)

	totals.Lock()
	defer totals.Unlock()
	totals.counts.programs++
	totals.counts.words += len(found)
	totals.counts.wordsFound += len(found) - len(missing)
	totals.counts.arities += arities
	totals.counts.aritiesFound += aritiesFound
}

// follow looks for each word of a form on the page of the words before it. It stops at
// a wildcard, since it could not tell which page to read.
func (s *survey) follow(f form, path []string, found map[string]bool) {
	note := func(text string) bool {
		key := strings.Join(append(slices.Clone(path), text), " ")
		found[key] = mentions(s.help(path...), text)
		return found[key]
	}
	if len(path) == len(f.path) {
		s.help(path...)
		for _, condition := range f.conditions {
			for choice := range strings.SplitSeq(condition[1:], "|") {
				if name, _, _ := strings.Cut(choice, "="); name[0] == '-' {
					note(name)
				}
			}
		}
		return
	}
	for choice := range strings.SplitSeq(f.path[len(path)], "|") {
		if strings.Trim(choice, "*/0123456789") != "" && note(choice) && !strings.Contains(choice, "*") {
			s.follow(f, append(slices.Clone(path), choice), found)
		}
	}
}

// checkArities compares each long option with the lines of help that introduce it.
func (s *survey) checkArities(help string) (declared, found int) {
	spec := s.tool.Options + " " + s.tool.Leading
	for name := range strings.FieldsSeq(strings.NewReplacer("|", " ", "=", "", "?", "").Replace(spec)) {
		if !strings.HasPrefix(name, "--") {
			continue
		}
		declared++
		introduction := regexp.MustCompile(`(?m)^\s+(?:-\w(?: \S+)?[,|] ?)?` + name + `([ =\[].*|)$`)
		var takes, lacks bool
		for _, line := range introduction.FindAllStringSubmatch(help, -1) {
			hasValue := showsValue.MatchString(line[1])
			takes, lacks = takes || hasValue, lacks || !hasValue || showsSwitch.MatchString(line[1])
			if showsSwitch.MatchString(line[1]) {
				takes = false
			}
		}
		switch arity := option.ArityOf(spec, name); {
		case !takes && !lacks:
			continue
		case arity == option.NeedsValue && !takes && showsAnyValue.MatchString(help), arity == option.Switch && takes:
			s.Errorf("its help disagrees about whether %s takes a value", name)
		case arity == option.NeedsValue && !takes:
			continue // This tool's help never shows values.
		}
		found++
	}
	return declared, found
}

// These are the ways in which help shows a value after an option's name.
var (
	showsValue    = regexp.MustCompile(`^(=|\[=| \S)|\[(string|array|number)\]`)
	showsSwitch   = regexp.MustCompile(`^\[?=false|\[boolean\]`)
	showsAnyValue = regexp.MustCompile(`(?m)^\s+(-\w, )?--[\w-]+(=\w| <| string)`)
)
