// Package undo tests the promise that whatever the guard allows can be undone. Each
// scenario builds a project, asks the hook about some calls, really runs those that
// are allowed, runs undo, and compares every earlier file with what is there then.
//
//	go test -tags trial ./conformance/undo
//
// .ci/checks/35-undo installs the programs that the scenarios run.
package undo
