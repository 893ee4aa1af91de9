package powershell

// node is one piece of syntax. Sequences are flat, so a tree is only as deep as
// its brackets.
type node struct {
	kind kind
	text string
	kids []*node
}

type kind uint8

// The kinds, with what text and kids hold.
const (
	literal      kind = iota // its value
	bareword                 // its value, written without quotes
	template                 // parts to join
	variable                 // its name
	splat                    // a variable's name
	typeName                 // the name, in lower case
	array                    // elements
	hashtable                // key, value, key, …
	group                    // statements
	scriptBlock              // its source; parameters, then a group
	parameters               // a variable for each, whose kids are its type and default
	unary                    // the operator; the operand
	cast                     // the type; the operand
	binary                   // operand, operator, operand, …
	postfix                  // the operand, then members, methods and indexes
	member                   // its name
	method                   // its name, then arguments
	index                    // the subscript
	command                  // "&" or "." if it is called so; the name, then arguments
	parameter                // its name; the value after a colon
	verbatim                 // the text after --%
	redirection              // the operator; the target
	pipeline                 // its source; stages
	chain                    // pipeline, operator, pipeline, …
	assignment               // the operator; the target and a statement
	ifStatement              // condition, group, …, and a last group for else
	forEach                  // the variable; the list and a group
	loop                     // statements to run first, then a group
	switchOn                 // the subject, then a pattern and a group for each case
	tryStatement             // a group, a group of handlers, and the finally group
	function                 // its name; a script block
	jump                     // the keyword; its operand
)
