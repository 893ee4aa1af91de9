package secret

import (
	"strings"

	"safety-net/core/support/word"
)

// Variable reports whether an environment variable holds a credential: it has a
// secret's name, or its value is an address with a password.
func Variable(name, value string) bool {
	if _, rest, isURL := strings.Cut(value, "://"); isURL {
		authority, _, _ := strings.Cut(rest, "/")
		if account, _, ok := strings.Cut(authority, "@"); ok && strings.Contains(account, ":") {
			return true
		}
	}
	return value != "" && !word.In(value, "0 1 true false") && VariableName(name)
}

const (
	// aboutCredential end the name of a setting that only describes one.
	aboutCredential = "FILE PATH DIR HOME URL URI ID ARN NAME SOCK TTL LIMIT COUNT TYPE HELPER STORE " +
		"MS SECONDS MINUTES HOURS DAYS EXPIRE EXPIRES EXPIRY EXPIRATION LIFETIME TIMEOUT AGE " +
		"LENGTH SIZE ROUNDS POLICY PREFIX ALGORITHM ENABLED ENDPOINT ISSUER AUDIENCE REGION VERSION"
	lookAlikes = "EXPIRES_IN MAX_TOKEN CACHE_KEY SORT_KEY PARTITION_KEY FOREIGN_KEY OBJECT_KEY IDEMPOTENCY_KEY"
)

// VariableName reports whether name is what people call a credential. It goes
// by whole words, so MAX_TOKENS and KEYBOARD are not.
func VariableName(name string) bool {
	words := strings.Split(strings.ToUpper(name), "_")
	last := words[len(words)-1]
	if word.In(last, aboutCredential) || name == "GOOGLE_APPLICATION_CREDENTIALS" ||
		len(words) > 1 && word.In(words[len(words)-2]+"_"+last, lookAlikes) {
		return false
	}
	for _, part := range words {
		if word.In(part, "PUBLIC PUBLISHABLE KMS") {
			return false
		}
	}
	for _, part := range words {
		if word.In(part, "SECRET SECRETS PASSWD PASSPHRASE CREDENTIAL CREDENTIALS APIKEY") ||
			strings.HasSuffix(part, "TOKEN") || strings.HasSuffix(part, "PASSWORD") {
			return true
		}
	}
	return len(words) > 1 && word.In(last, "KEY PASS PAT PWD AUTH") || last == "SSHPASS"
}
