package dashboard

import "safety-net/core/support/self"

type rulesView struct {
	frame
	// Command is a call from the log that a new rule should stop.
	Command string
	// Program is how an agent can run safety-net here.
	Program string
}

func (s *Server) rules(r *request) (reply, error) {
	f := s.frame(r, "Rules", "Your own rules, and those that your team shares in rulebooks.")
	return reply{"rules", rulesView{f, r.FormValue("command"), self.Command(s.host)}}, nil
}
