package policy

// Relaxes reports whether adding a setting would loosen p.
func (p *Policy) Relaxes(s Setting) bool { return p.loosening(s) != "" }
