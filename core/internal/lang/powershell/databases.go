package powershell

// runSQL hands statements to the model of a client, which scans them.
func (s *session) runSQL(statements string) value {
	return s.program([]string{"sqlcmd", "-Q", statements}, nil, false)
}

func invokeSQL(c *call) value {
	if c.has("inputfile") {
		return c.program([]string{"sqlcmd", "-i", c.path(c.p, c.text("inputfile"))}, nil, false)
	}
	return c.runSQL(c.text("query"))
}

// updateDatabase is Entity Framework's, which undoes every migration when it is told to go to 0.
func updateDatabase(c *call) value {
	command := append([]string{"dotnet", "ef", "database", "update"}, c.value("migration").strings()...)
	return c.program(command, nil, false)
}
