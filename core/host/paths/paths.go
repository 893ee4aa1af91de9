// Package paths handles POSIX and Windows paths as values, on any system.
//
// Every path is written with forward slashes. An absolute one starts with "/",
// with a drive ("C:/") or with a share ("//server/share/").
package paths

import (
	"path"
	"strings"

	"safety-net/core/internal/ascii"
)

// FromWindows rewrites a path as Windows programs spell it.
func FromWindows(p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	if share, ok := strings.CutPrefix(p, "//?/UNC/"); ok {
		return "//" + share
	}
	return strings.TrimPrefix(p, "//?/")
}

// FromGitBash turns "/c/Users" and "/cygdrive/c/Users" into "C:/Users".
func FromGitBash(p string) string {
	rest := strings.TrimPrefix(p, "/cygdrive")
	if len(rest) >= 2 && rest[0] == '/' && ascii.IsLetter(rest[1]) && (len(rest) == 2 || rest[2] == '/') {
		return strings.ToUpper(rest[1:2]) + ":/" + strings.TrimPrefix(rest[2:], "/")
	}
	return p
}

// HasDrive reports whether p starts with a drive, in either spelling.
func HasDrive(p string) bool {
	return len(p) >= 2 && ascii.IsLetter(p[0]) && p[1] == ':' && (len(p) == 2 || p[2] == '/' || p[2] == '\\')
}

// IsAbs reports whether p does not depend on a working folder.
func IsAbs(p string) bool { return strings.HasPrefix(p, "/") || HasDrive(p) }

// SplitVolume separates the drive or share, if any, from the rest.
func SplitVolume(p string) (volume, rest string) {
	if HasDrive(p) {
		return strings.ToUpper(p[:2]), p[2:]
	}
	if strings.HasPrefix(p, "//") {
		if parts := strings.SplitN(p[2:], "/", 3); len(parts) >= 2 && parts[0] != "" {
			volume = "//" + parts[0] + "/" + parts[1]
			return volume, p[len(volume):]
		}
	}
	return "", p
}

// Clean removes ".", ".." and repeated slashes without looking at the disk.
func Clean(p string) string {
	volume, rest := SplitVolume(p)
	if volume == "" {
		return path.Clean(p)
	}
	return volume + path.Clean("/"+rest)
}

// Abs is p seen from dir, not yet cleaned.
func Abs(dir, p string) string {
	if IsAbs(p) {
		return p
	}
	return Child(dir, p)
}

// Join is p seen from dir, cleaned.
func Join(dir, p string) string { return Clean(Abs(dir, p)) }

// Child appends a name to a folder.
func Child(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// Dir is the folder that holds the clean path p. A root is its own folder.
func Dir(p string) string {
	volume, rest := SplitVolume(p)
	return volume + path.Dir(rest)
}

// IsRoot reports whether the clean path p is "/", a drive or a share.
func IsRoot(p string) bool { return IsAbs(p) && strings.EqualFold(Dir(p), p) }

// Rel is the part of p below dir, which is empty for dir itself.
func Rel(dir, p string) (string, bool) {
	rest, ok := strings.CutPrefix(p, dir)
	switch {
	case !ok || dir == "":
		return "", false
	case rest == "" || strings.HasSuffix(dir, "/"):
		return rest, true
	}
	return strings.CutPrefix(rest, "/")
}

// Within reports whether p is dir or lies below it.
func Within(dir, p string) bool {
	_, ok := Rel(dir, p)
	return ok
}

// Below reports whether p lies strictly below dir.
func Below(dir, p string) bool { return p != dir && Within(dir, p) }
