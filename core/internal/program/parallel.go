package program

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

const parallelOptions = "-j|-P|--jobs|--max-procs= -a|--arg-file= -I|--replace= -n|--max-args= " +
	"-N|--max-replace-args= -L= -d|--delimiter= -C|--colsep= -S|--sshlogin= --slf|--sshloginfile= --wd|--workdir= " +
	"--env= --header= --nice= --results|--res=+ --joblog=+ --timeout= --delay= --retries= --halt|--halt-on-error= " +
	"--tagstring|--tag-string= --tmpdir= --block|--block-size= --load= --memsuspend= --termseq= --arg-sep= " +
	"--memfree= --basefile|--bf= --return= --trim= -E= -s|--max-chars= -q|--quote --dry-run|--dryrun " +
	"--pipe|--spreadstdin"

// parallel traces GNU parallel, which joins its operands into shell code.
func parallel(c command) {
	c.NoOtherEffects()
	if defaults, ok := c.LookupEnv("PARALLEL"); ok {
		c.parsed = option.Parse(slices.Concat(strings.Fields(defaults), c.Args), parallelOptions, leading)
	}
	if c.Has("--dry-run --help --version") {
		printUnknown(c.Invocation)
		return
	}
	template, sources := parallelSources(c)
	p := c.Via(effect.ViaParallel)
	if c.Has("--wd") {
		p = p.In(c.Value("--wd"))
	}
	if c.Has("-I") {
		template = substitute(template, strings.NewReplacer(c.Value("-I"), "{}"))
	}
	if c.Has("--pipe") {
		p.WithInput(c.Input()).Shell(strings.Join(template, " "))
		return
	}
	for _, job := range combinations(sources) {
		parallelJob(p.WithInput(""), template, job, c.Has("-q"))
	}
}

// combinations lists the jobs that the sources make. Where those are too many,
// each item is still in one.
func combinations(sources [][]string) [][]string {
	const maxCombinations = 256
	total, longest := min(len(sources), 1), 0
	for _, source := range sources {
		total, longest = min(total*len(source), maxCombinations+1), max(longest, len(source))
	}
	complete := total <= maxCombinations
	if !complete {
		total = longest
	}
	jobs := make([][]string, total)
	for number := range jobs {
		rest := number
		for _, source := range sources {
			jobs[number] = append(jobs[number], source[rest%len(source)])
			if complete {
				rest /= len(source)
			}
		}
	}
	return jobs
}

// parallelSources splits the operands into the command and its lists of items.
func parallelSources(c command) (template []string, sources [][]string) {
	separator := ""
	add := func(source []string) {
		if len(source) > 0 {
			sources = append(sources, source)
		}
	}
	var listed []string
	for _, operand := range c.Operands {
		switch {
		case word.In(operand, "::: :::+ :::: ::::+") || c.Has("--arg-sep") && operand == c.Value("--arg-sep"):
			add(listed)
			separator, listed = operand, nil
		case separator == "":
			template = append(template, operand)
		case strings.HasPrefix(separator, "::::"):
			add(items(c.Process, c.Read(operand), "\n"))
		default:
			listed = append(listed, operand)
		}
	}
	add(listed)
	for _, name := range c.Values("-a") {
		add(items(c.Process, c.Read(name), "\n"))
	}
	if len(sources) == 0 {
		add(items(c.Process, c.Input(), "\n\x00"))
	}
	return template, sources
}

// placeholders maps {}, {1}, {/} and their kind to a job's items, as spell writes them.
func placeholders(job []string, spell func(items ...string) string) *strings.Replacer {
	pairs := []string{"{}", spell(job...)}
	add := func(position, item string) {
		stem := strings.TrimSuffix(item, path.Ext(item))
		pairs = append(pairs,
			"{"+position+"}", spell(item),
			"{"+position+".}", spell(stem),
			"{"+position+"/}", spell(path.Base(item)),
			"{"+position+"//}", spell(path.Dir(item)),
			"{"+position+"/.}", spell(path.Base(stem)))
	}
	add("", job[0])
	for i, item := range job {
		add(strconv.Itoa(i+1), item)
		add(strconv.Itoa(i-len(job)), item)
	}
	return strings.NewReplacer(pairs...)
}

// parallelJob traces one job. Without a template, its items are the command.
func parallelJob(p trace.Process, template, job []string, quoted bool) {
	switch {
	case len(template) == 0 && strings.HasPrefix(job[0], word.Input):
		p.Perform(effect.RunInputAsJobs)
		return
	case len(template) == 0:
		p.Shell(strings.Join(job, " "))
		return
	}
	args := substitute(template, placeholders(job, func(items ...string) string { return strings.Join(items, " ") }))
	if slices.Equal(args, template) {
		args, template = slices.Concat(args, job), slices.Concat(template, []string{"{}"})
	}
	isCode := strings.ContainsAny(strings.Join(template, ""), " ;&|<>$`'\"*~=")
	// Without -q the quotes around an inner shell's code are lost, but people mean them.
	if quoted || !isCode || !strings.ContainsAny(template[0], " =") {
		p.Run(args...)
	}
	if !quoted && isCode {
		p.Shell(placeholders(job, word.Quote).Replace(strings.Join(template, " ")))
	}
}
