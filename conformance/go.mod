module safety-net/conformance

go 1.26.0

replace safety-net/core => ../core

require (
	github.com/creack/pty v1.1.24
	github.com/tidwall/gjson v1.22.1
	golang.org/x/sys v0.51.0
	safety-net/agents/all v0.0.0-00010101000000-000000000000
	safety-net/core v0.0.0-00010101000000-000000000000
	safety-net/installer v0.0.0-00010101000000-000000000000
	safety-net/instructions v0.0.0-00010101000000-000000000000
	safety-net/release v0.0.0-00010101000000-000000000000
	safety-net/rulebook-fetch v0.0.0-00010101000000-000000000000
)

require (
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/gofrs/flock v0.13.2 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/rogpeppe/go-internal v1.16.0 // indirect
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f // indirect
	github.com/tidwall/match v1.2.2 // indirect
	github.com/tidwall/pretty v1.3.2 // indirect
	github.com/titanous/json5 v1.0.0 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
	mvdan.cc/sh/v3 v3.15.0 // indirect
	safety-net/agents/amp v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/antigravity v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/claudecode v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/codex v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/copilot v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/cursor v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/droid v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/gemini v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/grok v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/hermes v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/internal v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/kimi v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/openclaw v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/opencode v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/pi v0.0.0-00010101000000-000000000000 // indirect
	safety-net/agents/qwen v0.0.0-00010101000000-000000000000 // indirect
)

replace safety-net/instructions => ../instructions

replace safety-net/agents/all => ../agents/all

replace safety-net/agents/amp => ../agents/amp

replace safety-net/agents/antigravity => ../agents/antigravity

replace safety-net/agents/claudecode => ../agents/claudecode

replace safety-net/agents/codex => ../agents/codex

replace safety-net/agents/copilot => ../agents/copilot

replace safety-net/agents/cursor => ../agents/cursor

replace safety-net/agents/droid => ../agents/droid

replace safety-net/agents/gemini => ../agents/gemini

replace safety-net/agents/grok => ../agents/grok

replace safety-net/agents/hermes => ../agents/hermes

replace safety-net/agents/internal => ../agents/internal

replace safety-net/agents/kimi => ../agents/kimi

replace safety-net/agents/openclaw => ../agents/openclaw

replace safety-net/agents/opencode => ../agents/opencode

replace safety-net/agents/pi => ../agents/pi

replace safety-net/agents/qwen => ../agents/qwen

replace safety-net/installer => ../installer

replace safety-net/release => ../release

replace safety-net/rulebook-fetch => ../rulebook-fetch
