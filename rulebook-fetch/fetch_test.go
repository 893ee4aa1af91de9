package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"safety-net/core/policy/rulebook"
	fetch "safety-net/rulebook-fetch"
	"safety-net/rulebook-fetch/githubtest"
)

// recorder serves on loopback, and notes each request's path and credentials.
type recorder struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []string
}

func serve(t *testing.T, handler http.Handler) *recorder {
	r := &recorder{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mutex.Lock()
		r.requests = append(r.requests, request.URL.Path+" "+request.Header.Get("Authorization"))
		r.mutex.Unlock()
		handler.ServeHTTP(w, request)
	}))
	t.Cleanup(r.Close)
	return r
}

func github() githubtest.Server {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"acme/old/renamed":    "acme/rules",
		"acme/secret/private": "token",
		"acme/huge/truncated": "",
		"acme/busy/limited":   "",
		"acme/new/empty":      "",

		"acme/linked/main/books/a.json":                              "{target}",
		"acme/linked/main/.cc-safety-net/rules/module/.git":          "",
		"acme/linked/main/.cc-safety-net/rules/module/rulebook.json": "{}",
		"acme/rules/main/docs/.cc-safety-net/rules/c/rulebook.json":  "elsewhere",
		"acme/rules/feature/x/.cc-safety-net/rules/a/rulebook.json":  "branch",
		"acme/fat/main/.cc-safety-net/rules/a/rulebook.json":         strings.Repeat(" ", 4<<20+1),
		"acme/full/main/.cc-safety-net/rules/a/rulebook.json":        strings.Repeat(" ", 4<<20),
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for _, repo := range []string{"rules", "secret", "huge"} {
		for _, name := range []string{"b", "a"} {
			book := &fstest.MapFile{Data: []byte("{" + name + "}")}
			files["acme/"+repo+"/main/.cc-safety-net/rules/"+name+"/rulebook.json"] = book
		}
	}
	link := &fstest.MapFile{Data: []byte("../../../books/a.json"), Mode: fs.ModeSymlink}
	files["acme/linked/main/.cc-safety-net/rules/a/rulebook.json"] = link
	return githubtest.Server{Files: files}
}

// get fetches all of a repository, and describes what came.
func get(t *testing.T, c *fetch.Client, repo, ref string) (string, error) {
	commit, err := c.Resolve(t.Context(), rulebook.Source{Owner: "acme", Repo: repo, Ref: ref})
	if err != nil {
		return "", err
	}
	names, err := c.List(t.Context(), commit)
	got := commit.Repository() + "#" + commit.Ref
	for _, name := range names {
		data, err := c.Download(t.Context(), commit, name)
		if err != nil {
			return "", err
		}
		got += fmt.Sprintf(" %.20s", data)
	}
	return got, err
}

func TestAnswers(t *testing.T) {
	api := serve(t, http.StripPrefix("/api/v3", github()))
	for _, c := range []struct{ repo, ref, token, want string }{
		{"rules", "", "", "acme/rules#main {a} {b}"},
		{"rules", "feature/x", "", "acme/rules#feature/x branch"},
		{"old", "", "", "acme/rules#main {a} {b}"},
		{"old", "main", "", "acme/rules#main {a} {b}"},
		{"huge", "", "", "acme/huge#main {a} {b}"},
		{"secret", "", "token", "acme/secret#main {a} {b}"},
		{"secret", "", "", "for a private repository set GITHUB_TOKEN"},
		{"secret", "", "another", "that the token may read the repository"},
		{"rules", "", githubtest.Revoked, "GitHub rejected the token"},
		{"rules", githubtest.SHA("acme/rules/feature/x"), "", "acme/rules#" + githubtest.SHA("acme/rules/feature/x") + " branch"},
		{"linked", "", "", "acme/linked#main {target}"},
		{"new", "", "", "the repository is empty"},
		{"absent", "", "token", "that the token may read the repository"},
		{"rules", "v9", "", "no such branch, tag or commit"},
		{"busy", "", "", "rate limit is reached; try again in 1 min, or set GITHUB_TOKEN"},
		{"fat", "", "", "is larger than 4096 KiB"},
	} {
		got, err := get(t, fetch.New(fetch.Config{API: api.URL + "/api/v3/", Token: c.token}), c.repo, c.ref)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
}

func TestOtherRefusals(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"try again in 2 min": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "100")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		// This is a secondary limit, and the hourly one is far from used up.
		"try again in 1 min": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-RateLimit-Remaining", "50")
			w.Header().Set("X-RateLimit-Reset", "99999999999")
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, `{"message": "You have exceeded a secondary rate limit", "documentation_url": "https://docs.github.com/rest#secondary-rate-limits"}`)
		},
		"try again in 3 min": func(w http.ResponseWriter, _ *http.Request) { // Retry-After outranks the reset time
			w.Header().Set("Retry-After", "180")
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", "1700000000")
			w.WriteHeader(http.StatusForbidden)
		},
		"protected by organization SAML": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, `{"message": "Resource protected by organization SAML enforcement."}`)
		},
		"502 Bad Gateway": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"not a commit id": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") },
	} {
		c := fetch.New(fetch.Config{API: serve(t, handler).URL})
		if _, err := get(t, c, "rules", "main"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	c := fetch.New(fetch.Config{API: "github"})
	if _, err := get(t, c, "rules", ""); err == nil || !strings.Contains(err.Error(), "GITHUB_API_URL") {
		t.Errorf("with a bad address: %v", err)
	}
}

func TestTokenStaysWithTheAPI(t *testing.T) {
	other := serve(t, github())
	api := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
	}))
	hasToken := func(request string) bool { return strings.HasSuffix(request, "Bearer token") }
	if _, err := get(t, fetch.New(fetch.Config{API: api.URL, Token: "token"}), "rules", ""); err != nil {
		t.Fatal(err)
	}
	if !hasToken(api.requests[0]) || slices.ContainsFunc(other.requests, hasToken) {
		t.Errorf("the API got %q, the other host %q", api.requests, other.requests)
	}
}

func TestOneCommitARunAndRawDownloads(t *testing.T) {
	api, raw := serve(t, github()), serve(t, github())
	c := fetch.New(fetch.Config{API: api.URL, Raw: raw.URL + "/raw"})
	got, err := get(t, c, "rules", "")
	_, again := c.Resolve(t.Context(), rulebook.Source{Owner: "acme", Repo: "rules", Ref: "main", Name: "a"})
	requestsAsExpected := len(api.requests) == 3 && len(raw.requests) == 2
	if got != "acme/rules#main {a} {b}" || errors.Join(err, again) != nil || !requestsAsExpected {
		t.Errorf("got %q, %v; requests %q and %q", got, err, api.requests, raw.requests)
	}
}

func TestAnAnonymousDownloadFollowsALink(t *testing.T) {
	server := serve(t, github())
	c := fetch.New(fetch.Config{API: server.URL, Raw: server.URL + "/raw"})
	if got, err := get(t, c, "linked", "main"); got != "acme/linked#main {target}" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRawDownloadsOutlastTheAPIsLimit(t *testing.T) {
	api := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/trees/") { // the last request of the hour
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", "99999999999")
		}
		github().ServeHTTP(w, r)
	}))
	c := fetch.New(fetch.Config{API: api.URL, Raw: serve(t, github()).URL + "/raw"})
	if got, err := get(t, c, "rules", "main"); got != "acme/rules#main {a} {b}" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAListingThatIsTooLargeIsWalked(t *testing.T) {
	api := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, githubtest.SHA("acme/rules/main")) && r.URL.Query().Has("recursive") {
			fmt.Fprint(w, strings.Repeat(" ", 16<<20))
		}
		github().ServeHTTP(w, r)
	}))
	if got, err := get(t, fetch.New(fetch.Config{API: api.URL}), "rules", "main"); got != "acme/rules#main {a} {b}" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestProgressNamesEachStep(t *testing.T) {
	var steps []string
	note := func(step string) { steps = append(steps, step) }
	_, err := get(t, fetch.New(fetch.Config{API: serve(t, github()).URL, Progress: note}), "rules", "")
	want := []string{"Looking up acme/rules", "Listing the rulebooks of acme/rules", "Downloading a", "Downloading b"}
	if err != nil || !slices.Equal(steps, want) {
		t.Errorf("the steps were %q (%v)", steps, err)
	}
}

func TestAnInterruptEndsEachStep(t *testing.T) {
	source := rulebook.Source{Owner: "acme", Repo: "rules", Ref: "main"}
	at := rulebook.Commit{Source: source, SHA: githubtest.SHA("acme/rules/main")}
	for name, step := range map[string]func(context.Context, *fetch.Client) error{
		"resolve":  func(ctx context.Context, c *fetch.Client) error { _, err := c.Resolve(ctx, at.Source); return err },
		"list":     func(ctx context.Context, c *fetch.Client) error { _, err := c.List(ctx, at); return err },
		"download": func(ctx context.Context, c *fetch.Client) error { _, err := c.Download(ctx, at, "a"); return err },
	} {
		ctx, interrupt := context.WithCancelCause(t.Context())
		stalled := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "{")
			w.(http.Flusher).Flush()
			interrupt(errors.New("interrupt signal received")) // as signal.NotifyContext does
			<-r.Context().Done()
		}))
		if err := step(ctx, fetch.New(fetch.Config{API: stalled.URL})); err == nil || err.Error() != "interrupted" {
			t.Errorf("%s ended with %v", name, err)
		}
	}
}

func TestBudgets(t *testing.T) {
	for repo, want := range map[string]int{"rules": 131, "full": 17} {
		api := serve(t, github())
		c := fetch.New(fetch.Config{API: api.URL})
		commit, err := c.Resolve(t.Context(), rulebook.Source{Owner: "acme", Repo: repo, Ref: "main"})
		for i := 0; err == nil && i < 200; i++ {
			_, err = c.Download(t.Context(), commit, "a")
		}
		if !errors.Is(err, rulebook.ErrBudget) || len(api.requests) != want {
			t.Errorf("%s: %v after %d requests", repo, err, len(api.requests))
		}
	}
}
