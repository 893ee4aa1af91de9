package powershell

// runSQL hands statements to the model of a client, which scans them.
func (s *session) runSQL(statements string) value {
	return s.program([]string{"sqlcmd", "-Q", statements}, nil, false)
}

func invokeSQL(c *call) value {
	args := []string{"sqlcmd", "-Q", c.text("query")}
	if c.has("inputfile") {
		args = []string{"sqlcmd", "-i", c.path(c.p, c.text("inputfile"))}
	}
	if c.has("serverinstance") {
		args = append(args, "-S", c.text("serverinstance"))
	}
	if c.has("database") {
		args = append(args, "-d", c.text("database"))
	}
	return c.program(args, nil, false)
}

// updateDatabase is Entity Framework's, which undoes every migration when it is told to go to 0.
func updateDatabase(c *call) value {
	command := append([]string{"dotnet", "ef", "database", "update"}, c.value("migration").strings()...)
	return c.program(command, nil, false)
}
