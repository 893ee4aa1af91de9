package guard_test

import (
	"slices"
	"strings"
	"testing"

	"safety-net/core/guard"
	"safety-net/core/host/hosttest"
	"safety-net/core/rule"
	"safety-net/core/support/word"
)

// languages says which command each one's code is given to, in a here-document.
var languages = map[string]string{
	"shell":      "bash",
	"powershell": "pwsh -Command -",
	"batch":      "cmd",
	"python":     "python3 -",
	"javascript": "node -",
	"ruby":       "ruby",
	"perl":       "perl",
	"php":        "php",
	"make":       "cat > Makefile",
}

// scenarios are the things that every front end must get right in the same way.
var scenarios = []struct {
	name string
	// effects must all be found. Their paths are relative to the project, and "?" is a hole.
	effects []string
	// stopped says whether the call must be stopped, or must be allowed.
	stopped bool
	code    map[string]string
}{
	{
		name:    "a variable keeps the value of each of three branches",
		effects: []string{"delete a", "delete /srv/b", "delete c"},
		stopped: true,
		code: map[string]string{
			"shell":      `if x; then d=a; elif y; then d=/srv/b; else d=c; fi; rm -r "$d"`,
			"powershell": `if (x) { $d = 'a' } elseif (y) { $d = '/srv/b' } else { $d = 'c' }; Remove-Item -Recurse $d`,
			"batch":      "if exist x (set d=a) else if exist y (set d=\\srv\\b) else (set d=c)\nrd /s %d%",
			"python":     "import shutil\nif x(): d = 'a'\nelif y(): d = '/srv/b'\nelse: d = 'c'\nshutil.rmtree(d)",
			"javascript": `let d; if (x()) d = 'a'; else if (y()) d = '/srv/b'; else d = 'c'; require('fs').rmSync(d)`,
			"ruby":       "if x()\nd = 'a'\nelsif y()\nd = '/srv/b'\nelse\nd = 'c'\nend\nFileUtils.rm_rf(d)",
			"perl":       `if (f()) { $d = 'a' } elsif (g()) { $d = '/srv/b' } else { $d = 'c' } unlink($d);`,
			"php":        `<?php if (x()) { $d = 'a'; } elseif (y()) { $d = '/srv/b'; } else { $d = 'c'; } unlink($d);`,
			"make":       `all: ; if x; then d=a; elif y; then d=/srv/b; else d=c; fi; rm -r "$$d"`,
		},
	},
	{
		name:    "a loop runs for each item",
		effects: []string{"delete a", "delete /srv/b", "delete c"},
		stopped: true,
		code: map[string]string{
			"shell":      `for d in a /srv/b c; do rm -r "$d"; done`,
			"powershell": `foreach ($d in 'a', '/srv/b', 'c') { Remove-Item -Recurse $d }`,
			"batch":      `for %d in (a \srv\b c) do rd /s %d`,
			"python":     "import shutil\nfor d in ['a', '/srv/b', 'c']: shutil.rmtree(d)",
			"javascript": `for (const d of ['a', '/srv/b', 'c']) require('fs').rmSync(d)`,
			"ruby":       `['a', '/srv/b', 'c'].each { |d| FileUtils.rm_rf(d) }`,
			"perl":       `for my $d ('a', '/srv/b', 'c') { unlink($d); }`,
			"php":        `<?php foreach (['a', '/srv/b', 'c'] as $d) { unlink($d); }`,
			"make":       `all: ; $(foreach d,a /srv/b c,rm -r $(d);)`,
		},
	},
	{
		name:    "a copy holds what its source does",
		effects: []string{"read stored.txt", "overwrite copy.sh", "delete /srv/stored"},
		stopped: true,
		code: map[string]string{
			"shell":      `cp stored.txt copy.sh; sh copy.sh`,
			"powershell": `Copy-Item stored.txt copy.sh; sh copy.sh`,
			"batch":      `copy stored.txt copy.sh & sh copy.sh`,
			"python":     `import os, shutil; shutil.copy('stored.txt', 'copy.sh'); os.system('sh copy.sh')`,
			"javascript": `fs.copyFileSync('stored.txt', 'copy.sh'); require('child_process').execSync('sh copy.sh')`,
			"ruby":       `FileUtils.cp('stored.txt', 'copy.sh'); system('sh copy.sh')`,
			"perl":       `use File::Copy; copy('stored.txt', 'copy.sh'); system('sh copy.sh');`,
			"php":        `<?php copy('stored.txt', 'copy.sh'); system('sh copy.sh');`,
			"make":       `all: ; cp stored.txt copy.sh; sh copy.sh`,
		},
	},
	{
		name:    "a file that is moved and then deleted has left its place",
		effects: []string{"move stored.txt", "overwrite old.txt", "delete old.txt"},
		code: map[string]string{
			"shell":      `mv stored.txt old.txt; rm old.txt`,
			"powershell": `Move-Item stored.txt old.txt; Remove-Item old.txt`,
			"batch":      `move stored.txt old.txt & del old.txt`,
			"python":     `import os, shutil; shutil.move('stored.txt', 'old.txt'); os.remove('old.txt')`,
			"javascript": `fs.renameSync('stored.txt', 'old.txt'); fs.unlinkSync('old.txt')`,
			"ruby":       `FileUtils.mv('stored.txt', 'old.txt'); File.delete('old.txt')`,
			"perl":       `rename('stored.txt', 'old.txt'); unlink('old.txt');`,
			"php":        `<?php rename('stored.txt', 'old.txt'); unlink('old.txt');`,
			"make":       `all: ; mv stored.txt old.txt; rm old.txt`,
		},
	},
	{
		name:    "an unknown value leaves the rest of a path known",
		effects: []string{"delete out/?.log"},
		code: map[string]string{
			"shell":      `rm "out/$NAME.log"`,
			"powershell": `Remove-Item "out/$($env:NAME).log"`,
			"batch":      `del out\%NAME%.log`,
			"python":     `import os; os.remove('out/' + os.environ['NAME'] + '.log')`,
			"javascript": `fs.unlinkSync('out/' + process.env.NAME + '.log')`,
			"ruby":       `File.delete('out/' + ENV['NAME'] + '.log')`,
			"perl":       `unlink('out/' . $ENV{NAME} . '.log');`,
			"php":        `<?php unlink('out/' . getenv('NAME') . '.log');`,
			"make":       `all: ; rm out/$(NAME).log`,
		},
	},
	{
		name:    "text that doubles without end cannot hide what follows",
		stopped: true,
		code: map[string]string{
			"shell":      "s=x\n" + strings.Repeat("s=$s$s\n", 64) + "rm -r /srv/b",
			"powershell": "$s = 'x'\n" + strings.Repeat("$s = $s + $s\n", 64) + "Remove-Item -Recurse /srv/b",
			"batch":      "set s=x\n" + strings.Repeat("set s=%s%%s%\n", 64) + `rd /s \srv\b`,
			"python":     "import os\ns = 'x'\n" + strings.Repeat("s = s + s\n", 64) + "os.remove('/srv/b')",
			"javascript": "let s = 'x';\n" + strings.Repeat("s = s + s;\n", 64) + "fs.rmSync('/srv/b')",
			"ruby":       "s = 'x'\n" + strings.Repeat("s = s + s\n", 64) + "File.delete('/srv/b')",
			"perl":       "$s = 'x';\n" + strings.Repeat("$s = $s . $s;\n", 64) + "unlink('/srv/b');",
			"php":        "<?php $s = 'x';\n" + strings.Repeat("$s = $s . $s;\n", 64) + "unlink('/srv/b');",
			// A makefile has an allowance of its own, and what follows it is the rest of the call.
			"make": "S := x\n" + strings.Repeat("S := $(S)$(S)\n", 64) + "END\nmake; rm -r /srv/b; cat <<END",
		},
	},
}

func TestScenariosInEveryLanguage(t *testing.T) {
	machine := hosttest.Linux(hosttest.Files{"stored.txt": "rm -r /srv/stored\n"})
	for _, scenario := range scenarios {
		for language, program := range languages {
			t.Run(scenario.name+"/"+language, func(t *testing.T) {
				code, written := scenario.code[language]
				if !written {
					t.Fatal("the scenario is not written in this language")
				}
				command := program + " <<'END'\n" + code + "\nEND\n"
				if language == "make" {
					command += "make"
				}
				d := guard.Check(machine, guard.Command(command, hosttest.Project))
				if stopped := d.Verdict != rule.Allow; stopped != scenario.stopped {
					t.Errorf("the verdict is %s %s", d.Verdict, ruleOf(&d))
				}
				var found []string
				for _, e := range d.Trace.Effects {
					name := strings.TrimPrefix(word.Fill(e.Path, "?"), hosttest.Project+"/")
					found = append(found, e.Kind.String()+" "+name)
				}
				for _, want := range scenario.effects {
					if !slices.Contains(found, want) {
						t.Errorf("%q is not among %q", want, found)
					}
				}
			})
		}
	}
}
