//go:build linux

package programs_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
)

type object = agent.Object

// codeModeModel is one that Codex has call tools from JavaScript. Its requests list none.
const codeModeModel = "gpt-6-sol"

type toolCall struct {
	name  string
	input object
}

// model makes its calls one by one, over whichever API it is asked through.
type model struct {
	sync.Mutex
	calls    []toolCall
	requests []string // those that offered tools, each holding the results so far
	all      []string // every request since the model started, also those on the side
}

// expect sets the calls for the next run.
func (m *model) expect(calls []toolCall) {
	m.Lock()
	defer m.Unlock()
	m.calls, m.requests = calls, nil
}

// heard is the request that followed the last call, or "" if none came.
func (m *model) heard() string {
	m.Lock()
	defer m.Unlock()
	if len(m.requests) <= len(m.calls) {
		return ""
	}
	return m.requests[len(m.calls)]
}

// everSent is all that the model has been sent, in any run and for any purpose.
func (m *model) everSent() string {
	m.Lock()
	defer m.Unlock()
	return strings.Join(m.all, "\n")
}

// next is the call to make, or nil to end the turn. Requests with hardly any
// tools are on the side, for a title say.
func (m *model) next(body string) (*toolCall, string) {
	m.Lock()
	defer m.Unlock()
	m.all = append(m.all, body)
	offered := max(gjson.Get(body, "tools.#").Int(), gjson.Get(body, "tools.0.functionDeclarations.#").Int())
	if offered <= 2 && gjson.Get(body, "model").Str != codeModeModel {
		return nil, "side"
	}
	m.requests = append(m.requests, body)
	if step := len(m.requests) - 1; step < len(m.calls) {
		return &m.calls[step], fmt.Sprint("call_", rand.Int32()) // a call whose id repeats is taken for the same one
	}
	return nil, "last"
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var events func(*toolCall, string) []object
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages"):
		events = anthropicEvents
	case strings.HasSuffix(path, "/responses"):
		events = responsesEvents
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = geminiEvents
	case strings.HasSuffix(path, "/chat/completions"):
		events = chatEvents
		defer fmt.Fprint(w, "data: [DONE]\n\n")
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body) // an abandoned request offers no tools
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events(m.next(string(body))) {
		if event[0] == "type" {
			fmt.Fprintf(w, "event: %s\n", event[1])
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

func anthropicEvents(call *toolCall, id string) []object {
	var block any = map[string]string{"type": "text", "text": ""}
	delta, stop := object{"type", "text_delta", "text", "done"}, "end_turn"
	if call != nil {
		block = object{"type", "tool_use", "id", "toolu_" + id, "name", call.name, "input", object{}}
		delta, stop = object{"type", "input_json_delta", "partial_json", call.input.String()}, "tool_use"
	}
	usage := object{"input_tokens", 1, "output_tokens", 1}
	return []object{
		{"type", "message_start", "message", object{"id", "msg_" + id, "type", "message", "role", "assistant", "model", "m", "content", []object{}, "usage", usage}},
		{"type", "content_block_start", "index", 0, "content_block", block},
		{"type", "content_block_delta", "index", 0, "delta", delta},
		{"type", "content_block_stop", "index", 0},
		{"type", "message_delta", "delta", object{"stop_reason", stop}, "usage", usage},
		{"type", "message_stop"},
	}
}

func responsesEvents(call *toolCall, id string) []object {
	item := object{"type", "message", "role", "assistant", "content", []object{{"type", "output_text", "text", "done"}}}
	if call != nil && (call.name == "apply_patch" || call.name == "exec") {
		item = append(object{"type", "custom_tool_call", "call_id", id, "name", call.name}, call.input...)
	} else if call != nil {
		dot := strings.IndexByte(call.name, '.') // after a namespace
		item = object{
			"type", "function_call", "call_id", id, "namespace", call.name[:max(dot, 0)], "name", call.name[dot+1:],
			"arguments", call.input.String(),
		}
	}
	return []object{{"type", "response.output_item.done", "item", item}, {"type", "response.completed", "response", object{"id", id}}}
}

func geminiEvents(call *toolCall, _ string) []object {
	part := object{"text", "done"}
	if call != nil {
		part = object{"functionCall", object{"name", call.name, "args", call.input}}
	}
	return []object{{"candidates", []object{{"content", object{"role", "model", "parts", []object{part}}, "finishReason", "STOP"}}}}
}

func chatEvents(call *toolCall, id string) []object {
	delta, finish := object{"role", "assistant", "content", "done"}, "stop"
	if call != nil {
		function := object{"name", call.name, "arguments", call.input.String()}
		delta, finish = object{"role", "assistant", "tool_calls", []object{{"index", 0, "id", id, "type", "function", "function", function}}}, "tool_calls"
	}
	chunk := func(choice ...any) object {
		return object{"id", id, "object", "chat.completion.chunk", "created", 1, "model", "m", "choices", []object{append(object{"index", 0}, choice...)}}
	}
	usage := object{"prompt_tokens", 1, "completion_tokens", 1, "total_tokens", 2}
	return []object{chunk("delta", delta), append(chunk("delta", object{}, "finish_reason", finish), "usage", usage)}
}
