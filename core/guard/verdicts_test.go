package guard_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/guard/explain"
	"safety-net/core/host/hosttest"
	"safety-net/core/redact/redacttest"
)

// TestVerdicts runs the files in testdata/verdicts. Each line is one of:
//
//	# heading          starts afresh, on the usual machine
//	file PATH TEXT     adds a file
//	env NAME=value     sets a variable
//	WANT COMMAND       WANT is allow, ask, deny or the id of the deciding rule
//	| more             continues the line above, after a line break
func TestVerdicts(t *testing.T) {
	names, err := filepath.Glob("testdata/verdicts/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatalf("no verdict files: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			files, env := hosttest.Files{}, []string(nil)
			for _, entry := range entriesOf(t, name) {
				switch first, rest, _ := strings.Cut(entry.text, " "); first {
				case "#":
					files, env = hosttest.Files{}, nil
				case "file":
					name, text := fileEntry(rest)
					files[name] = text
				case "env":
					env = append(env, strings.ReplaceAll(rest, "{{secret}}", madeSecret))
				default:
					d := guard.Check(hosttest.Linux(files, env...), guard.Command(strings.TrimLeft(rest, " "), hosttest.Project))
					if first != d.Verdict.String() && first != ruleOf(&d) || d.Failure != nil {
						t.Errorf("line %s: want %s, got %s %s %v\n\t%s", entry.line, first, d.Verdict, ruleOf(&d), d.Failure, rest)
					}
					if told := fmt.Sprint(d.Message(), explain.Of(&d)); strings.Contains(told, madeSecret[8:28]) {
						t.Errorf("line %s: the secret is in the refusal or the trace", entry.line)
					}
				}
			}
		})
	}
}

// madeSecret takes the place of {{secret}} in the files of verdicts and of cases.
var madeSecret = redacttest.Random(rand.New(rand.NewPCG(1, 2)), 'a', 36)

func ruleOf(d *guard.Decision) string {
	if d.Finding == nil {
		return ""
	}
	return d.Finding.Rule.ID
}

type entry struct{ line, text string }

func fileEntry(entry string) (name, text string) {
	end := strings.IndexAny(entry+" ", " \n")
	return entry[:end], entry[min(end+1, len(entry)):]
}

func entriesOf(t testing.TB, name string) []entry {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var entries []entry
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "{{secret}}", madeSecret).Replace(string(data)), "\n") {
		if more, continues := strings.CutPrefix(line, "|"); continues {
			entries[len(entries)-1].text += "\n" + strings.TrimPrefix(more, " ")
		} else if line != "" {
			entries = append(entries, entry{strconv.Itoa(i + 1), line})
		}
	}
	return entries
}
