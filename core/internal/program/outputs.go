package program

import (
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// openOutputs reports the files that a program's row declares as the values of its
// output options. It runs before the model, which therefore only has to print.
//
// Many programs that seem only to read have such an option, as in `sort -o`. Their
// models declare that they have no other effects, so a file that a row leaves out
// is neither judged nor saved.
func (c command) openOutputs() {
	for _, name := range c.ExtraFiles {
		c.writeExtra(name)
	}
	for _, name := range c.OutputFiles {
		c.printTo(name)
	}
}

// writeExtra reports a file, such as a log, that is written besides standard output.
func (c command) writeExtra(name string) {
	if name != "" && name != "-" {
		c.Write(name, word.Output)
	}
}

// printTo sends what the command prints from now on to a file, if one is named.
func (c command) printTo(name string) {
	if name != "" && name != "-" {
		c.Stdout = c.Open(name, effect.Overwrite)
	}
}
