package program

import "safety-net/core/trace"

var runners, buildTools, networkTools, archivers, containerTools, databaseClients, systemTools, ownTools []model

func matchOperations(*trace.Invocation, string) bool { return false }
func hasOperations(string) bool                      { return false }

// SQL traces statements for a database.
func SQL(trace.Process, string) {}
