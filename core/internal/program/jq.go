package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/filter"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

// jq models jq and its relatives. It parses its own options, since some take two values.
func jq(c command) {
	const options = "-f|--from-file= --indent= -L= -i|--inplace|--in-place -o|--output-format= -p|--input-format="
	var args, extra []string
	for i := 0; i < len(c.Args); i++ {
		switch {
		case i+2 < len(c.Args) && word.In(c.Args[i], "--rawfile --slurpfile"):
			extra = append(extra, c.Args[i+2])
			i += 2
		case word.In(c.Args[i], "--arg --argjson"):
			i += 2
		default:
			args = append(args, c.Args[i])
		}
	}
	c.parsed = option.Parse(args, options, 0)
	if word.In(c.Operand(0), "eval e eval-all") && c.Name == "yq" {
		c.Operands = c.From(1)
	}
	if word.In(c.Operand(0), "env $ENV") {
		c.Run("env")
	}
	for _, prefix := range []string{"env.", "$ENV."} {
		if rest, found := strings.CutPrefix(c.Operand(0), prefix); found && ascii.NameLength(rest) == len(rest) {
			c.Run("printenv", rest)
		}
	}
	query := filter.Query(word.Given)
	if !c.Has("-f") && (c.Name != "yq" || len(c.Operands) > 1 || !c.Exists(c.Operand(0))) {
		query, c.Operands = filter.Query(cmp.Or(c.Operand(0), ".")), c.From(1)
	}
	if c.Has("-i") {
		for _, name := range c.Operands {
			c.Edit(name)
		}
		c.Operands = nil
	}
	splitsIntoFiles := c.Name == "yq" && c.Has("-s --split-exp --split-exp-file")
	if !splitsIntoFiles {
		c.NoOtherEffects()
	}
	if len(extra) > 0 || c.Has("-R --raw-input -s --slurp --stream -p") {
		query = word.Given
	}
	if text, printed := c.filtered(query.Run, slices.Concat(c.Operands, extra)); !printed {
		c.printFiltered(text)
	}
}
