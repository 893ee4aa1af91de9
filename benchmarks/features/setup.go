package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"safety-net/benchmarks/internal/bench"
)

// setup is a size of everything.
type setup struct {
	name                  string
	files, records, rules int
	scale                 int // of commands and instruction files
}

func write(p *bench.Project, name, text string) {
	p.Check(os.MkdirAll(filepath.Dir(name), 0o700))
	p.Check(os.WriteFile(name, []byte(text), 0o600))
}

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func installed(p *bench.Project, program string, args ...string) []string {
	return append([]string{filepath.Join(p.Home, ".cc-safety-net", "bin", program)}, args...)
}

func (s setup) prepare(p *bench.Project) {
	goals := repeat(5*s.scale, "part%d ")
	recipes := repeat(5*s.scale, "part%[1]d:\n\trm -rf $(OUT)/%[1]d && go build ./%[1]d\n")
	write(p, filepath.Join(p.Dir, "Makefile"), "OUT = build\nall: "+goals+"\n"+recipes)
	write(p, filepath.Join(p.Dir, "CLAUDE.md"), repeat(10*s.scale, "- Run the checks of part %d before you commit.\n"))
	p.Generate(s.files, false)
	own := filepath.Join(p.Home, ".cc-safety-net")
	s.writeRules(p, filepath.Join(own, "rules"))
	s.writeLogs(p, filepath.Join(own, "logs", "-app"))
	p.Run("", filepath.Join(p.Bin, "safety-net"), "install", "--claude-code")
	for range 3 * s.scale {
		step(p)
	}
	write(p, filepath.Join(p.Dir, ".env"), "API_TOKEN=q7Zr2LxV9mKw4TbN\n"+repeat(5*s.scale, "PORT_%[1]d=%[1]d\n"))
	// A file that changed in the last two seconds is read again by every scan.
	time.Sleep(2 * time.Second)
}

// writeRules makes one rulebook, and puts it in force.
func (s setup) writeRules(p *bench.Project, folder string) {
	const rule = `{"name":"r%[1]d","command":"deploy","subcommand":"stage%[1]d",` +
		`"block_args":["--force"],"reason":"Ask first."},`
	rules := strings.TrimSuffix(repeat(s.rules, rule), ",")
	write(p, filepath.Join(folder, "rule.json"), `{"$schema":"rule.schema.json","version":1,"rules":["team"]}`)
	write(p, filepath.Join(folder, "team", "rulebook.json"),
		`{"rulebook_version":1,"name":"team","version":"1","allowed_commands":["deploy"],"rules":[`+rules+`]}`)
}

// writeLogs spreads the records over past days. One in five is a refusal.
func (s setup) writeLogs(p *bench.Project, folder string) {
	const days = 20
	count := s.records / days
	for day := range days {
		when := time.Now().UTC().AddDate(0, 0, -day-1)
		record := func(decision string) string {
			return `{"ts":"` + when.Format("2006-01-02T15:04:05.000Z") + `","id":"%016[1]x","sessionId":"s",` +
				`"decision":"` + decision + `","agent":"claude-code","command":"go test ./part%[1]d",` +
				`"segment":"go test","reason":"x","ruleId":"git.reset-hard","cwd":"/app"}` + "\n"
		}
		name := filepath.Join(folder, when.Format("2006-01"), when.Format(time.DateOnly)+"-s.jsonl")
		write(p, name, repeat(count-count/5, record("allow"))+repeat(count/5, record("deny")))
	}
}
