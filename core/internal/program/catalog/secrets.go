package catalog

import "safety-net/core/internal/effect"

// secretStores print tokens, passwords or private keys.
var secretStores = []Tool{
	{
		Names:  "vault bao",
		Target: Sources{Host: "-address $VAULT_ADDR"},
		Operations: []Operation{
			{Verb: effect.DeleteHosted, When: Forms{
				"kv destroy <name>", "kv metadata delete <name>", "secrets disable <name>", "delete <name>",
			}},
			{Prints: Credential, When: Forms{"kv get", "read !sys/*", "print token"}},
			{Verb: effect.ReplaceConfiguration, Purpose: effect.DeclaringSettings, When: Forms{
				"kv put <name>",
			}},
			{Verb: effect.ReplaceKeys, When: Forms{"operator rekey !-status", "token|lease revoke !-self"}},
		},
	},
	// The first name stands for every docker-credential-* and git-credential-*.
	{
		Names: "credential-helper keyring",
		Operations: []Operation{
			{Prints: Credential, When: Forms{"get"}},
			{Verb: effect.LoseKeys, When: Forms{"del"}},
		},
	},
	{
		Names: "security",
		Operations: []Operation{
			{Prints: Credential, When: Forms{
				"find-generic-password|find-internet-password +-w|-g", "dump-keychain", "export",
			}},
			{Verb: effect.LoseKeys, When: Forms{
				"delete-keychain <name> +*login.keychain*|*System.keychain*",
				"delete-generic-password|delete-internet-password|delete-identity",
			}},
		},
	},
	{
		Names: "secret-tool",
		Operations: []Operation{
			{Prints: Credential, When: Forms{"lookup|search"}},
			{Verb: effect.LoseKeys, When: Forms{"clear"}},
		},
	},
	{
		Names: "op",
		Operations: []Operation{
			{Prints: Credential, When: Forms{
				"read !-o|--out-file", "item get +--reveal", "document get !-o|--out-file",
			}},
			{Verb: effect.LoseKeys, When: Forms{"item|document|vault delete|rm <name> !--archive"}},
		},
	},
	{
		Names: "bw",
		Operations: []Operation{
			{Prints: Credential, When: Forms{"get password|item|totp|notes", "export +--raw", "list items"}},
			{Verb: effect.LoseKeys, When: Forms{"delete +-p|--permanent"}},
		},
	},
	{
		Names: "pass gopass",
		Operations: []Operation{
			{Prints: Credential, When: Forms{"show !-c|--clip"}},
			{Verb: effect.LoseKeys, When: Forms{"rm|remove|delete <name>"}},
		},
	},
	{
		Names: "doppler",
		Operations: []Operation{
			{Prints: Credential, When: Forms{
				"secrets !set|delete|upload|download|--only-names|--output", "secrets download +--no-file",
			}},
			{Verb: effect.Deploy, Target: Sources{Context: "-c --config"}, When: Forms{"secrets set|upload|delete"}},
			{Verb: effect.DeleteHosted, When: Forms{"configs|environments|projects delete <name>..."}},
		},
	},
	{
		Names: "infisical",
		Operations: []Operation{
			{Prints: Credential, When: Forms{
				"secrets !set|delete|folders|generate-example-env", "export !--output-file",
			}},
		},
	},
	{
		Names: "gpg gpg2",
		Operations: []Operation{
			{Prints: Credential, When: Forms{"+--export-secret-keys|--export-secret-key|--export-secret-subkeys"}},
			{Verb: effect.LoseKeys, When: Forms{
				"+--delete-secret-key*|--delete-secret-and-public-key*",
			}},
			{Verb: effect.MakePublic, When: Forms{"+--send-key*"}},
		},
	},
	{
		Names:      "sops",
		Operations: []Operation{{Prints: Credential, When: Forms{"decrypt", "+-d|--decrypt !-i|--in-place|--output"}}},
	},
	{Names: "ansible-vault", Operations: []Operation{{Prints: Credential, When: Forms{"view"}}}},
}
