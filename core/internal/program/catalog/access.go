package catalog

import "safety-net/core/internal/effect"

// accessTools decide who can reach a machine. A firewall that is told to refuse all by
// default is apart from one that is told to refuse ssh, since an earlier rule can let
// ssh through the first.
var accessTools = []Tool{
	{
		Names: "ufw",
		Operations: []Operation{
			{Verb: effect.CloseFirewall, When: Forms{"enable", "default deny|reject !routed"}},
			{Verb: effect.LockOut, When: Forms{
				"reset", "deny|reject|delete +22|22/tcp|ssh|OpenSSH !from|out",
			}},
			{Verb: effect.AdmitSSH, When: Forms{"allow|limit +22|22/tcp|22,*|ssh|OpenSSH"}},
		},
	},
	{
		Names: "iptables ip6tables iptables-nft iptables-legacy",
		Help:  "--help -h",
		Operations: []Operation{
			{Verb: effect.CloseFirewall, When: Forms{
				"+-P|--policy +INPUT|OUTPUT +DROP",
				"+-A|-I +INPUT +DROP|REJECT !-s|--source|--dport|--dports|-m|-p|-i",
			}},
			{Verb: effect.LockOut, When: Forms{
				"+-F|--flush !-t=nat|-t=mangle|FORWARD|DOCKER*",
				"+-A|-I +--dport=22|--dport=ssh +DROP|REJECT !-s|--source|-m=recent",
				"+-D +--dport=22|--dport=ssh +ACCEPT",
			}},
			{Verb: effect.AdmitSSH, When: Forms{"+-A|-I +--dport=22|--dport=ssh +ACCEPT"}},
		},
	},
	{
		Names:  "nft",
		DryRun: "-c --check",
		Operations: []Operation{
			{Verb: effect.CloseFirewall, When: Forms{"+*input*policy*drop*"}},
			{Verb: effect.LockOut, When: Forms{"flush ruleset"}},
		},
	},
	{
		Names: "firewall-cmd",
		Operations: []Operation{
			{Verb: effect.LockOut, When: Forms{
				"+--panic-on|--remove-service=ssh|--remove-port=22/tcp|--set-default-zone=drop|" +
					"--set-default-zone=block",
			}},
		},
	},
	{
		Names:      "service rc-service",
		Operations: []Operation{{Verb: effect.LockOut, When: Forms{"ssh|sshd|networking|network stop"}}},
	},
	{
		Names: "ip",
		Operations: []Operation{
			{Verb: effect.LockOut, When: Forms{
				"link|l set +down +eth*|en*|wl*|bond*", "addr|address|a flush|del +eth*|en*|wl*|bond*",
				"route|r del|delete default", "route|r flush !cache",
			}},
		},
	},
	{Names: "ifconfig", Operations: []Operation{{Verb: effect.LockOut, When: Forms{"eth*|en*|wl*|bond* down"}}}},
	{Names: "ifdown", Operations: []Operation{{Verb: effect.LockOut, When: Forms{"+eth*|en*|wl*|bond*|-a"}}}},
	{
		Names: "nmcli",
		Operations: []Operation{
			{Verb: effect.LockOut, When: Forms{
				"networking off", "connection|con|c down|delete", "device|dev|d disconnect|down",
			}},
		},
	},
	{Names: "passwd", Operations: []Operation{{Verb: effect.LockOut, When: Forms{"<name> +-l|--lock|-d|--delete"}}}},
	{Names: "chsh", Operations: []Operation{{Verb: effect.LockOut, When: Forms{"+*/nologin|*/false"}}}},
	// `netplan try` goes back by itself if the machine can no longer be reached.
	{Names: "netplan", Operations: []Operation{{Verb: effect.LockOut, When: Forms{"apply"}}}},
	{Names: "chpasswd", Operations: []Operation{{Verb: effect.LockOut, When: Forms{""}}}},
	// Without -a, a list of groups replaces those that the user has, sudo among them.
	{
		Names:   "usermod",
		Options: "-s|--shell= -G|--groups=",
		Operations: []Operation{
			{Verb: effect.LockOut, When: Forms{
				"<name> +-L|--lock|*/nologin|*/false", "<name> +-G|--groups !-a|--append",
			}},
		},
	},
	{Names: "gpasswd", Operations: []Operation{{Verb: effect.LockOut, When: Forms{"+-d|--delete +sudo|wheel|admin"}}}},
	{Names: "systemsetup", Operations: []Operation{{Verb: effect.LockOut, When: Forms{"+-setremotelogin +off"}}}},
	// It cuts the value at 1,024 characters, and %PATH% joins the machine's list to the user's.
	{
		Names:      "setx",
		Syntax:     Windows,
		Operations: []Operation{{Verb: effect.ReplacePath, When: Forms{"path", "/m path"}}},
	},
	{
		Names:      "reg",
		Syntax:     Windows,
		Operations: []Operation{{Verb: effect.ReplacePath, When: Forms{`add|delete *\environment +path`}}},
	},
}
