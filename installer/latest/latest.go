// Package latest asks the npm registry whether there is a newer release. Only a
// published release asks: never a build from a checkout, a snapshot or a hook.
package latest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"safety-net/core/audit"
	"safety-net/core/host"
	"safety-net/core/support/safefile"
	"safety-net/core/support/version"
)

const (
	timeout       = 3 * time.Second
	maxSize       = 1 << 20
	checkEvery    = 24 * time.Hour
	announceEvery = 7 * 24 * time.Hour
)

// Newer reports whether one version is later than another. "" is not.
func Newer(candidate, current string) bool { return semver.Compare("v"+candidate, "v"+current) > 0 }

// Fleeting reports whether a program lies in the cache of npx or bunx.
func Fleeting(program string) bool {
	return regexp.MustCompile(`[/\\](_npx[/\\]|bunx-\d+-)`).MatchString(program)
}

func wanted(h *host.Host, current string) bool {
	stage := semver.Prerelease("v" + current)
	released := semver.IsValid("v"+current) && stage != "-dev" && !strings.HasPrefix(stage, "-snapshot")
	return released && version.Address != "" && h.Getenv("CC_SAFETY_NET_NO_UPDATE_CHECK") == ""
}

// Version is the latest release, or "" if the current build does not ask.
func Version(h *host.Host, current string) (string, error) {
	if !wanted(h, current) {
		return "", nil
	}
	registry := cmp.Or(h.Getenv("npm_config_registry"), h.Getenv("NPM_CONFIG_REGISTRY"), "https://registry.npmjs.org")
	address := strings.TrimRight(registry, "/") + "/" + version.Package + "/latest"
	response, err := (&http.Client{Timeout: timeout}).Get(address)
	if failed := (*url.Error)(nil); errors.As(err, &failed) {
		err = failed.Err // a mirror's address may hold a token
	}
	if err != nil {
		return "", fmt.Errorf("the npm registry cannot be reached: %w", err)
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the npm registry answered with status %d", response.StatusCode)
	}
	var manifest struct{ Version string }
	err = json.NewDecoder(io.LimitReader(response.Body, maxSize)).Decode(&manifest)
	if err != nil || !semver.IsValid("v"+manifest.Version) {
		return "", errors.New("the npm registry's answer names no version")
	}
	return manifest.Version, nil
}

// memory is cc-safety-net's update-check.json, with times in milliseconds.
// Package tells our own from one that speaks of cc-safety-net's versions.
type memory struct {
	Format          int    `json:"format"`
	Package         string `json:"package"`
	LastCheck       int64  `json:"lastCheck,omitempty"`
	LatestVersion   string `json:"latestVersion,omitempty"`
	NotifiedVersion string `json:"notifiedVersion,omitempty"`
	NotifiedAt      int64  `json:"notifiedAt,omitempty"`
}

// Announcement is a newer version that has not been announced this week, or "".
// It asks at most once a day, and fails in silence.
func Announcement(h *host.Host, current string, now time.Time) string {
	logs := audit.Folder(h)
	if logs == "" || !wanted(h, current) {
		return ""
	}
	file := path.Dir(logs) + "/update-check.json"
	var m memory
	text, _ := h.ReadText(file, maxSize) // A missing file is like one that does not parse.
	if json.Unmarshal([]byte(text), &m) != nil || m.Package != version.Package {
		m = memory{Format: 1, Package: version.Package}
	}
	before := m
	within := func(then int64, period time.Duration) bool {
		age := now.Sub(time.UnixMilli(then))
		return age >= 0 && age < period
	}
	if !within(m.LastCheck, checkEvery) {
		found, _ := Version(h, current) // a failure too waits for a day
		m.LastCheck, m.LatestVersion = now.UnixMilli(), cmp.Or(found, m.LatestVersion)
	}
	var news string
	announced := m.NotifiedVersion == m.LatestVersion && within(m.NotifiedAt, announceEvery)
	if Newer(m.LatestVersion, current) && !announced {
		news, m.NotifiedVersion, m.NotifiedAt = m.LatestVersion, m.LatestVersion, now.UnixMilli()
	}
	data, _ := json.MarshalIndent(m, "", "  ")
	if m != before && safefile.Write(file, append(data, '\n'), 0o600) != nil {
		return "" // what cannot be remembered would be said every time
	}
	return news
}
