package glob

import "strings"

// MaxChoices is the most texts that the braces of one pattern may stand for.
const MaxChoices = 256

// Choices lists what a text with braces stands for: "a/{b,c}" is "a/b" and "a/c".
// Braces without a comma are ordinary characters, as in a shell. The list is
// empty when it would be longer than [MaxChoices].
func Choices(text string) []string {
	var done []string
	for waiting := []string{text}; len(waiting) > 0; waiting = waiting[1:] {
		if len(done)+len(waiting) > MaxChoices {
			return nil
		}
		before, choices, after := firstGroup(waiting[0])
		if choices == nil {
			done = append(done, waiting[0])
		}
		for _, choice := range choices[:min(len(choices), MaxChoices+1)] {
			waiting = append(waiting, before+choice+after)
		}
	}
	return done
}

// firstGroup splits text at the first pair of braces to close that holds a comma.
// Of nested pairs that is the inner one, so a choice may come up more than once.
func firstGroup(text string) (before string, choices []string, after string) {
	type group struct {
		start    int
		hasComma bool
	}
	var open []group
	for i, c := range text {
		last := len(open) - 1
		switch {
		case c == '{':
			open = append(open, group{start: i})
		case last < 0:
		case c == ',':
			open[last].hasComma = true
		case c == '}' && open[last].hasComma:
			start := open[last].start
			return text[:start], strings.Split(text[start+1:i], ","), text[i+1:]
		case c == '}':
			open = open[:last]
		}
	}
	return text, nil, ""
}
