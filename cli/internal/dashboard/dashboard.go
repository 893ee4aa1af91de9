// Package dashboard serves `safety-net gui`.
//
// Each view is a file here, with a template of the same name. The server
// renders HTML, and a small script swaps it into the page, so all text passes
// through html/template. No verdict or setting is worked out here: views call
// the packages that the command line calls.
package dashboard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"safety-net/core/agent"
	"safety-net/core/audit"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/redact"
)

// Server is one run of the dashboard.
type Server struct {
	host     *host.Host
	agents   []agent.Agent
	listener net.Listener
	gate     *gate
	log      *audit.Index
	projects *projects
	// writing lets one change run at a time.
	writing sync.Mutex
}

// Listen takes a free port on loopback. The dashboard starts on the project around dir.
func Listen(h *host.Host, dir string, agents []agent.Agent) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return &Server{
		host: h, agents: agents, listener: listener, gate: newGate(listener.Addr().String()),
		log: audit.NewIndex(audit.Folder(h)), projects: newProjects(h, dir),
	}, nil
}

// Link signs in the first browser that opens it.
func (s *Server) Link() string { return "http://" + s.gate.address + "/?token=" + s.gate.token }

// Serve answers requests until ctx ends, and lets a change that has begun finish.
func (s *Server) Serve(ctx context.Context) error {
	go s.log.Since(time.Time{}) // The log is indexed while the browser starts.
	server := &http.Server{Handler: s.routes(), ReadTimeout: 30 * time.Second, MaxHeaderBytes: 256 << 10}
	defer context.AfterFunc(ctx, func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		_ = server.Close() // There is nobody left to report a failure to.
	})()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) routes() http.Handler {
	api := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET /api/overview":        s.overview,
		"GET /api/activity":        s.activity,
		"GET /api/history":         s.history,
		"GET /api/history/revert":  s.previewRevert,
		"GET /api/history/restore": s.previewRestore,
		"GET /api/rules":           s.rules,
		"GET /api/integrations":    s.integrations,
		"GET /api/settings":        s.settings,
		// These write nothing, but a draft is too long for an address.
		"POST /api/policy":        s.policy,
		"POST /api/policy/review": s.reviewPolicy,
		// This waits for a person, and so must not hold up changes.
		"POST /api/projects/choose": s.chooseProject,

		"POST /api/activity/allow":         s.alone(s.allow),
		"POST /api/activity/always":        s.alone(s.allowAlways),
		"POST /api/activity/revoke":        s.alone(s.revoke),
		"POST /api/history/revert":         s.alone(s.revert),
		"POST /api/history/restore":        s.alone(s.restore),
		"POST /api/policy/save":            s.alone(s.savePolicy),
		"POST /api/policy/repair":          s.alone(s.repairPolicy),
		"POST /api/policy/reset":           s.alone(s.resetPolicy),
		"POST /api/policy/trust":           s.alone(s.trust),
		"POST /api/policy/untrust":         s.alone(s.untrust),
		"POST /api/integrations/{command}": s.alone(s.setUp),
	} {
		api.Handle(pattern, s.answer(handle))
	}
	site := http.NewServeMux()
	site.HandleFunc("GET /{$}", s.gate.servePage)
	site.Handle("GET /static/", s.gate.signedIn(http.FileServerFS(files)))
	site.Handle("/api/", s.gate.signedIn(s.gate.keyed(api)))
	return s.gate.guarded(site)
}

// request is a call to the API, about one project.
type request struct {
	*http.Request
	project project
	places  *place.Map
	now     time.Time
}

// reply is a template and its data.
type reply struct {
	template string
	data     any
}

type handler func(*request) (reply, error)

// said is the reply to a change that needs only a sentence.
func said(format string, values ...any) reply { return reply{"said", fmt.Sprintf(format, values...)} }

// conflict is an error that looking again will cure.
type conflict string

func (c conflict) Error() string { return string(c) }

// alone runs a handler that writes, while no other does.
func (s *Server) alone(handle handler) handler {
	return func(r *request) (reply, error) {
		s.writing.Lock()
		defer s.writing.Unlock()
		return handle(r)
	}
}

// answer turns a handler's reply into HTML, and its error into a status with plain text.
func (s *Server) answer(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, raw *http.Request) {
		r := &request{Request: raw, now: time.Now()}
		var result reply
		err := r.ParseForm()
		if err == nil {
			r.project, r.places, err = s.projects.open(r.FormValue("project"))
		}
		if err == nil {
			result, err = handle(r)
		}
		switch {
		case err == nil:
			render(w, result)
		case errors.As(err, new(*http.MaxBytesError)):
			http.Error(w, "The request is larger than 1 MiB.", http.StatusRequestEntityTooLarge)
		case errors.As(err, new(conflict)):
			http.Error(w, redact.PrintableLines(err.Error()), http.StatusConflict)
		default:
			http.Error(w, redact.PrintableLines(err.Error()), http.StatusBadRequest)
		}
	}
}
