package catalog

import "safety-net/core/internal/effect"

// Mail that is handed to a server on this machine has that as its target, so that a
// mail catcher can be told from a relay.
var messengers = []Tool{
	{
		Names:   "sendmail msmtp ssmtp",
		Options: "-f= -F= -a= -C= -t -i",
		DryRun:  "-P --pretend",
		Target:  Sources{Host: "--host", Port: "--port"},
		Operations: []Operation{
			{Verb: effect.SendMessage, When: Forms{
				"<name>... !-bp|-bv|-bi|--serverinfo|--version", "+-t|--read-recipients",
			}},
		},
	},
	{
		Names:      "mail mailx s-nail mutt neomutt",
		Options:    "-s= -a= -A= -c= -b= -r= -S= -F= -u= -e= -Q=",
		Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"<name>... !-f|-H"}}},
	},
	{
		Names:      "swaks",
		Target:     Sources{Host: "-s --server", Port: "-p --port", Name: "-t --to"},
		Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"+-t|--to !-q|--quit-after|--dump*"}}},
	},
	{
		Names:      "sendemail",
		Target:     Sources{Host: "-s", Name: "-t"},
		Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"+-t"}}},
	},
	{
		Names:      "git-send-email",
		Target:     Sources{Name: "--to"},
		Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"!--dump-aliases"}}},
	},
	{Names: "himalaya", Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"message|template send"}}}},
	{
		Names:  "gog gws",
		Target: Sources{Name: "--to"},
		Operations: []Operation{
			{Verb: effect.SendMessage, When: Forms{"gmail send|?send", "gmail ** drafts|messages send"}},
		},
	},
	{
		Names:      "m365",
		Target:     Sources{Name: "--to"},
		Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"outlook mail send"}}},
	},
	{
		Names:      "resend",
		Target:     Sources{Name: "--to"},
		Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"emails|broadcasts send|batch"}}},
	},
	{
		Names:  "twilio",
		Target: Sources{Name: "--to"},
		Operations: []Operation{
			{Verb: effect.SendMessage, When: Forms{"api:core:messages:create|api:core:calls:create|email:send"}},
		},
	},
	{Names: "signal-cli imsg wacli", Operations: []Operation{{Verb: effect.SendMessage, When: Forms{"send"}}}},
}

// wallets hold keys and move funds. Their target is the network, which may be one for trials.
var wallets = []Tool{
	{
		Names:  "solana spl-token",
		DryRun: "--sign-only",
		Target: Sources{Context: "-u --url"},
		Operations: []Operation{
			{Verb: effect.SendMoney, When: Forms{
				"transfer|pay|burn|withdraw-stake <name> !-ud|-ut|-ul|-u=d|-u=t|-u=l",
			}},
		},
	},
	{
		Names: "solana-keygen",
		Operations: []Operation{
			{Verb: effect.LoseKeys, When: Forms{"new|recover +-f|--force !--no-outfile|-o=/tmp/*|--outfile=/tmp/*"}},
		},
	},
	{
		Names:  "cast",
		Target: Sources{Host: "-r --rpc-url $ETH_RPC_URL", Context: "--chain"},
		Operations: []Operation{
			{Verb: effect.SendMoney, When: Forms{"send|publish <name>"}},
			{Verb: effect.LoseKeys, When: Forms{"wallet remove"}},
		},
	},
	{
		Names:  "forge",
		Target: Sources{Host: "-f --fork-url --rpc-url", Context: "--chain"},
		Operations: []Operation{
			{Verb: effect.SendMoney, When: Forms{"script|create +--broadcast +-f|--fork-url|--rpc-url"}},
		},
	},
	{
		Names: "bitcoin-cli litecoin-cli dogecoin-cli",
		Operations: []Operation{
			{Verb: effect.SendMoney, When: Forms{
				"send|sendtoaddress|sendmany|sendall|sendrawtransaction <name> !-regtest|-testnet*|-signet|" +
					"-chain=*test*",
			}},
		},
	},
	{
		Names:      "electrum",
		Operations: []Operation{{Verb: effect.SendMoney, When: Forms{"broadcast|lnpay !--testnet|--regtest"}}},
	},
	{
		Names:  "lncli lightning-cli",
		Target: Sources{Context: "--network"},
		Operations: []Operation{
			{Verb: effect.SendMoney, When: Forms{"sendcoins|sendpayment|payinvoice|pay|withdraw|keysend"}},
		},
	},
	{Names: "sui", Operations: []Operation{{Verb: effect.SendMoney, When: Forms{"client transfer*|pay*"}}}},
	{
		Names:      "aptos",
		Target:     Sources{Context: "--profile"},
		Operations: []Operation{{Verb: effect.SendMoney, When: Forms{"account transfer"}}},
	},
	{
		Names:  "gaiad osmosisd",
		DryRun: "--generate-only",
		Target: Sources{Context: "--chain-id"},
		Operations: []Operation{
			{Verb: effect.SendMoney, When: Forms{"tx bank send"}},
			{Verb: effect.LoseKeys, When: Forms{"keys delete <name>"}},
		},
	},
}
