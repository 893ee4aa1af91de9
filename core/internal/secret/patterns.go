package secret

import "strings"

const (
	backupSuffixes = "bak backup copy disabled old orig save tmp"
	keyStems       = "id_rsa id_dsa id_ed25519 id_ecdsa credentials"
	extensions     = "agilekeychain asc bek cscfg fve gnucash jks keychain kwallet mdf ovpn " +
		"p12 pcap pem pfx pkcs12 ppk psafe3 rdp sdf tblk tpm"
)

var homeFiles = []struct {
	id, path string
	backups  bool // copies with one of backupSuffixes count too
}{
	{"ssh", ".ssh", false},
	{"aws", ".aws", false},
	{"gcp", ".gcp", false},
	{"gcloud-config", ".config/gcloud", false},
	{"kube-config", ".kube/config", true},
	{"docker-config", ".docker/config.json", true},
	{"gh-hosts", ".config/gh/hosts.yml", false},
	{"gh-hosts", ".config/github cli/hosts.yml", false}, // on Windows
	{"gnupg", ".gnupg", false},
	{"azure", ".azure", false},
	{"oci", ".oci", false},
	{"cargo", ".cargo/credentials.toml", false},
	{"terraform", ".terraform.d/credentials.tfrc.json", false},
	{"rclone", ".config/rclone/rclone.conf", false},
	{"sops-age", ".config/sops/age", false},
	{"cli-sign-ins", ".config/glab-cli/config.yml", false},
	{"cli-sign-ins", ".config/containers/auth.json", false},
	{"cli-sign-ins", ".config/configstore/firebase-tools.json", false},
	{"cli-sign-ins", ".config/netlify/config.json", false},
	{"cli-sign-ins", ".config/.wrangler/config", false},
	{"cli-sign-ins", ".wrangler/config", false},
	{"cli-sign-ins", ".local/share/com.vercel.cli/auth.json", false},
	{"cli-sign-ins", ".supabase/access-token", false},
	{"cli-sign-ins", ".fly/config.yml", false},
	{"cli-sign-ins", ".railway/config.json", false},
	{"cli-sign-ins", ".config/netlify/config/config.json", false},         // on Windows
	{"cli-sign-ins", ".local/share/com.vercel.cli/data/auth.json", false}, // on Windows
	{"password-store", ".password-store", false},
	{"keychains", "library/keychains", false},
	{"keychains", ".local/share/keyrings", false},
	{"keychains", "appdata/roaming/microsoft/credentials", false},
	{"keychains", "appdata/local/microsoft/credentials", false},
	{"keychains", "appdata/roaming/microsoft/protect", false},
}

type namedRow struct{ id, names string }

var namedFiles = []namedRow{
	{"env", ".env"},
	{"envrc", ".envrc"},
	{"dev-vars", ".dev.vars"},
	{"npmrc", ".npmrc"},
	{"pypirc", ".pypirc"},
	{"netrc", ".netrc _netrc"},
	{"git-credentials", ".git-credentials"},
	{"htpasswd", ".htpasswd"},
	{"client-passwords", ".pgpass .my.cnf .mylogin.cnf .vault-token .s3cfg .boto pgpass.conf"},
	{"wp-config", "wp-config.php"},
	{"id-rsa", "id_rsa"},
	{"id-ed25519", "id_ed25519"},
	{"id-ecdsa", "id_ecdsa"},
	{"credentials", "credentials"},
	{"credentials-json", "credentials.json"},
}

var extensionFamilies = []namedRow{
	{"key", "key keypair"},
	{"keystore", "keystore keyring"},
	{"kdbx", "kdb kdbx"},
}

// Pattern is one kind of secret file.
type Pattern struct {
	ID      string
	Example string // a path that it covers, in the project or starting with "~/"
}

// The ids of the protections that go by contents, and so have no pattern.
const (
	// ByContents stops a file from being shown or sent for a credential in it.
	ByContents = "secret.contents"
	// InOutput masks credentials in what tools print.
	InOutput = "secret.output"
	// MaskWritten stops a mask from being written over the real value.
	MaskWritten = "secret.mask-written"
)

// IsOtherID reports whether id is one of those.
func IsOtherID(id string) bool { return id == ByContents || id == InOutput || id == MaskWritten }

// OptIn reports whether the pattern with this id is off until a policy turns it
// on. Those are agents' settings, which people often ask an agent to edit.
func OptIn(id string) bool {
	return strings.HasPrefix(id, "secret.cli.") && (strings.HasSuffix(id, ".config") || id == "secret.cli.antigravity")
}

// Patterns lists every pattern.
func Patterns() []Pattern {
	var all []Pattern
	add := func(id, example string) {
		id = "secret." + id
		if len(all) == 0 || all[len(all)-1].ID != id { // rows in a run may share an id
			all = append(all, Pattern{id, example})
		}
	}
	first := func(names string) string { return strings.Fields(names)[0] }
	for _, row := range namedFiles {
		add("basename."+row.id, first(row.names))
	}
	add("pattern.env-variant", ".env.production")
	add("pattern.env-suffix", "prod.env")
	add("pattern.service-account", "service-account.json")
	add("pattern.ssh-key-basename", "deploy_rsa")
	add("project.secrets", "secrets/db.txt")
	add("system.passwords", "/etc/shadow")
	add("system.environ", "/proc/1/environ")
	for _, row := range homeFiles {
		add("home."+row.id, "~/"+row.path)
		for suffix := range strings.FieldsSeq(backupSuffixes) {
			if row.backups {
				add("home."+row.id+"."+suffix, "~/"+row.path+"."+suffix)
			}
		}
	}
	for stem := range strings.FieldsSeq(keyStems) {
		id := "variant." + strings.ReplaceAll(stem, "_", "-")
		add(id+".separator", stem+"_work")
		for suffix := range strings.FieldsSeq(backupSuffixes + " key pem") {
			add(id+"."+suffix, stem+"."+suffix)
		}
	}
	for ext := range strings.FieldsSeq(extensions) {
		add("ext."+ext, "private."+ext)
	}
	for _, row := range extensionFamilies {
		add("ext-pattern."+row.id, "server."+first(row.names))
	}
	for secrets := range agentSecrets {
		add("cli."+secrets.ID, "~/"+secrets.In.Usual+"/"+strings.TrimSuffix(first(secrets.Files), "/"))
	}
	return all
}
