// Package secret recognises files and variables that hold credentials.
//
// Each kind of file is a [Pattern] with an id that a policy can switch off.
// Matching ignores case on every system.
package secret

import (
	"path"
	"strings"

	"safety-net/core/host"
	"safety-net/core/host/disk"
	"safety-net/core/host/paths"
	"safety-net/core/internal/ignore"
	"safety-net/core/support/word"
)

// Finder matches paths on one machine, for one project.
type Finder struct {
	Host    *host.Host
	Disk    *disk.View
	Home    string // with links resolved
	Project string
	// Enabled reports whether the pattern with this id is in force.
	Enabled func(id string) bool

	// These are filled in on first use.
	moved  *movedSecrets
	scopes map[string]*ignore.Scope
	scans  map[string]scan
	// scanned counts the bytes of the ordinary files that have been looked into.
	scanned int
	// searched and staged count the folders that walks have gone through.
	searched, staged int
	// sifted has what folders hold besides code, as of one version of the disk.
	sifted   map[string][]disk.Item
	siftedAt int
}

// Match returns the id of the first pattern in force that covers the clean
// path p, or "".
func (f *Finder) Match(p string) string { return f.MatchAmong(p, f.Enabled) }

// MatchAmong is [Finder.Match] for the patterns that count, whichever are in force.
func (f *Finder) MatchAmong(p string, counts func(id string) bool) string {
	lower := strings.ToLower(p)
	name := path.Base(lower)
	if isTemplate(name) {
		return ""
	}
	for _, id := range []string{f.inHome(lower), f.ofAgent(lower, counts), f.inPlace(lower)} {
		if id != "" && counts(id) {
			return id
		}
	}
	vendored := isVendored(lower)
	for _, id := range []string{byName(name), byVariant(name), byExtension(name, vendored)} {
		// A folder called .env is a Python environment, and one called credentials is code.
		if id != "" && counts(id) && (f.Disk.Kind(p) != disk.Folder || strings.HasPrefix(id, "secret.ext")) {
			return id
		}
	}
	return ""
}

// Public reports whether a file that matches by its extension is a certificate,
// a public key or a signature, which anyone may read.
func (f *Finder) Public(p string) bool {
	lower := strings.ToLower(p)
	name, ext := path.Base(lower), path.Ext(lower)
	if !word.In(ext, ".pem .asc .key .keyring") {
		return false
	}
	if text, err := f.Disk.Text(p); err == nil && word.Known(text) {
		if strings.Contains(text, "PRIVATE KEY") {
			return false
		}
		for _, marker := range []string{"BEGIN CERTIFICATE", "PUBLIC KEY", "PGP SIGNATURE", "PGP SIGNED"} {
			if strings.Contains(text, marker) {
				return true
			}
		}
	}
	if strings.Contains(name, "priv") || strings.Contains(name, "secret") {
		return false
	}
	stem := strings.TrimSuffix(name, ext)
	const certificates = "ca cacert cacerts ca-cert ca-bundle ca-certificates rootca chain fullchain pub pubkey"
	isSignature := ext == ".asc" && !strings.Contains(name, "key")
	isCertificate := ext == ".pem" && (word.In(stem, certificates) || paths.Within("/etc/ssl/certs", lower))
	return isSignature || isCertificate || strings.Contains(name, "public")
}

// IsTemplate reports whether the file is an example, to be copied and filled in.
func IsTemplate(p string) bool { return isTemplate(strings.ToLower(path.Base(p))) }

func isTemplate(name string) bool {
	const marks = "example sample template defaults dist tmpl tpl schema"
	switch ext := path.Ext(name); {
	case ext == "":
		return false
	case ext == ".pub" || word.In(ext[1:], marks):
		return true
	case ext == ".env":
		stem := strings.TrimSuffix(name, ext)
		return word.In(stem[strings.LastIndexByte(stem, '.')+1:], marks)
	}
	return strings.HasPrefix(name, ".env.example.") || strings.HasPrefix(name, ".env.sample.")
}

func isVendored(p string) bool {
	for _, folder := range []string{"/node_modules/", "/__pycache__/", "/vendor/bundle/", "/vendor/cache/"} {
		if strings.Contains(p, folder) {
			return true
		}
	}
	return false
}

// belowAHome is the part of p below this user's home folder or anyone else's.
func (f *Finder) belowAHome(p string) (string, bool) {
	for _, home := range f.movedFolders().homes {
		if rest, ok := paths.Rel(home, p); ok {
			return rest, true
		}
	}
	_, p = paths.SplitVolume(paths.FromGitBash(strings.TrimPrefix(p, "/mnt")))
	for _, homes := range []string{"/home/", "/users/"} {
		if rest, ok := strings.CutPrefix(p, homes); ok {
			_, rest, ok = strings.Cut(rest, "/")
			return rest, ok
		}
	}
	return "", false
}

// dataFolders are where macOS and Windows keep what Linux has in ~/.config, in
// ~/.local/share or in a hidden folder of its own. The first two are what programs
// that follow XDG's rules use on Windows.
const dataFolders = "appdata/roaming/xdg.config/,appdata/roaming/xdg.data/,appdata/roaming/,appdata/local/," +
	"library/application support/,library/preferences/"

// homePlaces lists the places below a home folder that p is, or stands for on Linux.
func (f *Finder) homePlaces(p string) []string {
	var places []string
	inData := func(rest string) { places = append(places, ".config/"+rest, ".local/share/"+rest, "."+rest) }
	if rest, ok := f.belowAHome(p); ok {
		places = append(places, rest)
		for folder := range strings.SplitSeq(dataFolders, ",") {
			if inside, found := strings.CutPrefix(rest, folder); found {
				inData(inside)
				break
			}
		}
	}
	for _, folder := range f.movedFolders().data {
		if inside, found := paths.Rel(folder, p); found {
			inData(inside)
		}
	}
	return places
}

// inHome matches the sign-ins that programs keep in a home folder.
func (f *Finder) inHome(p string) string {
	for _, rest := range f.homePlaces(p) {
		if id := ofHomeFile(rest); id != "" {
			return id
		}
	}
	return ""
}

func ofHomeFile(rest string) string {
	if !strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "library/") && !strings.HasPrefix(rest, "appdata/") {
		return ""
	}
	for _, row := range homeFiles {
		if paths.Within(row.path, rest) {
			return "secret.home." + row.id
		}
		if suffix, ok := strings.CutPrefix(rest, row.path+"."); ok && row.backups && word.In(suffix, backupSuffixes) {
			return "secret.home." + row.id + "." + suffix
		}
	}
	return ""
}

// inPlace matches the fixed places of secrets in the project and the system.
func (f *Finder) inPlace(p string) string {
	switch {
	case strings.Contains(p, "/secrets") && f.Project != "" && paths.Within(strings.ToLower(f.Project)+"/secrets", p):
		return "secret.project.secrets"
	case word.In(p, "/etc/shadow /etc/gshadow /etc/master.passwd"),
		paths.Below("/run/secrets", p), paths.Below("/var/run/secrets", p):
		return "secret.system.passwords"
	case strings.HasPrefix(p, "/proc/") && path.Base(p) == "environ":
		return "secret.system.environ"
	}
	return ""
}

// byName matches the names that mean a secret in any folder.
func byName(name string) string {
	for _, row := range namedFiles {
		if word.In(name, row.names) {
			return "secret.basename." + row.id
		}
	}
	switch {
	case IsSource(name):
	case strings.HasPrefix(name, ".env."), strings.HasPrefix(name, ".env*"),
		strings.HasSuffix(name, ".env"+word.Name), name == ".env~":
		return "secret.pattern.env-variant"
	case strings.HasSuffix(name, ".env"):
		return "secret.pattern.env-suffix"
	case strings.HasPrefix(name, ".dev.vars."):
		return "secret.basename.dev-vars"
	case strings.HasSuffix(name, ".json") &&
		(strings.HasPrefix(name, "service-account") || strings.HasPrefix(name, "client_secret")):
		return "secret.pattern.service-account"
	}
	return ""
}

// IsSource reports whether a file is code or prose, which may be named after a secret without holding one.
func IsSource(name string) bool {
	const endings = ".go .ts .tsx .js .jsx .mjs .cjs .py .rb .rs .java .kt .cs .c .h .cc .cpp .php .swift " +
		".md .mdx .rst .html .vue .snap"
	return word.In(path.Ext(name), endings)
}

// byVariant matches renamed copies of keys, such as id_rsa.bak and credentials-work.
func byVariant(name string) string {
	for stem := range strings.FieldsSeq(keyStems) {
		rest, ok := strings.CutPrefix(name, stem)
		if !ok || rest == "" {
			continue
		}
		id := "secret.variant." + strings.ReplaceAll(stem, "_", "-")
		switch {
		case rest[0] == '.' && word.In(rest[1:], backupSuffixes+" key pem"):
			return id + rest
		case !IsSource(name) && (rest[0] == '-' || rest[0] == '_' || stem != "credentials"):
			return id + ".separator"
		}
	}
	return ""
}

// byExtension matches how the names of keys end. In other people's packages those are test data.
func byExtension(name string, vendored bool) string {
	ext := strings.TrimPrefix(path.Ext(name), ".")
	switch {
	case vendored:
	case ext == "":
		if at := strings.LastIndexByte(name, '_'); at >= 0 && word.In(name[at+1:], "rsa dsa ed25519 ecdsa") {
			return "secret.pattern.ssh-key-basename"
		}
	case word.In(ext, extensions):
		return "secret.ext." + ext
	default:
		for _, row := range extensionFamilies {
			if word.In(ext, row.names) {
				return "secret.ext-pattern." + row.id
			}
		}
	}
	return ""
}
