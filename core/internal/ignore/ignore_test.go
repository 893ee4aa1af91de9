package ignore_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"safety-net/core/host"
	"safety-net/core/internal/ignore"
)

// repository is also its user's home.
type repository struct {
	*testing.T
	host *host.Host
	top  string
}

func newRepository(t *testing.T, files map[string]string, options ...string) repository {
	t.Parallel()
	r := repository{t, host.Current(), filepath.ToSlash(t.TempDir())}
	r.host.Home, r.host.Env = r.top, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.top, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t", "EMAIL=t@example.com",
	}
	r.git("", append([]string{"init", "-q"}, options...)...)
	r.write(files)
	return r
}

func (r repository) write(files map[string]string) {
	for name, text := range files {
		_ = os.MkdirAll(path.Dir(r.top+"/"+name), 0o755) // the write fails if this does
		if err := os.WriteFile(r.top+"/"+name, []byte(text), 0o644); err != nil {
			r.Fatal(err)
		}
	}
}

func (r repository) git(input string, args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.top, r.host.Env, strings.NewReader(input)
	out, err := cmd.Output()
	if err != nil && (args[0] != "check-ignore" || cmd.ProcessState.ExitCode() != 1) {
		r.Fatalf("git %s: %v", args, err)
	}
	return string(out)
}

func (r repository) scopeOf(name string) *ignore.Scope {
	return ignore.For(r.host, r.top, path.Join(r.top, path.Dir(name)))
}

func (r repository) ignores(name string) (ignored bool) {
	for at := name; at != "."; at = path.Dir(at) {
		ignored = ignored || r.scopeOf(at).Ignores(path.Base(at), at != name)
	}
	return ignored
}

// differences lists the files on which git disagrees, and counts those that it ignores.
func (r repository) differences(names []string) (differing []string, count int) {
	ignored := strings.Split(r.git("./"+strings.Join(names, "\x00./"), "check-ignore", "-z", "--stdin"), "\x00")
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return r.ignores(name) == slices.Contains(ignored, "./"+name)
	}), len(ignored) - 1
}

func (r repository) expectAgreement(names string) {
	r.Helper()
	if differing, count := r.differences(strings.Fields(names)); len(differing) > 0 || count == 0 {
		r.Errorf("git ignores %d, and disagrees on %q", count, differing)
	}
}

func TestIgnoresWhatGitDoes(t *testing.T) {
	newRepository(t, map[string]string{
		".gitignore": "\uFEFF*.log\r\n!keep.log\r\n# note\n\\#hash\n/top\nonly/\ndoc/*.pdf\n**/deep/x\na/**/z\nin/**\n!in/kept\n{b,c}\n[!x]y?\nspace  \n" +
			"run[[:digit:]]\n*.csv\n!set[[:upper:]].csv\nIcon\r\r\ncaf?\n",
		"sub/.gitignore":     "!sub.log\n/here\n",
		"wide/.gitignore":    "\xff\xfef\x00i\x00l\x00e\x00\r\x00\n\x00",
		".git/info/exclude":  "private\n",
		".config/git/ignore": "global\n",
	}).expectAgreement("a.log keep.log sub/b.log sub/sub.log #hash top sub/top only/f sub/only doc/a.pdf doc/more/a.pdf sub/doc/a.pdf " +
		"deep/x sub/deep/x a/z a/m/n/z in/f in/kept b {b,c} ay1 xy1 space sub/here sub/more/here private sub/global plain " +
		"run1 runs set1.csv setA.csv Icon cafe café wide/file")
}

func TestFollowsGitsSettings(t *testing.T) {
	const set = "[core]\nexcludesFile = ~/mine\n"
	for name, files := range map[string]map[string]string{
		"none":          {},
		"in home":       {".gitconfig": set},
		"in .config":    {".config/git/config": set},
		"overridden":    {".gitconfig": set, ".git/config": "[core]\nexcludesfile = other\n"},
		"emptied":       {".gitconfig": set, ".git/config": "[core]\nexcludesfile =\n"},
		"included":      {".gitconfig": "[include]\npath = conf/a\n", "conf/a": "[Include] path = b", "conf/b": set},
		"commented out": {".gitconfig": "[core]\n# excludesFile = ~/mine\n; excludesFile = ~/mine \\\n[core \"x]\"]\nexcludesFile = ~/mine\n"},
		"spelled oddly": {".gitconfig": "\uFEFF[CORE] # note\r\n\tEXCLUDESFILE=\"~/\"mi\\\r\nne  ; note\r\n"},
		"per work tree": {".git/config": "[core]\nrepositoryformatversion = 1\n[extensions]\nworktreeConfig\n", ".git/config.worktree": set},
		"ignoring case": {".git/config": "[core]\nignoreCase\n"},
	} {
		t.Run(name, func(t *testing.T) {
			maps.Copy(files, map[string]string{"mine": "a\n", "other": "b\n", ".config/git/ignore": "c\n", "sub/.gitignore": "*.Bin\n!KEEP*\n"})
			newRepository(t, files).expectAgreement("a b c A sub/x.Bin sub/y.bin sub/keep.Bin")
		})
	}
}

func TestAConditionalSettingCounts(t *testing.T) {
	r := newRepository(t, map[string]string{
		".gitconfig": "[core]\nexcludesFile = ~/mine\n[includeIf \"gitdir:~/\"]\npath = work\n",
		"work":       "[core]\nexcludesFile = ~/other\n[include]\npath = work\npath = work\n", "mine": "a\n", "other": "b\n",
	})
	if r.ignores("a") || !r.ignores("b") {
		t.Error("the included file's rules are not the ones in force")
	}
}

var patterns = flag.Int("patterns", 200, "how many random patterns to try")

// Git's versions differ on a**/, and its manual is silent on **\/.
var undocumented = regexp.MustCompile(`^[^*]*[^*/]\*\*+/|\*\*\\/`)

func TestRandomPatternsMatchAsInGit(t *testing.T) {
	parts := []string{"a", "b", "B", "é", "/", "/", "*", "*", "**", "/**/", "?", "[", "]", "[ab]", "[!a]", "-", "^", `\`, " ", "[:alpha:]", "[[:punct:]]", "{"}
	names := strings.Split("a,b,B,ab,ba,aab,é,-,],[,{,a ,a/a,a/b,b/a,ab/b,a/a/b,a/b/a,b/a/b/ab,a/é/b", ",")
	r, random := newRepository(t, nil), rand.New(rand.NewPCG(1, 1))
	rules, all := map[string]string{}, []string{}
	for i := range *patterns {
		pattern := ""
		for range 1 + random.IntN(6) {
			pattern += parts[random.IntN(len(parts))]
		}
		if undocumented.MatchString(pattern) {
			continue
		}
		rules[fmt.Sprint(i, "/.gitignore")] = pattern
		for _, name := range names {
			all = append(all, fmt.Sprint(i, "/", name))
		}
	}
	r.write(rules)
	for some := range slices.Chunk(all, 200*len(names)) {
		differing, count := r.differences(some)
		for _, name := range differing {
			folder, _, _ := strings.Cut(name, "/")
			t.Errorf("git disagrees on whether %q ignores %q", rules[folder+"/.gitignore"], name)
		}
		if count == 0 {
			t.Error("git ignores nothing")
		}
	}
}

func TestTracksInEveryKindOfIndex(t *testing.T) {
	long := "src/" + strings.Repeat("long", 50)
	for _, commands := range []string{
		"update-index --index-version 2", "update-index --skip-worktree a", "update-index --assume-unchanged a", "update-index --index-version 4",
		"rm -q --cached a; add -N a", "rm -q --cached a; add -N a; update-index --index-version 4", "-c index.skipHash=true update-index --index-version 4",
		"rm -q --cached z; update-index --split-index; -c splitIndex.maxPercentChange=100 add z",
		"add sr; update-index --split-index; rm -qr --cached sr; update-index --split-index --index-version 4",
		"-c index.threads=2 update-index --untracked-cache --split-index", "commit -qm all; sparse-checkout set --sparse-index other",
		"update-index --index-info",
	} {
		for _, format := range []string{"sha1", "sha256"} {
			t.Run(format+" "+commands, func(t *testing.T) {
				r := newRepository(t, map[string]string{
					"a": "", "src.txt": "", long: "", "src/x/y": "", "z": "", "sr/new": "", "src/new": "", ".gitconfig": "# objectFormat = sha256\n",
				}, "--object-format="+format)
				r.git("", "add", "a", "src.txt", long, "src/x/y", "z")
				conflict := fmt.Sprintf("0 %[1]s\ta\n100644 %[1]s 2\ta\n100644 %[1]s 3\ta\n", strings.TrimSpace(r.git("", "rev-parse", ":a")))
				for command := range strings.SplitSeq(commands, ";") {
					r.git(conflict, strings.Fields(command)...)
				}
				for name, want := range map[string]bool{
					"a": true, "src": true, long: true, "src/x": true, "z": true, "sr": false, "src/new": strings.Contains(commands, "sparse"),
				} {
					if got := r.scopeOf(name).Tracks(path.Base(name)); got != want {
						t.Errorf("%s: tracked is %t", name, got)
					}
				}
			})
		}
	}
}

func TestTracksAFolderWhoseCaseHasChanged(t *testing.T) {
	r := newRepository(t, map[string]string{"Data/kept": ""})
	r.git("", "add", "Data")
	for _, want := range []bool{false, true} {
		if r.git("", "config", "core.ignoreCase", fmt.Sprint(want)); r.scopeOf("DATA").Tracks("DATA") != want {
			t.Errorf("tracked is %t", !want)
		}
	}
}
