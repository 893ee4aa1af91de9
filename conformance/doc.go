// Package conformance holds one suite that runs against every agent in the
// list, so that a new agent gets it for nothing. Package programs drives the
// real agents.
package conformance
