package script

import "strings"

// action is what a library function does.
type action func(*call) value

// row gives an action to space-separated names. A name that starts with "=" is
// a constant. In a library, "os.{a,b}" stands for os.a and os.b.
type row struct {
	names string
	do    action
}

// lookup finds a function by its full name, or a method by "." and its name.
func (m *machine) lookup(name string) action { return m.actions[name] }

// indexLibrary is built for each run, so that a call without such code does not pay for it.
func (l *Language) indexLibrary() map[string]action {
	actions := map[string]action{}
	add := func(prefix, names, separator string, do action) {
		for name := range strings.SplitSeq(names, separator) {
			actions[prefix+name] = do
		}
	}
	for _, r := range l.library {
		for entry := range strings.SplitSeq(r.names, " ") {
			if module, members, several := strings.Cut(entry, "{"); several {
				add(module, strings.TrimSuffix(members, "}"), ",", r.do)
			} else {
				actions[entry] = r.do
			}
		}
	}
	if l.family == awk { // It has no methods.
		return actions
	}
	for _, r := range methods {
		add(".", r.names, " ", r.do)
	}
	return actions
}
