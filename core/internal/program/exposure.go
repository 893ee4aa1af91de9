package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/secret"
)

// Ways in which a secret gets out without being named: with a folder that is packed,
// copied to another machine or compared. See also staging.go and serving.go.

// discloseAll reports that files get out by the given means.
func (c command) discloseAll(means effect.Via, names []string) {
	for _, name := range names {
		c.Via(means).Affect(name, effect.Effect{Kind: effect.Disclose})
	}
}

// packedSecrets has a hole for each secret that an archive of a folder takes in.
// They count only if the archive is then shown or sent.
func (c command) packedSecrets(name string, excluded []string) string {
	if c.Kind(name) != disk.Folder {
		return ""
	}
	walk := secret.Walk{SkipsIgnored: c.Has("--exclude-vcs-ignores"), Skips: c.exclusions(name, excluded)}
	var holes strings.Builder
	for _, file := range c.SecretsBelow(name, walk) {
		holes.WriteString(c.PackedHole(file))
	}
	return holes.String()
}

// uploaders are programs without a model that send away the files that they are given.
const uploaders = "aws gsutil gcloud az azcopy rclone s3cmd mc b2 gh glab croc wormhole ffsend"

// sendFolder reports the secrets in a local folder that is copied to another machine.
func (c command) sendFolder(name string, skips secret.Skips) {
	if c.Kind(name) == disk.Folder {
		c.discloseAll(effect.ViaFolderCopy, c.SecretsBelow(name, secret.Walk{Skips: skips}))
	}
}

// comparedSecrets lists the secret files in one folder whose lines diff prints when
// it compares that folder with another.
func (c command) comparedSecrets(folder, other string) []string {
	if c.Kind(folder) != disk.Folder || c.Kind(other) != disk.Folder {
		return nil
	}
	excluded := c.exclusions(".", c.Values("--exclude"))
	skips := func(relative string, isFolder bool) bool {
		hasNoPair := !c.Has("--new-file") && !c.Exists(other+"/"+relative) // It is only named.
		return isFolder && !c.Has("--recursive") || hasNoPair || excluded(relative, isFolder)
	}
	return slices.DeleteFunc(c.SecretsBelow(folder, secret.Walk{Skips: skips}), func(name string) bool {
		pair := other + "/" + strings.TrimPrefix(name, strings.TrimSuffix(folder, "/")+"/")
		contents := c.SecretsIn(c.HoleFor(name))
		return len(contents) > 0 && slices.Equal(contents, c.SecretsIn(c.HoleFor(pair)))
	})
}

// exclusions leaves out what the patterns, or those in the files of --exclude-from,
// cover below a folder.
func (c command) exclusions(folder string, patterns []string) secret.Skips {
	for _, list := range c.Values("--exclude-from") {
		patterns = slices.Concat(patterns, c.patternsIn(list))
	}
	return func(relative string, _ bool) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			return coversPath(c.Process, pattern, path.Join(folder, relative))
		})
	}
}

// patternsIn reads a file that has a pattern on each line. One that cannot be read has none.
func (c command) patternsIn(list string) []string {
	text, _ := c.Peek(list)
	var patterns []string
	for line := range strings.Lines(text) {
		pattern := strings.TrimSpace(line)
		if pattern != "" && pattern[0] != '#' && pattern[0] != ';' {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
