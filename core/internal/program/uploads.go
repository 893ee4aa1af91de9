package program

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/ignore"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

// Which files of a folder scp, rsync, rclone and the clouds' own tools send away. Most
// have options that include and exclude files, and each its own idea of which one wins.

// pathRule includes or excludes the paths that a pattern of rsync or rclone matches.
type pathRule struct {
	pattern  string
	includes bool
}

// matches relies on the patterns being like git's, except that only a leading slash anchors one.
func (r pathRule) matches(relative string, isFolder bool) bool {
	pattern := r.pattern
	if !strings.HasPrefix(pattern, "/") {
		pattern = "**/" + pattern
	}
	if folder, withContents := strings.CutSuffix(pattern, "/***"); withContents {
		pattern = folder + "/\n" + folder + "/**"
	}
	return ignore.Names(pattern, relative, isFolder)
}

// isExcludedBy asks the first rule that matches.
func isExcludedBy(rules []pathRule, relative string, isFolder bool) bool {
	at := slices.IndexFunc(rules, func(r pathRule) bool { return r.matches(relative, isFolder) })
	return at >= 0 && !rules[at].includes
}

// pathRules reads the options of rsync or rclone, for a copy of folder.
func (c command) pathRules(folder string) []pathRule {
	var rules []pathRule
	for _, o := range c.Options {
		includes := o.Is("--include --include-from")
		switch {
		case o.Is("--exclude --include"):
			rules = append(rules, pathRule{o.Value, includes})
		case o.Is("--exclude-from --include-from"):
			for _, pattern := range c.patternsIn(o.Value) {
				rules = append(rules, pathRule{pattern, includes})
			}
		case o.Is("--filter"):
			rules = append(rules, c.filterRules(folder, o.Value)...)
		case o.Is("--filter-from"):
			rules = append(rules, c.filterRules(folder, ". "+o.Value)...)
		case o.Is("-F"):
			rules = append(rules, c.filterRules(folder, ": .rsync-filter")...)
		}
	}
	return rules
}

// filterRules reads a rule such as "- .env", or one that takes more from a file, such
// as ":- .gitignore". A file that may lie in every folder is read only in the top one.
func (c command) filterRules(folder, rule string) (rules []pathRule) {
	verb, operand, _ := strings.Cut(strings.TrimSpace(rule), " ")
	switch {
	case word.In(verb, "- exclude H hide + include S show"):
		return []pathRule{{operand, word.In(verb, "+ include S show")}}
	case strings.HasPrefix(verb, ":"), strings.HasPrefix(verb, "dir-merge"):
		operand = paths.Child(folder, path.Base(operand))
	case !strings.HasPrefix(verb, ".") && !strings.HasPrefix(verb, "merge"):
		return nil
	}
	for _, line := range c.patternsIn(operand) {
		if strings.Contains(strings.TrimPrefix(verb, "dir-"), "-") { // Each line is a pattern to exclude.
			line = "- " + line
		}
		c.Nested(func() { rules = append(rules, c.filterRules(folder, line)...) })
	}
	return rules
}

// sendFoldersWithScp reports the secrets in the folders that scp takes to another machine.
func (c command) sendFoldersWithScp() {
	last := max(0, len(c.Operands)-1)
	_, _, isOutbound := splitRemote(c.Operand(last))
	if isOutbound && c.Has("-r") {
		for _, source := range c.Operands[:last] {
			c.sendFolder(source, nil)
		}
	}
}

// sendWithRsync reports the secrets that rsync takes from a source to another machine.
func (c command) sendWithRsync(source string) {
	if c.Has("--files-from") {
		for _, name := range c.patternsIn(c.Value("--files-from")) {
			c.Via(effect.ViaFolderCopy).DiscloseIfSecret(paths.Child(source, name))
		}
		return
	}
	top := "" // Without a slash, the folder's own name is part of each path.
	if !strings.HasSuffix(source, "/") {
		top = path.Base(source)
	}
	rules, descends := c.pathRules(source), c.Has("-a --archive -r --recursive")
	if descends || c.Has("-d --dirs") {
		c.sendFolder(source, func(relative string, isFolder bool) bool {
			c.Spend(len(rules) / rulesPerWork)
			return isFolder && !descends || isExcludedBy(rules, path.Join(top, relative), isFolder)
		})
	}
}

const rulesPerWork = 256

// sendWithRclone reports the secrets in a folder that rclone copies to a remote.
func (c command) sendWithRclone() {
	_, _, isOutbound := splitRemote(c.Operand(2))
	if !isOutbound || c.Has("-n") || !word.In(c.Operand(0), "copy copyto sync bisync move moveto") {
		return
	}
	rules, takesOnlySome := c.pathRules(c.Operand(1)), c.Has("--include --include-from")
	if takesOnlySome {
		rules = append(rules, pathRule{pattern: "*"})
	}
	c.sendFolder(c.Operand(1), func(relative string, isFolder bool) bool {
		return !isFolder && isExcludedBy(rules, relative, false)
	})
}

// sendToBucket reports the secrets in a folder that aws, gsutil or gcloud copies to a bucket.
func (c command) sendToBucket() {
	c.parsed = option.Parse(c.Args, "-x|--exclude= --include= -r|-R|--recursive -n|--dryrun|--dry-run", 0)
	bucket := slices.IndexFunc(c.Operands, func(name string) bool {
		return strings.HasPrefix(name, "s3://") || strings.HasPrefix(name, "gs://")
	})
	isSync := slices.Contains(c.Operands, "sync") || slices.Contains(c.Operands, "rsync")
	isTrial := c.Has("-n") && (isSync || c.Name == "aws") // To Google's cp, -n is "no clobber".
	if bucket < 2 || isTrial || !isSync && !c.Has("-r") || word.In(c.Operand(bucket-1), "ls rm cp mv sync rsync") {
		return
	}
	c.sendFolder(c.Operand(bucket-1), func(relative string, isFolder bool) bool {
		return !isFolder && c.isKeptFromBucket(relative)
	})
}

// isKeptFromBucket asks the last option that matches. Those of aws are patterns in
// which "*" crosses folders, and Google's are regular expressions.
func (c command) isKeptFromBucket(relative string) bool {
	for _, o := range slices.Backward(c.Options) {
		if !o.Is("--exclude --include") {
			continue
		}
		matches := c.Matches(o.Value, relative)
		if c.Name != "aws" {
			matches, _ = regexp.MatchString("^(?:"+o.Value+")", relative) // A malformed one spares nothing.
		}
		if matches {
			return o.Is("--exclude")
		}
	}
	return false
}
