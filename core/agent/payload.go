package agent

import (
	"errors"

	"github.com/tidwall/gjson"

	"safety-net/core/support/jsonfile"
)

// ParseObject reads JSON from an agent.
func ParseObject(text string) (gjson.Result, error) {
	object := gjson.Parse(text)
	switch {
	case jsonfile.NestsTooDeep(text):
		return gjson.Result{}, errors.New("the agent's payload nests more than 1,000 levels deep")
	case !object.IsObject() || !gjson.Valid(text):
		return gjson.Result{}, errors.New("the agent's payload is not a complete JSON object")
	default:
		return object, nil
	}
}
