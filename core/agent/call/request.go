package call

// Request is a call to a tool that its agent's table lacks, such as an MCP server's.
// The guard works out from the words of its name what it does to a service, and from
// its inputs to which.
type Request struct {
	// Server and Name are in lower case, word by word: for mcp__github__delete_repository
	// they are "mcp github" and "delete repository".
	Server, Name []string
	Inputs       []Input
	// Text is all the input as the agent wrote it, for people to read.
	Text string
}

// Input is one of a request's inputs. One that is empty is left out.
type Input struct {
	Name  string // in lower case with dashes between its words, as in "dry-run"
	Value string // a word, which is unknown for a list or an object
}
