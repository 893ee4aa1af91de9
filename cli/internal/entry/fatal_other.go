//go:build !unix

package entry

// dieBySignal does nothing here, where a crash could leave the payload in an error report.
func dieBySignal() {}
