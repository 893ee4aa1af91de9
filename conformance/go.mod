module safety-net/conformance

go 1.26.0

replace safety-net/core => ../core

require (
	github.com/tidwall/gjson v1.22.1
	golang.org/x/sys v0.51.0
	safety-net/core v0.0.0-00010101000000-000000000000
	safety-net/instructions v0.0.0-00010101000000-000000000000
)

require (
	github.com/tidwall/match v1.2.2 // indirect
	github.com/tidwall/pretty v1.3.2 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace safety-net/instructions => ../instructions
