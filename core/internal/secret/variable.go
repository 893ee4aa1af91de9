package secret

import (
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/redact"
	"safety-net/core/support/word"
)

// Variable reports whether an environment variable holds a credential: it has a
// secret's name, or there is one in its value, as in an address with a password.
func Variable(name, value string) bool {
	return isGiven(value) && VariableName(name) || len(redact.Detector{Reach: redact.Declared}.Find(value)) > 0 ||
		hasAccount(value)
}

func isGiven(value string) bool { return value != "" && !word.In(value, "0 1 true false") }

// hasAccount reports whether a value is an address with a password, however weak.
func hasAccount(value string) bool {
	_, rest, _ := strings.Cut(value, "://")
	authority, _, _ := strings.Cut(rest, "/")
	account, _, found := strings.Cut(authority, "@")
	return found && strings.Contains(account, ":")
}

// VariableName reports whether name is what people call a credential.
func VariableName(name string) bool {
	return redact.SecretName(name) || redact.SecretName(strings.ToUpper(name))
}

// isSecretInFile is [VariableName] for a file of secrets, where a vaguer name is enough.
func isSecretInFile(name string) bool {
	return VariableName(name) || word.In(lastWord(name), "KEY KEYS PASS PW PIN SALT PEPPER SEED MNEMONIC PRIVATE COOKIE")
}

func lastWord(name string) string {
	from := strings.LastIndexAny(name, "_-.:") + 1
	for i := from + 1; i < len(name); i++ {
		if isSmall, isCapital := name[i-1] >= 'a', name[i] >= 'A' && name[i] <= 'Z'; isSmall && isCapital {
			from = i
		}
	}
	return strings.ToUpper(name[from:])
}

// plainEndings end the names of settings that hold no credential.
const plainEndings = "PORT HOST HOSTNAME LEVEL ENV ENVIRONMENT DEBUG MODE REGION ZONE NAME NAMESPACE VERSION " +
	"USER USERNAME EMAIL DOMAIN PATH DIR HOME LANG LOCALE TZ TIMEZONE ENABLED DISABLED TIMEOUT LIMIT SIZE COUNT " +
	"TYPE KIND ID ARN BUCKET DRIVER PROVIDER MODEL FORMAT OUTPUT PROTOCOL CONTEXT CLUSTER PROFILE REGISTRY " +
	"LABELS DATE TIME TIMESTAMP EXPIRY EXPIRATION SCOPE SCOPES STATUS ENABLE DISABLE ENDPOINT ORIGIN ORIGINS INTERVAL TTL"

// publicAddresses come before "URL" in the name of an address that has no account in it.
const publicAddresses = "BASE API APP SITE WEB PUBLIC FRONTEND BACKEND CALLBACK REDIRECT"

// IsPlainName reports whether a name is that of a plain setting, when its value
// cannot be seen. A whole name is, unless it may be a secret's or an address. One
// that may be only a part of names must be known for a plain one: "AWS" is not.
func IsPlainName(name string, isWhole bool) bool {
	switch last := lastWord(name); {
	case !IsSettingName(name) || ascii.IsDigit(name[0]) || strings.Contains(name, ".") || isSecretInFile(name):
		return false
	case last == "URL" && word.In(lastWord(name[:max(0, len(name)-len("_URL"))]), publicAddresses):
		return true
	case isWhole:
		return !word.In(last, "URL URI DSN STRING WEBHOOK CONNECTION")
	default:
		return word.In(last, plainEndings)
	}
}
