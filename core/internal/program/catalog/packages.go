package catalog

import "safety-net/core/internal/effect"

// systemPackages are shared by all that runs on the machine, as a project's are not.
var systemPackages = []Tool{
	{
		Names:   "apt apt-get aptitude nala",
		Options: "-o= -t= -y -q -s",
		DryRun:  "-s --simulate --just-print --no-act --assume-no",
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{"remove|purge|autoremove|autopurge <name>..."}},
		},
	},
	{
		Names:      "dpkg",
		DryRun:     "--simulate --no-act",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"+-r|--remove|-P|--purge"}}},
	},
	{
		Names:   "dnf dnf5 yum microdnf tdnf zypper",
		Options: "-y -q",
		DryRun:  "--assumeno",
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{
				"remove|rm|erase|autoremove <name>...", "group remove", "history undo|rollback", "+--allowerasing",
			}},
		},
	},
	{
		Names:      "rpm",
		DryRun:     "--test",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"+-e|--erase"}}},
	},
	{
		Names:      "pacman yay paru",
		DryRun:     "-p --print",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"+-R*|--remove"}}},
	},
	// A name that starts with a dot is a group that a build has added for itself.
	{
		Names:      "apk",
		DryRun:     "-s --simulate",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"del <name>... !.*"}}},
	},
	{
		Names:      "emerge",
		DryRun:     "-p --pretend",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"+-C|--unmerge|-c|--depclean"}}},
	},
	{
		Names:      "xbps-remove",
		DryRun:     "-n",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"<name>..."}}},
	},
	{
		Names: "pkg opkg port",
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{"delete|remove|uninstall|autoremove <name>..."}},
		},
	},
	{
		Names:      "snap flatpak",
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{"remove|uninstall <name>... !run|--unused"}},
		},
	},
	{
		Names:      "nix-env",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"+--delete-generations"}}},
	},
	{
		Names:      "nix-collect-garbage",
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"+-d|--delete-old"}}},
	},
	{
		Names:  "brew",
		DryRun: "-n",
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{
				"uninstall|remove|rm|autoremove <name>...", "bundle cleanup +-f|--force", "bundle +--cleanup",
			}},
			{Verb: effect.EndAllSupervised, When: Forms{"services stop|kill +--all"}},
		},
	},
	{
		Names:      "winget scoop",
		Syntax:     Windows,
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"uninstall|remove|rm <name>..."}}},
	},
	{
		Names:  "choco",
		Syntax: Windows,
		DryRun: "--noop --whatif --what-if",
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{"uninstall <name>..."}},
			{Verb: effect.PublishPackage, When: Forms{"push"}},
		},
	},
	{
		Names:      "msiexec",
		Syntax:     Windows,
		Operations: []Operation{{Verb: effect.RemoveSystemPackages, When: Forms{"+/x*|-x|/uninstall"}}},
	},
	{
		Names:  "dism",
		Syntax: Windows,
		Operations: []Operation{
			{Verb: effect.RemoveSystemPackages, When: Forms{
				"+/remove-package|/remove-capability|/remove-provisionedappxpackage",
			}},
		},
	},
}
