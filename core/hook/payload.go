package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
)

const maxPayload = 64 << 20

// readPayload reads a JSON object. With an error it still returns as much as it
// has read, which may be enough to tell the sender and the kind of event.
func readPayload(stdin io.Reader) (gjson.Result, error) {
	data, err := readPastLimit(stdin)
	// Nothing else holds data, so ten megabytes of it need not be copied.
	text := unsafe.String(unsafe.SliceData(data), len(data))
	text = strings.TrimPrefix(text, "\uFEFF") // PowerShell adds one to what it pipes
	switch {
	case err != nil:
		err = fmt.Errorf("the agent's payload cannot be read: %w", err)
	case len(data) > maxPayload:
		err = errors.New("the agent's payload is larger than 64 MiB")
	case strings.TrimSpace(text) == "":
		err = errors.New("the agent's payload is empty")
	default:
		_, err = agent.ParseObject(text)
	}
	return gjson.Parse(text), err
}

// readPastLimit reads at most one byte more than a payload may have. A large one
// gets all its room at once, which is free until used; growing would double it.
func readPastLimit(stdin io.Reader) ([]byte, error) {
	const usual = 1 << 20
	start, err := io.ReadAll(io.LimitReader(stdin, usual))
	if err != nil || len(start) < usual {
		return start, err
	}
	all := bytes.NewBuffer(append(make([]byte, 0, maxPayload+1+bytes.MinRead), start...))
	_, err = all.ReadFrom(io.LimitReader(stdin, maxPayload+1-usual))
	return all.Bytes(), err
}
