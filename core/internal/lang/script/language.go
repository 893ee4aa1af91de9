package script

type family uint8

const (
	python family = iota
	javaScript
	ruby
	perl
	php
	awk
)

// Language is a syntax and a library.
type Language struct {
	family      family
	sigils      string // what the name of a variable may start with
	extensions  string // of its modules' files
	constructor string // the name of a class's constructor
	library     []row
}

// The languages.
var (
	Python     = &Language{family: python, extensions: ".py", constructor: "__init__", library: pythonLibrary}
	JavaScript = &Language{
		family: javaScript, sigils: "$#", extensions: ".js .ts .mjs .cjs", constructor: "constructor",
		library: javaScriptLibrary,
	}
	Ruby = &Language{family: ruby, sigils: "$@", extensions: ".rb", constructor: "initialize", library: rubyLibrary}
	PHP  = &Language{family: php, sigils: "$", extensions: ".php", constructor: "__construct", library: phpLibrary}
	Perl = &Language{family: perl, sigils: "$@%&", extensions: ".pl .pm", library: perlLibrary}
	Awk  = &Language{family: awk, sigils: "$", library: awkLibrary}
)
