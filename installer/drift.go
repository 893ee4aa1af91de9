package installer

import (
	"fmt"
	"reflect"

	"safety-net/core/agent"
	"safety-net/installer/internal/settings"
)

// drift says how the handlers that were found differ from the entry that we write.
func drift(wanted agent.Entry, document map[string]any, found []handler) []string {
	var problems []string
	if len(found) > 1 {
		problems = append(problems, "the hook is registered more than once")
	}
	first := found[0]
	for _, key := range []string{"matcher", "commandRegex", "if"} {
		for _, holder := range []any{first.value, settings.At(document, first.item...)} {
			if value := settings.At(holder, key); value != nil && value != "" && value != "*" {
				problems = append(problems, fmt.Sprintf("the hook has a %q that narrows coverage", key))
				break
			}
		}
	}
	if settings.At(first.value, "async") == true {
		problems = append(problems, `the hook has "async": true, so no call waits for its verdict`)
	}
	for key, value := range wanted.Handler.Members {
		if !reflect.DeepEqual(settings.At(first.value, key), settings.Plain(value)) {
			problems = append(problems, fmt.Sprintf("the hook's %q is not %s", key, agent.JSON(value)))
		}
	}
	return problems
}
