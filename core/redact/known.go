package redact

import (
	"strings"

	"safety-net/core/support/word"
)

// isSensitive reports whether what is assigned to name should be hidden. It is
// broader than secret.VariableName: hiding too much here stops nothing.
func isSensitive(name string) bool {
	upper := strings.ToUpper(name)
	for _, part := range []string{"TOKEN", "SECRET", "PASS", "KEY", "CREDENTIAL", "CONNECTION_STRING", "_PWD", "_AUTH"} {
		if strings.Contains(upper, part) {
			return true
		}
	}
	service, address, _ := strings.Cut(upper, "_")
	return word.In(upper, "SIG SIGNATURE X-AMZ-SIGNATURE X-GOOG-SIGNATURE") ||
		word.In(service, "DATABASE POSTGRES POSTGRESQL MYSQL MARIADB REDIS MONGO MONGODB DB") && word.In(address, "DSN URL URI")
}

// takesSecret reports whether the word after name is a credential.
func takesSecret(name, previous string) bool {
	if name[0] != '-' {
		return previous == "set" && isSensitive(name) || name == "Bearer"
	}
	last := strings.ToLower(name[strings.LastIndexByte(name, '-')+1:])
	return word.In(last, "password passwd pass passphrase passin passout storepass keypass token secret apikey bearer") ||
		last == "key" && name != "--key" || word.In(name, "--secret-string --from-literal")
}

// attachedOnly marks a program whose password option takes no separate word.
const attachedOnly = "attached"

// wraps marks a program whose later options belong to the command that it runs.
const wraps = "wraps"

// passwordFlags lists the short options that a program takes a password in.
func passwordFlags(program, previous string) string {
	switch {
	case word.In(program, "mysql mysqldump mysqladmin mysqlimport mariadb mysqlcheck mysqlsh mariadb-dump mariadb-admin 7z 7za unrar"):
		return "-p " + attachedOnly
	case program == "sshpass":
		return "-p " + wraps
	case word.In(program, "mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh twine"),
		program == "login" && previous != "" && !word.In(previous, "grep rg ag mkdir cd echo"):
		return "-p"
	case word.In(program, "redis-cli valkey-cli"):
		return "-a"
	case word.In(program, "sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool"):
		return "-P"
	case program == "ssh-keygen":
		return "-P -N"
	case word.In(program, "ldapsearch ldapmodify ldapadd add-generic-password add-internet-password"):
		return "-w"
	case program == "set" && previous == "secret":
		return "-b --body"
	}
	return ""
}

// isToken recognises credentials by their shape.
func isToken(name string) bool {
	const prefixes = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- npm_ pypi- " +
		"rk_live_ rk_test_ sk- sk_ gsk_ xai- pplx- bastn_ tgp_v1_ flp_ wfr_ fw_ fwp_ tp- psk- hf_ AIza dop_v1_ shpat_"
	if len(name) < 20 {
		return false
	}
	for prefix := range strings.FieldsSeq(prefixes) {
		if rest, ok := strings.CutPrefix(name, prefix); ok && len(rest) >= 16 && !strings.HasPrefix(name, "npm_config_") {
			return true
		}
	}
	id, key, dotted := strings.Cut(name, ".")
	return strings.HasPrefix(name, "eyJ") && strings.Count(name, ".") >= 2 ||
		len(name) == 20 && word.In(name[:4], "AKIA ASIA") ||
		dotted && len(id) == 32 && len(key) == 16 && strings.Trim(id, "0123456789abcdef") == ""
}
