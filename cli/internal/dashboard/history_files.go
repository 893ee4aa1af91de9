package dashboard

import (
	"encoding/base64"
	"strings"

	"safety-net/core/checkpoint/history"
)

// The most of a difference that one page holds.
const (
	filesOnPage  = 100
	maxFileLines = 2000
	maxPageLines = 10_000
)

// fileList is one page of changed paths.
type fileList struct {
	history.Page
	Rows    []changedFile
	Failure error
}

// First and Last count the rows among those that match, from 1.
func (l fileList) First() int { return l.Skipped + 1 }

func (l fileList) Last() int { return l.Skipped + len(l.Rows) }

// Previous is how many rows the page before this one skips.
func (l fileList) Previous() int { return max(l.Skipped-filesOnPage, 0) }

type changedFile struct {
	history.Changed
	Label string
	// Key is the whole path in base64, since a browser would mend a name that is not UTF-8.
	Key            string
	Lines          []diffLine
	Added, Removed int
	Omitted        int
}

type diffLine struct{ Class, Text string }

var pathKeys = base64.RawURLEncoding

func listFiles(past *history.History, page history.Page) fileList {
	list, room := fileList{Page: page}, maxPageLines
	for _, c := range page.Changes {
		file := changedFile{Changed: c, Label: past.Label(c.Root, c.Path)}
		file.Key = pathKeys.EncodeToString([]byte(c.FullPath()))
		file.readPatch(min(maxFileLines, room))
		list.Rows, room = append(list.Rows, file), room-len(file.Lines)
	}
	return list
}

func (f *changedFile) readPatch(room int) {
	inHunk := false
	for line := range strings.Lines(f.Patch) {
		inHunk = inHunk || line[0] == '@'
		if !inHunk {
			continue
		}
		class := ""
		switch line[0] {
		case '+':
			class, f.Added = "added", f.Added+1
		case '-':
			class, f.Removed = "removed", f.Removed+1
		case '@', '\\':
			class = "hunk"
		}
		if len(f.Lines) < room {
			f.Lines = append(f.Lines, diffLine{class, strings.TrimRight(line, "\r\n")})
		} else {
			f.Omitted++
		}
	}
}

// gitLines has a line for each change to git's state. The index comes last, since it can have thousands.
func gitLines(past *history.History, changes []history.GitChange) string {
	var lines, index []string
	for _, c := range changes {
		line := c.Text
		if c.Root != past.Root() {
			line += " (in " + past.Label(c.Root, "") + ")"
		}
		if c.Kind == "index" {
			index = append(index, line)
		} else {
			lines = append(lines, line)
		}
	}
	return strings.Join(append(lines, index...), "\n")
}
