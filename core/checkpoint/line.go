package checkpoint

import (
	"os"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"safety-net/core/checkpoint/internal/object"
)

// The events of a [Line]. The line for the state before a call has none.
const (
	// Result has the state after a call.
	Result = "result"
	// Away stands, in the project's ledger, for a call that is saved only in other roots.
	Away = "away"
	// Prompt has what the user asked for, as its summary.
	Prompt = "prompt"
	// TurnEnd is only written when the turn has no prompt, or a call without a result.
	TurnEnd = "turnEnd"
)

// Reach says how much of a root a call may change.
type Reach string

// The reaches.
const (
	// Anything is for a call that runs code of which little is known.
	Anything Reach = ""
	// Foreseen is for a command whose effects are all believed to be known.
	Foreseen Reach = "foreseen"
	// OnlyClaims is for a call that cannot change more than the paths that it names.
	OnlyClaims Reach = "claims"
)

// Step is what is known of a call before it runs.
type Step struct {
	// Key is the same in all lines of one call, in every store.
	Key   string
	Reach Reach
	// Asked is set if the user was asked, and may have refused.
	Asked bool
	// Restores is set if the call may bring back contents that were put aside, as from a stash.
	Restores bool
	// Reverts has the keys of the steps that it takes back, and Partly is set if only some paths are.
	Reverts []string
	Partly  bool
}

// Line is one line of a ledger: something that happened, with the state at that time.
type Line struct {
	Record
	Step
	// Git is git's own state. Claims lists the paths that the call is known to change.
	Git, Claims object.ID
	// Prompt counts the prompts from 1, in a line of that event.
	Prompt int64
	// Failed is set in the result of a call that may have been refused, or of a revert that did not finish.
	Failed bool
	// Late lists, in a result that was scanned after its hook had returned, the files and
	// folders that had changed again by then. Overdue is set if that was not at once.
	Late    object.ID
	Overdue bool
}

// NewKey makes a [Step.Key].
func NewKey() string {
	return strconv.FormatInt(time.Now().UnixNano(), 36) + "-" + strconv.FormatInt(int64(os.Getpid()), 36)
}

// appendTo writes JSON by hand, since json.Marshal's first use of a type takes as long
// as scanning a small project.
func (l *Line) appendTo(data []byte) []byte {
	data = strconv.AppendInt(append(data, `{"number":`...), l.Number, 10)
	key := func(name string) []byte { return append(append(append(data, `,"`...), name...), `":`...) }
	text := func(name, value string) {
		if value != "" {
			data = gjson.AppendJSONString(key(name), value)
		}
	}
	id := func(name string, value object.ID) {
		if !value.IsZero() {
			text(name, value.String())
		}
	}
	flag := func(name string, value bool) {
		if value {
			data = append(key(name), "true"...)
		}
	}
	list := func(name string, values []string) {
		if len(values) > 0 {
			data = append(key(name), '[')
			for _, value := range values {
				data = append(gjson.AppendJSONString(data, value), ',')
			}
			data[len(data)-1] = ']'
		}
	}
	text("time", l.Time.Format(time.RFC3339Nano))
	text("event", l.Event)
	text("step", l.Key)
	text("branch", l.Branch)
	id("tree", l.Tree)
	id("targets", l.Targets)
	id("git", l.Git)
	id("claims", l.Claims)
	id("late", l.Late)
	text("reach", string(l.Reach))
	text("agent", l.Agent)
	text("tool", l.Tool)
	text("summary", l.Summary)
	text("callId", l.Call.ID)
	text("sessionId", l.Session)
	flag("incomplete", l.Incomplete)
	flag("hasUnsaved", l.HasUnsaved)
	flag("asked", l.Asked)
	flag("restores", l.Restores)
	flag("failed", l.Failed)
	flag("overdue", l.Overdue)
	flag("partly", l.Partly)
	list("elsewhere", l.Elsewhere)
	list("reverts", l.Reverts)
	if l.Prompt > 0 {
		data = strconv.AppendInt(key("prompt"), l.Prompt, 10)
	}
	return append(data, "}\n"...)
}

// parse reports false for a line that a kill has torn.
func (l *Line) parse(text string) bool {
	if !gjson.Valid(text) {
		return false
	}
	var err error
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		err = l.set(key.Str, value)
		return err == nil
	})
	return err == nil && (l.Number > 0 || l.Event != "")
}

func (l *Line) set(key string, value gjson.Result) (err error) {
	switch key {
	case "number":
		l.Number = value.Int()
	case "time":
		l.Time, err = time.Parse(time.RFC3339Nano, value.Str)
	case "event":
		l.Event = value.Str
	case "step":
		l.Key = value.Str
	case "branch":
		l.Branch = value.Str
	case "tree":
		err = l.Tree.UnmarshalText([]byte(value.Str))
	case "targets":
		err = l.Targets.UnmarshalText([]byte(value.Str))
	case "git":
		err = l.Git.UnmarshalText([]byte(value.Str))
	case "claims":
		err = l.Claims.UnmarshalText([]byte(value.Str))
	case "late":
		err = l.Late.UnmarshalText([]byte(value.Str))
	case "overdue":
		l.Overdue = value.Bool()
	case "reach":
		l.Reach = Reach(value.Str)
	case "agent":
		l.Agent = value.Str
	case "tool":
		l.Tool = value.Str
	case "summary":
		l.Summary = value.Str
	case "callId":
		l.Call.ID = value.Str
	case "sessionId":
		l.Session = value.Str
	case "incomplete":
		l.Incomplete = value.Bool()
	case "hasUnsaved":
		l.HasUnsaved = value.Bool()
	case "asked":
		l.Asked = value.Bool()
	case "restores":
		l.Restores = value.Bool()
	case "failed":
		l.Failed = value.Bool()
	case "partly":
		l.Partly = value.Bool()
	case "elsewhere":
		l.Elsewhere = texts(value)
	case "reverts":
		l.Reverts = texts(value)
	case "prompt":
		l.Prompt = value.Int()
	}
	return err
}

func texts(list gjson.Result) (values []string) {
	for _, item := range list.Array() {
		values = append(values, item.Str)
	}
	return values
}
