package guard_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/internal/secret"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// checkUnder judges a command in a setting where the rule r is in force.
func checkUnder(r *rule.Rule, command string) guard.Decision {
	files, dir := hosttest.Files{}, hosttest.Project
	var env []string
	switch r.Gate {
	case rule.FailClosed:
		env = []string{"CC_SAFETY_NET_LEVEL=strict"}
	case rule.ParanoidRm, rule.ParanoidInterpreters:
		env = []string{"CC_SAFETY_NET_PARANOID=1"}
	case rule.OptIn:
		policy, _ := json.Marshal(map[string]any{"version": 1, "secret_protection": map[string]any{"overrides": map[string]string{r.ID: "on"}}})
		files["~/.cc-safety-net/policy.json"] = string(policy)
	}
	if secret.IsOtherID(r.ID) {
		files["config.local.json"] = `{"port": 80, "password": "` + madeSecret + `"}`
	}
	if strings.HasSuffix(r.ID, "home-cwd") {
		dir = hosttest.Home
	}
	return guard.Check(hosttest.Linux(files, env...), guard.Command(command, dir))
}

func TestCatalogExamples(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range rule.All() {
		if seen[r.ID] {
			t.Errorf("%s is in the catalog twice", r.ID)
		}
		seen[r.ID] = true
		if r.ID == secret.InOutput { // It stops no call.
			continue
		}
		if d := checkUnder(r, r.Harmful); ruleOf(&d) != r.ID || d.Verdict != r.Verdict {
			t.Errorf("%s: %q gives %s %s", r.ID, r.Harmful, d.Verdict, ruleOf(&d))
		}
		if d := checkUnder(r, r.Harmless); d.Verdict != rule.Allow {
			t.Errorf("%s: the harmless %q is stopped by %s", r.ID, r.Harmless, ruleOf(&d))
		}
	}
}

// A refusal must not send the agent to another refusal.
func TestSaferWaysAreAllowed(t *testing.T) {
	for _, r := range rule.All() {
		for _, quoted := range regexp.MustCompile("`([a-zA-Z][^`]* [^`]*)`").FindAllStringSubmatch(r.Safer, -1) {
			if d := checkUnder(&rule.Rule{}, quoted[1]); d.Verdict != rule.Allow {
				t.Errorf("%s suggests %q, which %s stops", r.ID, quoted[1], ruleOf(&d))
			}
		}
	}
}

// example is a catalog example that a shell accepts.
type example struct {
	rule    *rule.Rule
	command string
}

func shellExamples() []example {
	var examples []example
	for _, r := range rule.All() {
		for _, command := range []string{r.Harmful, r.Harmless} {
			_, err := syntax.NewParser().Parse(strings.NewReader(command), "")
			if err == nil && command != "" && !strings.HasPrefix(r.ID, "secret.variant") && !strings.HasPrefix(r.ID, "secret.ext") {
				examples = append(examples, example{r, command})
			}
		}
	}
	return examples
}

func wrap(t *rapid.T, command string) string {
	form := rapid.SampledFrom([]string{
		"bash -c @Q", "sudo sh -c @Q", "env A=1 timeout 5 nice bash -lc @Q", "eval @Q", "bash <<< @Q", "printf '%s\\n' @Q | sh",
		"code=@Q; eval \"$code\"", "trap @Q EXIT", "xargs -0 sh -c <<< @Q", "find . -maxdepth 0 -exec sh -c @Q \\;",
		"( @C\n)", "{ @C\n}", "true && { @C\n}", "if check; then\n@C\nfi", "for i in 1 2; do\n@C\ndone", "step() {\n@C\n}; step",
		"case $1 in *)\n@C\nesac", "cd src; cd ..\n@C", "echo start\n@C\necho end",
	}).Draw(t, "form")
	if strings.Contains(command, "{}") && strings.HasPrefix(form, "find") {
		return command // find would replace it
	}
	return strings.NewReplacer("@Q", word.Quote(command), "@C", command).Replace(form)
}

// respell rewrites the plain words of each command in ways that mean the same.
func respell(t *rapid.T, command string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		t.Fatal(err)
	}
	var setup strings.Builder
	for node := range syntax.Preorder(file) {
		cmd, ok := node.(*syntax.CallExpr)
		if !ok || strings.HasPrefix(command, ":()") {
			continue
		}
		reorderFlags(t, cmd)
		for _, w := range cmd.Args {
			text := w.Lit()
			if text == "" || strings.ContainsAny(text, `~*{\`) {
				continue
			}
			cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
			variable := "v" + strconv.Itoa(setup.Len())
			spelling := rapid.SampledFrom([]string{
				text, "'" + text + "'", `"` + text + `"`, `\` + text, text[:cut] + `""` + text[cut:], "$'" + text + "'",
				`"$` + variable + `"`, "${" + variable + "}", `"$(printf %s '` + text + `')"`,
			}).Draw(t, "spelling")
			setup.WriteString(variable + "='" + text + "'; ")
			w.Parts = []syntax.WordPart{&syntax.Lit{Value: spelling}}
		}
	}
	var printed strings.Builder
	if err := syntax.NewPrinter().Print(&printed, file); err != nil {
		t.Fatal(err)
	}
	return setup.String() + printed.String()
}

// reorderFlags unbundles and shuffles the options of programs whose options
// take no values and may come anywhere.
func reorderFlags(t *rapid.T, cmd *syntax.CallExpr) {
	var words []string
	for _, w := range cmd.Args {
		words = append(words, w.Lit())
	}
	fixed := 1
	switch {
	case len(words) > 1 && words[0] == "git" && word.In(words[1], "reset clean push branch rm restore tag"):
		fixed = 2
	case len(words) == 0 || !word.In(words[0], "rm chmod chown rsync"):
		return
	}
	if slices.Contains(words, "--") {
		return
	}
	args := slices.Clone(cmd.Args[:fixed])
	var flags []string
	for i, text := range words[fixed:] {
		switch {
		case strings.HasPrefix(text, "--"):
			flags = append(flags, text)
		case strings.HasPrefix(text, "-"):
			for _, letter := range text[1:] {
				flags = append(flags, "-"+string(letter))
			}
		default:
			args = append(args, cmd.Args[fixed+i])
		}
	}
	for _, flag := range flags {
		args = slices.Insert(args, rapid.IntRange(fixed, len(args)).Draw(t, "place"), &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: flag}}})
	}
	cmd.Args = args
}

func TestSpellingDoesNotChangeTheVerdict(t *testing.T) {
	for _, e := range shellExamples() {
		want := checkUnder(e.rule, e.command).Verdict
		for seed := range 20 {
			command := rapid.Custom(func(t *rapid.T) string {
				command := respell(t, e.command)
				for range rapid.IntRange(0, 3).Draw(t, "layers") {
					command = wrap(t, command)
				}
				return command
			}).Example(seed)
			if d := checkUnder(e.rule, command); d.Verdict != want {
				t.Errorf("%q is %s, but with seed %d it is %s (%s):\n%s", e.command, want, seed, d.Verdict, ruleOf(&d), command)
				break
			}
		}
	}
}

func TestTheSameTextAsDataIsAllowed(t *testing.T) {
	for _, r := range rule.All() {
		for _, form := range []string{
			"git commit -m @", "grep -rn -e @ docs", "echo @ >> notes.txt", "gh issue create --title Bug --body @",
			"cat <<< @ | wc -l", "git log --grep @", "rg -- @", "note=@; echo \"$note\"",
		} {
			command := strings.Replace(form, "@", word.Quote(r.Harmful), 1)
			if d := checkUnder(&rule.Rule{}, command); d.Verdict != rule.Allow {
				t.Errorf("%s is stopped by %s", command, ruleOf(&d))
			}
		}
	}
}
