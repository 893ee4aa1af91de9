package redact

import (
	"iter"
	"strings"

	"safety-net/core/internal/ascii"
	"safety-net/core/support/word"
)

// nameCues has, for every name that this file knows, a few letters that it contains.
const nameCues = "pass,pwd,secr,toke,key,cred,auth,bear,cook,sig=,gnat,_pat,_dsn,_url,_uri,n_st,psk,_pw," +
	"essid,ion=,tified,urestr"

const (
	// aboutCredential end the name of a setting that only describes one.
	aboutCredential = "FILE PATH DIR HOME URL URI ID IDS ARN NAME NAMES SOCK TTL LIMIT COUNT TYPE HELPER STORE " +
		"MS SECONDS MINUTES HOURS DAYS EXPIRE EXPIRES EXPIRY EXPIRATION LIFETIME TIMEOUT AGE AT " +
		"LENGTH SIZE ROUNDS POLICY PREFIX ALGORITHM ENABLED ENDPOINT ISSUER AUDIENCE REGION VERSION " +
		"HEADER FIELD LABEL PATTERN REGEX REF ENV VAR COMMAND CMD PROVIDER METHOD MODE ADDRESS USER USERNAME " +
		"AUTHENTICATION REQUIRED ERROR MESSAGE HINT FINGERPRINT SHA DIGEST"
	// plainKeys come before "key" in the name of something that only identifies.
	plainKeys = "CACHE SORT PARTITION FOREIGN PRIMARY OBJECT IDEMPOTENCY ROUTING SITE HOST PUB PROJECT ROW S3 STORAGE"
	// plainTokens come before "token" in the name of a place in a list, or of a limit.
	plainTokens = "MAX NEXT PAGE CONTINUATION PAGINATION SYNC CSRF XSRF CANCELLATION IDEMPOTENCY"
	// secretKeys come before "key" in the name of a credential, in whatever style it is written.
	secretKeys = "API ACCESS SECRET PRIVATE PRIV MASTER SIGNING ENCRYPTION AUTH APP APPLICATION CLIENT ACCOUNT ADMIN " +
		"LICENSE SERVICE ROLE SHARED PRESHARED SUBSCRIPTION CONSUMER DEPLOY HMAC JWT AES SESSION WRITE"
)

// role is what a name says of its value.
type role uint8

const (
	noSecret role = iota
	// madeKey is made by a machine, and so is long and random.
	madeKey
	// password may have been chosen by a person.
	password
)

// SecretName reports whether name is what people call a credential. It goes by
// whole words, in any style, so MAX_TOKENS and keyboard are not.
func SecretName(name string) bool { return roleOf(name) != noSecret }

// PlainName reports whether name says that its value is no credential, however random
// that looks, as CLIENT_ID and PUBLIC_KEY do.
func PlainName(name string) bool {
	last := ""
	for part := range wordsOf(name) {
		last = strings.ToUpper(part)
		if word.In(last, "PUBLIC PUBLISHABLE") {
			return true
		}
	}
	return word.In(last, "ID IDS ARN NAME HOST BUCKET PATH DIR FILE SHA COMMIT VERSION IMAGE MODEL ADDRESS FINGERPRINT")
}

func roleOf(name string) role {
	var found role
	var previous, last string
	for part := range wordsOf(name) {
		previous, last = last, strings.ToUpper(part)
		switch {
		case word.In(last, "PUBLIC PUBLISHABLE KMS"):
			return noSecret
		case strings.HasSuffix(last, "PASSWORD") || word.In(last, "PASSWD PASSPHRASE SSHPASS REQUIREPASS MASTERAUTH"):
			found = password
		case strings.HasSuffix(last, "TOKEN") && !word.In(previous, plainTokens),
			word.In(last, "SECRET SECRETS CREDENTIAL CREDENTIALS APIKEY SECRETKEY ACCESSKEY AUTHKEY PSK"):
			found = max(found, madeKey)
		}
	}
	switch {
	case word.In(last, aboutCredential), previous == "EXPIRES", name == "GOOGLE_APPLICATION_CREDENTIALS":
		return noSecret
	case word.In(last, "PASS PWD PW") && previous != "", name == "Pwd", name == "pwd", name == "pass":
		return password
	case last == "KEY" && word.In(previous, secretKeys), previous == "KEY" && last == "DATA",
		last == "KEY" && previous != "" && isUpperCase(name) && !word.In(previous, plainKeys),
		word.In(last, "PAT AUTH") && (previous != "" || name[0] == '_'):
		return max(found, madeKey)
	}
	return found
}

// isSensitive reports whether what a command assigns to name should be hidden. It
// is broader than [SecretName], for hiding too much there stops nothing.
func isSensitive(name string) bool {
	upper := strings.ToUpper(name)
	for _, part := range []string{"TOKEN", "SECRET", "PASS", "KEY", "CREDENTIAL", "CONNECTION_STRING", "_PWD", "_AUTH"} {
		if strings.Contains(upper, part) {
			return true
		}
	}
	service, address, _ := strings.Cut(upper, "_")
	isDatabase := word.In(service, "DATABASE POSTGRES POSTGRESQL MYSQL MARIADB REDIS MONGO MONGODB DB")
	return isDatabase && word.In(address, "DSN URL URI") || isSignature(name) || SecretName(name)
}

// isSignature reports whether name is the part of a signed address that grants access.
func isSignature(name string) bool {
	return word.In(name, "sig signature Signature X-Amz-Signature x-amz-signature X-Goog-Signature x-goog-signature")
}

// wordsOf splits text into runs of letters, each with the digits that follow it. A
// capital after a small letter starts a new word.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for from := 0; from < len(text); from++ {
			if !ascii.IsLetter(text[from]) {
				continue
			}
			to := from + 1
			for to < len(text) && isAlphanumeric(text[to]) && !startsNextWord(text, to) {
				to++
			}
			if !yield(text[from:to]) {
				return
			}
			from = to - 1
		}
	}
}

func startsNextWord(text string, at int) bool {
	before := text[at-1]
	return ascii.IsLetter(text[at]) && ascii.IsDigit(before) ||
		isCapital(text[at]) && (isSmall(before) || isSmall(ascii.At(text, at+1)))
}

func isCapital(c byte) bool { return c >= 'A' && c <= 'Z' }

func isSmall(c byte) bool { return c >= 'a' && c <= 'z' }

func isUpperCase(text string) bool { return !hasByte(text, isSmall) }

func hasByte(text string, is func(byte) bool) bool {
	for i := range len(text) {
		if is(text[i]) {
			return true
		}
	}
	return false
}
