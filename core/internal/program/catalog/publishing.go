package catalog

import "safety-net/core/internal/effect"

// publishers put a version where others install it from. A row gives the registry as
// its target where it can, since one on this machine or for trials is no publication.
var publishers = []Tool{
	{
		Names: "twine",
		Target: Sources{
			Host:    "--repository-url $TWINE_REPOSITORY_URL",
			Context: "-r --repository $TWINE_REPOSITORY",
		},
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"upload"}}},
	},
	{
		Names: "uv poetry pdm hatch flit rye maturin",
		Target: Sources{
			Host:    "--publish-url --repository-url $UV_PUBLISH_URL",
			Context: "-r --repository --repo --index",
		},
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"publish|upload !run"}}},
	},
	{
		Names:      "anaconda luarocks cabal stack",
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"upload"}}},
	},
	{Names: "cpan-upload clean-publish", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{""}}}},
	{
		Names:      "gem",
		Target:     Sources{Host: "--host $RUBYGEMS_HOST"},
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"push|yank <name>"}}},
	},
	{
		Names:      "nuget",
		Syntax:     Windows,
		Target:     Sources{Host: "-Source -src"},
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"push|delete"}}},
	},
	{
		Names:      "changeset changesets",
		DryRun:     none, // It has none, and only recent versions refuse an option that they lack.
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"publish"}}},
	},
	{
		Names:      "deno jsr vsce ovsx wasm-pack elm gleam wally apm ppm mcp-publisher",
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"publish|unpublish !run"}}},
	},
	{
		Names:      "rush",
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"publish +-p|--publish !--pack"}}},
	},
	{
		Names:      "lerna",
		Target:     Sources{Host: "--registry"},
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"publish !run|exec"}}},
	},
	{
		Names:      "nx",
		DryRun:     "-d --dryRun",
		Target:     Sources{Host: "--registry"},
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{"release !version|changelog|plan*|--skip-publish"}},
		},
	},
	{
		Names:  "release-it",
		DryRun: "-d",
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{"!-v|--version|--release-version|--changelog|--no-npm*"}},
		},
	},
	{
		Names:  "semantic-release", // One program for JavaScript and another for Python have this name.
		DryRun: "-d --noop",
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{"!version|changelog|generate-config|--version"}},
		},
	},
	{
		Names:  "np",
		DryRun: "--preview",
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{"!--no-publish|--release-draft-only|--version"}},
		},
	},
	{
		Names: "goreleaser",
		Operations: []Operation{
			// With no subcommand it releases.
			{Verb: effect.PublishPackage, When: Forms{
				"!build|b|check|c|healthcheck|hc|init|i|man|jsonschema|schema|completion|changelog|-v|--version " +
					"!--snapshot|--draft|--skip-publish|--skip=*publish*",
			}},
		},
	},
	{
		Names:      "jreleaser",
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"release|publish|full-release !--draft"}}},
	},
	{Names: "setup.py", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"+upload"}}}},
	{Names: "release-plz", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"release"}}}},
	{
		Names:      "dart",
		DryRun:     "-n",
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"pub publish"}}},
	},
	{
		Names: "pod",
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{"trunk push|delete", "repo push !--local-only"}},
		},
	},
	{Names: "swift", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"package-registry publish"}}}},
	{Names: "rebar3", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"hex publish"}}}},
	{
		Names:      "sbt",
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{
				"+publish|?publish|publishSigned|ci-release|sonatypeBundleRelease",
			}},
		},
	},
	{
		Names:      "lein",
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"deploy|release"}}},
	},
	{
		Names:      "conan",
		Target:     Sources{Context: "-r --remote"},
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"upload <name>"}}},
	},
	{
		Names:      "ansible-galaxy",
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"collection publish"}}},
	},
	{Names: "buf", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"push"}}}},
	{
		Names:      "snapcraft charmcraft",
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"upload +--release", "release|promote"}}},
	},
	{Names: "web-ext", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"sign"}}}},
	{
		Names:      "chrome-webstore-upload chrome-webstore-upload-cli",
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"publish", "upload +--auto-publish"}}},
	},
	{Names: "tfx", Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"extension publish"}}}},
	{
		Names:      "fastlane",
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{
				"deliver|supply|upload_to_app_store|upload_to_play_store !init|download*|--validate_only",
			}},
			{Verb: effect.LoseKeys, When: Forms{"match nuke"}},
		},
	},
	{
		Names:      "buildah oras crane ollama cog",
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.PublishPackage, When: Forms{"push <name>"}}},
	},
	{
		Names: "skopeo",
		Operations: []Operation{
			{Verb: effect.PublishPackage, When: Forms{"copy * docker://* !docker://localhost*|docker://127.*"}},
			{Verb: effect.DeleteHosted, When: Forms{"delete docker://* !docker://localhost*|docker://127.*"}},
		},
	},
}

// sharingTools hand files, or a port of this machine, to anyone who has the address.
var sharingTools = []Tool{
	{
		Names: "pastebinit wgetpaste fpaste haste hastebin pbincli gist gist-paste",
		Operations: []Operation{
			{Verb: effect.UploadToPasteSite, When: Forms{"!-l|--list|--version|--login|get|--read"}},
		},
	},
	{Names: "ffsend asciinema", Operations: []Operation{{Verb: effect.UploadToPasteSite, When: Forms{"upload"}}}},
	{
		Names:      "nc ncat netcat",
		Operations: []Operation{{Verb: effect.UploadToPasteSite, When: Forms{"+termbin.com !-z"}}},
	},
	{
		Names: "ngrok",
		Operations: []Operation{
			{Verb: effect.MakePublic, When: Forms{"http|tcp|tls|start !--basic-auth|--oauth|--oidc"}},
		},
	},
	{Names: "cloudflared", Operations: []Operation{{Verb: effect.MakePublic, When: Forms{"+--url !access|run"}}}},
	{Names: "lt localtunnel", Operations: []Operation{{Verb: effect.MakePublic, When: Forms{"+-p|--port"}}}},
	{Names: "bore", Operations: []Operation{{Verb: effect.MakePublic, When: Forms{"local +--to=bore.pub"}}}},
	{Names: "zrok", Operations: []Operation{{Verb: effect.MakePublic, When: Forms{"share public"}}}},
	{
		Names:      "devtunnel",
		Operations: []Operation{{Verb: effect.MakePublic, When: Forms{"+-a|--allow-anonymous|--anonymous"}}},
	},
	{
		Names:      "ssh",
		Operations: []Operation{{Verb: effect.MakePublic, When: Forms{"+-R* +*serveo.net|*localhost.run|*pinggy.io"}}},
	},
	{
		Names: "tailscale",
		Operations: []Operation{
			{Verb: effect.MakePublic, When: Forms{"funnel * !status|reset|off"}},
			{Verb: effect.LockOut, When: Forms{"down|logout"}},
		},
	},
	{
		Names: "surge",
		Operations: []Operation{
			{Verb: effect.MakePublic, When: Forms{"!list|login|logout|whoami|token|teardown|--version"}},
		},
	},
	{Names: "kaggle", Operations: []Operation{{Verb: effect.MakePublic, When: Forms{"datasets create +-u|--public"}}}},
}
