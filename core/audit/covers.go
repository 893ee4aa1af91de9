package audit

import "slices"

// isOfFiles reports whether the call is a file tool's, whose contents no permit looks at.
func (r Record) isOfFiles() bool { return slices.Contains(actions, r.Kind) && r.Kind != "" }

// CoveredOnce says what a permit for one use lets through, as the subject of a sentence.
func (r Record) CoveredOnce() string {
	switch {
	case r.isOfFiles():
		return "The same action on the same files, whatever is written to them,"
	case r.Kind == "":
		return "A call that is stopped for just the same reasons"
	case r.Truncated:
		return "The same command line, of which the log holds only the start,"
	}
	return "The same command line"
}

// CoveredForAWhile says what a permit that lasts lets through, as the subject of a sentence.
func (r Record) CoveredForAWhile() string {
	switch {
	case r.Commands == "":
		return r.CoveredOnce()
	case r.isOfFiles():
		return "The action that was stopped, whatever is written and whichever other files the call names,"
	case r.Kind == "":
		return "A call that is stopped for just the same reasons"
	}
	return "Each command that was stopped here, in whatever line it appears,"
}
