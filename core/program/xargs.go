package program

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"safety-net/core/effect"
	"safety-net/core/trace"
	"safety-net/core/word"
)

// items cuts input at the separators. What is not known becomes word.Input.
func items(p trace.Process, input, separators string) []string {
	text := p.Reveal(input)
	if text != input {
		text += "\n" + word.Input // an earlier command may have changed the file
	}
	text = strings.NewReplacer(word.Output, word.Input, word.Unset, word.Input).Replace(text)
	found := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	p.Spend(len(found) / 8)
	return slices.Compact(found)
}

func xargs(c command) {
	c.Inert()
	input := c.Input()
	if c.Has("-a") {
		input = c.Read(c.Value("-a"))
	}
	placeholder := c.Value("-I -J")
	if c.Has("-i") {
		placeholder = cmp.Or(c.Value("-i"), "{}")
	}
	separators := " \t\n"
	switch {
	case c.Has("-0") && word.Known(input):
		separators = "\x00"
	case c.Has("-0 -d") || placeholder != "": // models end unknown output with a line break
		separators = "\x00\n" + strings.TrimPrefix(c.Value("-d"), `\n`)
	default:
		input = strings.NewReplacer(`"`, "", "'", "").Replace(input)
	}
	p, template, all := c.Via(effect.ViaXargs).WithInput(""), c.Operands, items(c.Process, input, separators)
	if len(template) == 0 {
		template = []string{"echo"}
	}
	switch {
	case placeholder != "":
		for _, item := range all {
			p.Run(substitute(template, strings.NewReplacer(placeholder, item))...)
		}
	case len(all) == 0:
		p.Run(template...)
	default:
		for batch := range slices.Chunk(all, atoi(c.Value("-n"), len(all))) {
			p.Run(slices.Concat(template, batch)...)
		}
	}
}

func substitute(template []string, replacer *strings.Replacer) []string {
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = replacer.Replace(arg)
	}
	return args
}

const parallelOptions = "-j|-P|--jobs|--max-procs= -a|--arg-file= -I|--replace= -n|--max-args= -N|--max-replace-args= -L= " +
	"-d|--delimiter= -C|--colsep= -S|--sshlogin= --slf|--sshloginfile= --wd|--workdir= --env= --header= --nice= --results|--res= " +
	"--joblog= --timeout= --delay= --retries= --halt|--halt-on-error= --tagstring|--tag-string= --tmpdir= --block|--block-size= " +
	"--load= --memfree= --basefile|--bf= --return= --trim= -E= -s|--max-chars= -q|--quote --dry-run|--dryrun --pipe|--spreadstdin"

// parallel traces GNU parallel, which joins its operands into shell code.
func parallel(c command) {
	c.Inert()
	if c.Has("--dry-run --help --version") {
		printUnknown(c.Invocation)
		return
	}
	template, sources := parallelSources(c)
	p := c.Via(effect.ViaParallel)
	if c.Has("--wd") {
		p = p.In(c.Value("--wd"))
	}
	code := strings.Join(template, " ")
	if c.Has("-q") {
		code = strings.ReplaceAll(word.Quote(template...), "'{}'", "{}")
	}
	if c.Has("-I") {
		code = strings.ReplaceAll(code, c.Value("-I"), "{}")
	}
	if c.Has("--pipe") {
		p.Shell(code)
		return
	}
	longest := 0
	for _, source := range sources {
		longest = max(longest, len(source))
	}
	// Each item of each source is tried once, though not in every combination.
	for round := range longest {
		job := make([]string, len(sources))
		for i, source := range sources {
			job[i] = source[round%len(source)]
		}
		parallelJob(p.WithInput(""), code, job)
	}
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
		case word.In(operand, "::: :::+ :::: ::::+"):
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

func parallelJob(p trace.Process, code string, job []string) {
	whole := strings.Join(job, " ")
	if code == "" {
		if strings.HasPrefix(whole, word.Input) {
			p.Do("parallel.command-stream-dynamic")
		} else {
			p.Shell(whole)
		}
		return
	}
	var pairs []string
	placeholders := func(position, item string) {
		stem := strings.TrimSuffix(item, path.Ext(item))
		pairs = append(pairs, "{"+position+".}", word.Quote(stem), "{"+position+"/}", word.Quote(path.Base(item)),
			"{"+position+"//}", word.Quote(path.Dir(item)), "{"+position+"/.}", word.Quote(path.Base(stem)))
	}
	placeholders("", job[0])
	pairs = append(pairs, "{}", word.Quote(job...))
	for i, item := range job {
		placeholders(strconv.Itoa(i+1), item)
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", word.Quote(item))
	}
	filled := strings.NewReplacer(pairs...).Replace(code)
	if filled == code {
		filled += " " + word.Quote(job...)
	}
	p.Shell(filled)
	// Without -q the quotes around a shell's code are lost, but people mean them.
	if before, inner, ok := strings.Cut(filled, "sh -c "); ok && !strings.Contains(before, " ") && !strings.HasPrefix(inner, "'") {
		p.Shell(inner)
	}
}
