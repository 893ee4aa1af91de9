// Package githubtest answers like the parts of GitHub's REST API that rulebooks
// need, for tests.
package githubtest

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// Server serves the repositories in Files, where each commit is the folder
// OWNER/REPO/REF. The default branch is main. Files in a repository's own folder
// change how it answers:
//
//	private    holds the token that it needs
//	renamed    holds its new OWNER/REPO
//	truncated  cuts short the recursive listing of its root
//	limited    makes it answer that the rate limit is reached
//
// Files are also served as raw.githubusercontent.com does, below /raw.
type Server struct{ Files fs.FS }

func (s Server) marker(repository, name string) (string, bool) {
	data, err := fs.ReadFile(s.Files, repository+"/"+name)
	return strings.TrimSpace(string(data)), err == nil
}

// SHA is the id of the commit or tree in a folder of Files.
func SHA(folder string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(folder))) }

func (s Server) folderOf(repository, sha string) (found string) {
	_ = fs.WalkDir(s.Files, repository, func(name string, _ fs.DirEntry, err error) error {
		if SHA(name) == sha {
			found = name
		}
		return err
	})
	return found
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client's test notices
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"message": message, "documentation_url": "https://docs.github.com/rest", "status": fmt.Sprint(status)})
}

func (s Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	parts := append(strings.SplitN(strings.TrimPrefix(r.URL.Path, "/"), "/", 5), "", "", "", "")
	repository, kind, rest := parts[1]+"/"+parts[2], parts[3], parts[4]
	token, private := s.marker(repository, "private")
	moved, renamed := s.marker(repository, "renamed")
	_, limited := s.marker(repository, "limited")
	_, err := fs.Stat(s.Files, repository)
	switch given := r.Header.Get("Authorization"); {
	case private && given != "" && given != "Bearer "+token:
		refuse(w, http.StatusUnauthorized, "Bad credentials")
	case err != nil || private && given == "":
		refuse(w, http.StatusNotFound, "Not Found")
	case limited:
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", "1700000000")
		refuse(w, http.StatusForbidden, "API rate limit exceeded")
	case renamed:
		http.Redirect(w, r, strings.Replace(r.RequestURI, repository, moved, 1), http.StatusMovedPermanently)
	case parts[0] == "raw":
		s.file(w, s.folderOf(repository, kind)+"/"+rest)
	case kind == "":
		reply(w, http.StatusOK, map[string]any{"full_name": repository, "default_branch": "main", "private": private})
	case kind == "commits" && !strings.Contains(r.RequestURI, rest) == strings.Contains(rest, "/"): // a ref's slashes must be encoded
		s.commit(w, r, repository, rest)
	case kind == "git":
		s.tree(w, repository, s.folderOf(repository, path.Base(rest)), r.URL.Query().Has("recursive"))
	case kind == "contents" && strings.Contains(r.Header.Get("Accept"), "raw"):
		s.file(w, s.folderOf(repository, r.URL.Query().Get("ref"))+"/"+rest)
	default:
		refuse(w, http.StatusNotFound, "Not Found")
	}
}

func (s Server) commit(w http.ResponseWriter, r *http.Request, repository, ref string) {
	if _, err := fs.Stat(s.Files, repository+"/"+ref); err != nil {
		refuse(w, http.StatusUnprocessableEntity, "No commit found for SHA: "+ref)
	} else if sha := SHA(repository + "/" + ref); strings.HasSuffix(r.Header.Get("Accept"), ".sha") {
		fmt.Fprint(w, sha)
	} else {
		reply(w, http.StatusOK, map[string]string{"sha": sha})
	}
}

func (s Server) file(w http.ResponseWriter, name string) {
	data, err := fs.ReadFile(s.Files, name)
	if err != nil {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	_, _ = w.Write(data) // the client's test notices
}

func (s Server) tree(w http.ResponseWriter, repository, folder string, recursive bool) {
	_, truncated := s.marker(repository, "truncated")
	truncated = truncated && recursive && path.Dir(folder) == repository
	entries := []map[string]string{}
	err := fs.WalkDir(s.Files, folder, func(name string, entry fs.DirEntry, err error) error {
		below := strings.TrimPrefix(name, folder+"/")
		if err == nil && name != folder && !truncated && (recursive || !strings.Contains(below, "/")) {
			kind := map[bool]string{true: "tree", false: "blob"}[entry.IsDir()]
			entries = append(entries, map[string]string{"path": below, "type": kind, "sha": SHA(name)})
		}
		return err
	})
	if err != nil {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	reply(w, http.StatusOK, map[string]any{"sha": SHA(folder), "tree": entries, "truncated": truncated})
}
