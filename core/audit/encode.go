package audit

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/support/word"
)

// People grep the log for "&&", so it must not be escaped.
func init() { gjson.SetEscapeHTML(false) }

const (
	fieldOrder = "ts id v sessionId decision agent level configFallback toolName command segment " +
		"truncated reason ruleId intent failureStage errorCode cwd " +
		"format verdict kind shell wouldBe managedBy user host project callId entry fingerprint allowedBy " +
		"commandFingerprints exceptions liftedRule liftedBy files masked leaked"
	alwaysWritten = "ts id v sessionId decision agent command segment reason cwd verdict"
)

// encode writes the line that json.Marshal would, whose first use of a type
// takes longer than judging a command.
func (r *Record) encode() []byte {
	line := make([]byte, 0, 512+len(r.Command)+len(r.Segment))
	for key := range strings.FieldsSeq(fieldOrder) {
		named := append(append(append(line, `,"`...), key...), `":`...)
		switch text := r.text(key); {
		case text != nil && (*text != "" || word.In(key, alwaysWritten)):
			line = gjson.AppendJSONString(named, *text)
		case key == "configFallback" && r.Degraded, key == "truncated" && r.Truncated:
			line = strconv.AppendBool(named, true)
		case key == "format":
			line = strconv.AppendInt(named, int64(r.Format), 10)
		case key == "files" && len(r.Files) > 0:
			line = appendFiles(named, r.Files)
		case key == "masked" && len(r.Masked) > 0:
			line = appendNames(named, r.Masked)
		case key == "leaked" && len(r.Leaked) > 0:
			line = appendNames(named, r.Leaked)
		}
	}
	line[0] = '{'
	return append(line, "}\n"...)
}

func appendFiles(line []byte, files []File) []byte {
	separator := byte('[')
	for _, file := range files {
		line = append(line, separator)
		line = gjson.AppendJSONString(append(line, `{"action":`...), file.Action)
		line = gjson.AppendJSONString(append(line, `,"path":`...), file.Path)
		if file.To != "" {
			line = gjson.AppendJSONString(append(line, `,"to":`...), file.To)
		}
		line = append(line, '}')
		separator = ','
	}
	return append(line, ']')
}

func appendNames(line []byte, names []string) []byte {
	separator := byte('[')
	for _, name := range names {
		line = gjson.AppendJSONString(append(line, separator), name)
		separator = ','
	}
	return append(line, ']')
}
