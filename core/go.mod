module safety-net/core

go 1.26.0

require (
	github.com/gofrs/flock v0.13.2
	github.com/rogpeppe/go-internal v1.16.0
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f
	github.com/tidwall/gjson v1.22.1
	golang.org/x/text v0.45.0
	mvdan.cc/sh/v3 v3.15.0
)

require golang.org/x/sys v0.50.0

require (
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/tidwall/match v1.2.2 // indirect
	github.com/tidwall/pretty v1.3.2 // indirect
	go.yaml.in/yaml/v3 v3.0.6
	pgregory.net/rapid v1.3.0
)
