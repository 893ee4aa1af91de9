package rule

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
)

// ForSecret is the rule for a pattern of package secret, or for one of its other ids.
func ForSecret(id string) *Rule {
	r := &Rule{
		ID: id, Verdict: Deny, Intent: HardStop, Traits: Irreversible,
		Reason: "This file holds secrets. What is read from it stays in the transcript for good, " +
			"and what is lost from it is often the only copy.",
		Safer: "Work from an example file such as .env.example, or let a program load the file itself " +
			"(`--env-file .env`, `ssh -i KEY`).",
	}
	switch {
	case secret.OptIn(id):
		r.Gate = OptIn
	case id == secret.ByContents:
		r.Intent = UseAlternative
		r.Reason = "This file holds a credential, which would stay in the transcript for good, or leave this machine."
		r.Safer = "Search it for the lines that you need, or leave the file with the credential out."
		r.Harmful, r.Harmless = "cat config.local.json", "jq .port config.local.json"
	case id == secret.InOutput:
		r.Reason = "A credential in a tool's output would stay in the transcript for good, so it is masked."
		r.Safer = "Use it by its name, as in `\"$API_KEY\"`."
	case id == secret.MaskWritten:
		r.Intent = UseAlternative
		r.Reason = "This would write a mask (<redacted:…>) where the real credential is kept. " +
			"You were shown the mask in its place, so the real value would be lost."
		r.Safer = "Edit only the parts that need to change, and leave the masked value out of both the old and the new text."
		r.Harmful = "echo '<redacted:password>' > config.local.json"
		r.Harmless = "echo 'It prints <redacted:password>.' >> notes.txt"
	case strings.Contains(id, ".env") && id != "secret.basename.envrc" && id != "secret.system.environ",
		id == "secret.basename.dev-vars":
		r.Intent = UseAlternative
		r.Safer = "`safety-net env list [FILE]` shows its names and plain settings, and " +
			"`safety-net env set NAME VALUE [FILE]` changes one. " +
			"A program can load the file itself (`--env-file .env`)."
	}
	return r
}

// ForContents lists the rules for secrets that go by contents, and not by a file's name.
// The one for output masks and stops nothing, so it has no examples.
func ForContents() []*Rule {
	return []*Rule{ForSecret(secret.ByContents), ForSecret(secret.InOutput), ForSecret(secret.MaskWritten)}
}

// ForPastedCredential is the rule for contents, worded for a file that is being staged.
func ForPastedCredential() *Rule {
	r := ForSecret(secret.ByContents)
	r.Reason = "This stages a credential that has been put into a file. " +
		"Once it is committed and pushed, it cannot be taken back."
	r.Safer = "Have the code read it from the environment. For a sample, use a plain placeholder such as \"test-key\"."
	return r
}

// Exposing is a secret's rule, worded for the means by which the file gets out.
func Exposing(r *Rule, means effect.Via) *Rule {
	worded := *r
	switch means {
	case effect.ViaStaging:
		worded.Reason = "This stages a file that holds secrets. Once it is committed and pushed, it cannot be taken back."
		worded.Safer = "Add the file to .gitignore, or stage the other files by name."
	case effect.ViaServing:
		worded.Reason = "This serves a folder that holds secrets to anyone who can reach this machine."
		worded.Safer = "Listen on 127.0.0.1 only, or serve a folder that holds no secret."
	case effect.ViaArchive:
		worded.Reason = "This sends away an archive with a file that holds secrets."
		worded.Safer = "Leave that file out of the archive, or make the archive with `git archive`."
	case effect.ViaFolderCopy:
		worded.Reason = "This copies a folder to another machine, with a file in it that holds secrets."
		worded.Safer = "Leave that file out (`--exclude .env`), or copy only what is needed, such as the build output."
	default:
		return r
	}
	worded.Intent = UseAlternative
	return &worded
}
