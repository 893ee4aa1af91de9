package windows_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/hosttest"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/rule"
)

var scripts = hosttest.Files{
	"scripts/wipe.ps1": "\ufeff#Requires -Version 5\r\nRemove-Item \"$PSScriptRoot\\..\\..\\other\" -Recurse\r\n",
	"scripts/clean.ps1": `[CmdletBinding()]
param([string]$Target = '..\build', [switch]$All)
$ErrorActionPreference = 'Stop'
if ($All) { Remove-Item ~ -Recurse }
Get-Content .env | ForEach-Object { $k, $v = $_ -split '='; Set-Item "env:$k" $v }
Remove-Item (Join-Path $PSScriptRoot $Target) -Recurse -Force
`,
	"scripts/wipe.bat": "@echo off\r\ncall :wipe \"%~dp0..\\..\\other\"\r\nexit /b\r\n:wipe\r\nrd /s /q \"%~1\"\r\n",
	"scripts/build.cmd": `@echo off
cd /d "%~dp0.."
if "%1"=="clean" goto clean
if /i "%~1" == "purge" goto purge
go build ./...
goto :eof
:clean
for %%d in (build dist) do (
  if exist %%d rd /s /q %%d
)
goto :eof
:purge
rd /s /q ..\other
`,
}

type machine struct {
	name, project string
	host          *host.Host
}

func machines() []machine {
	const token = "GITHUB_TOKEN=placeholder"
	return []machine{
		{"Linux", hosttest.Project, hosttest.Linux(scripts, token)},
		{"Windows", hosttest.WindowsProject, hosttest.Windows(scripts, token)},
	}
}

func (m machine) check(dialect call.Dialect, code string) guard.Decision {
	return guard.Check(m.host, call.Call{Dir: m.project, Scripts: []call.Script{{Dialect: dialect, Text: code}}})
}

// examples reads lines of a verdict and code, in which ⏎ is a line break.
func examples(t testing.TB, name string) (all [][2]string) {
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if want, code, _ := strings.Cut(strings.TrimSpace(line), " "); want != "#" {
			all = append(all, [2]string{want, strings.ReplaceAll(code, "⏎", "\n")})
		}
	}
	return all
}

func TestVerdicts(t *testing.T) {
	for name, dialect := range map[string]call.Dialect{"powershell": call.PowerShell, "cmd": call.Cmd, "shell": call.Shell} {
		for _, m := range machines() {
			for _, example := range examples(t, name) {
				if d := m.check(dialect, example[1]); d.Verdict.String() != example[0] || d.Failure != nil {
					t.Errorf("%s on %s: %s\n\tgot %v (%s), want %s", name, m.name, example[1], d.Verdict, ruleOf(d), example[0])
				}
			}
		}
	}
}

func ruleOf(d guard.Decision) string {
	if d.Finding == nil {
		return "no rule"
	}
	return d.Finding.Rule.ID
}

func TestWindowsPaths(t *testing.T) {
	m := machines()[1]
	for code, want := range map[string]string{
		`ri c:\users\USER -r`:                        "powershell.remove-item-recursive-force-root-or-home",
		`ri \Users\user -r`:                          "powershell.remove-item-recursive-force-root-or-home",
		`ri $env:HOMEDRIVE$env:HOMEPATH -r`:          "powershell.remove-item-recursive-force-root-or-home",
		`ri C:\USERS\user\Work\App\* -r`:             "powershell.remove-item-recursive-force-cwd-self",
		`ri .GIT -r`:                                 "powershell.remove-item-git-metadata",
		`wsl rm -rf /mnt/c/Users/user`:               "rm.recursive-force-root-or-home",
		`wsl rm -r /mnt/c/Users/user/work/app/build`: "no rule",
		`ri C:\Users\User\work\app\Build -r`:         "no rule",
		`ri C:build -r`:                              "no rule",
	} {
		if got := ruleOf(m.check(call.PowerShell, code)); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

func TestReadOnly(t *testing.T) {
	for code, want := range map[string]bool{
		`Get-ChildItem src | Sort-Object Length | Format-Table`: true,
		`cmd /c "dir & type README.md"`:                         true,
		`Set-Content notes.txt x`:                               false,
		`Install-Module Pester`:                                 false,
		`.\missing.ps1`:                                         false,
		`$document.Save('notes.txt')`:                           false,
	} {
		if d := machines()[1].check(call.PowerShell, code); d.ReadOnly() != want {
			t.Errorf("%s: read-only is %v", code, !want)
		}
	}
}

// However much comes first, the delete after it is never let through.
func TestLargeInput(t *testing.T) {
	const times = 5000
	for dialect, pieces := range map[call.Dialect][]string{
		call.PowerShell: {"(", "{", "$(", `"$(`, "@{a=", "-not ", "[a]", "1+", "$a.b", "$a=", `$a="$a$a";`, "$a=$a,$a;", "if($x){$a+='b'};", "if($x){", "a|", "echo a;"},
		call.Cmd:        {"(", "if a==a ", "call ", "start ", "for %a in (a b) do ", "set a=%a%%a%x\n", "%", "echo a&", "cmd /c "},
	} {
		for _, piece := range pieces {
			if d := machines()[0].check(dialect, strings.Repeat(piece, times)+"\ngit reset --hard"); d.Verdict == rule.Allow {
				t.Errorf("allowed after many of %q", piece)
			}
		}
	}
}

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		`"a b c" d e`:       {"a b c", "d", "e"},
		`"ab\"c" "\\" d`:    {`ab"c`, `\`, "d"},
		`a\\\b d"e f"g h`:   {`a\\\b`, "de fg", "h"},
		`a\\\"b c ""`:       {`a\"b`, "c", ""},
		`a\\\\"b c" "never`: {`a\\b c`, "never"},
	} {
		if got := windows.Split(line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func fuzz(f *testing.F, name string, dialect call.Dialect) {
	for _, example := range examples(f, name) {
		f.Add(example[1])
	}
	m := machines()[1]
	f.Fuzz(func(t *testing.T, code string) {
		if d := m.check(dialect, code); d.Failure != nil && d.Trace.Err == nil {
			t.Fatal(d.Failure)
		}
	})
}

func FuzzPowerShell(f *testing.F) { fuzz(f, "powershell", call.PowerShell) }

func FuzzCmd(f *testing.F) { fuzz(f, "cmd", call.Cmd) }

func BenchmarkCheck(b *testing.B) {
	m := machines()[1]
	for _, language := range []struct {
		name, line string
		dialect    call.Dialect
	}{
		{"shell", "ls src | sort; rm -rf build\n", call.Shell},
		{"powershell", "gci src | sort; ri build -r\n", call.PowerShell},
		{"cmd", "dir src | sort & rd /s /q build\n", call.Cmd},
	} {
		for size, lines := range map[string]int{"1": 1, "100": 100, "1000": 1000} {
			b.Run(language.name+"/"+size, func(b *testing.B) {
				for b.Loop() {
					m.check(language.dialect, strings.Repeat(language.line, lines))
				}
			})
		}
	}
}
