package installer

// OpenToUsers finds nothing on Windows, where Program Files hands its access rules down.
func (in *Installer) OpenToUsers(string) []string { return nil }
