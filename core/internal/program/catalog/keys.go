package catalog

import "safety-net/core/internal/effect"

// keyStores keep keys that are in no file of their own. Those that also print secrets
// are in secretStores.
var keyStores = []Tool{
	{
		Names:      "keytool",
		Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"+-delete !-cacerts|-keystore=*cacerts"}}},
	},
	{
		Names: "ykman",
		Operations: []Operation{
			{Verb: effect.LoseKeys, When: Forms{
				"piv|openpgp|fido|oath|hsmauth reset", "config reset", "otp delete", "piv keys generate|import|delete",
				"fido credentials delete", "oath accounts delete",
			}},
		},
	},
	{
		Names: "yubico-piv-tool",
		Operations: []Operation{
			{Verb: effect.LoseKeys, When: Forms{"+-a=reset|--action=reset|-a=generate|-a=delete-key"}},
		},
	},
	{Names: "nitropy", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"** reset|factory-reset"}}}},
	{Names: "fido2-token", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"+-R|-D"}}}},
	{
		Names: "pkcs11-tool softhsm2-util pkcs15-init",
		Operations: []Operation{
			{Verb: effect.LoseKeys, When: Forms{"+--init-token|--delete-object|--delete-token|--erase-card !--free"}},
		},
	},
	{Names: "tpm2_clear", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"!--version"}}}},
	{Names: "tpm2", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"clear"}}}},
	{Names: "trezorctl", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"device wipe", "wipe-device"}}}},
	{Names: "cmdkey", Syntax: Windows, Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"+/delete*"}}}},
	{
		Names:      "certutil",
		Syntax:     Windows,
		Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"+-delkey|-deletehellocontainer"}}},
	},
	{Names: "keepassxc-cli lpass", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"rm|rmdir"}}}},
	{Names: "easyrsa", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"init-pki|clean-all +--batch"}}}},
	{Names: "certbot", Operations: []Operation{{Verb: effect.LoseKeys, When: Forms{"delete|revoke"}}}},
}
