// Package githubtest answers like the parts of GitHub's REST API that rulebooks
// need, for tests.
package githubtest

import (
	"cmp"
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
//	empty      makes it answer that it has no commit
//
// A folder that holds .git is a submodule. Files are also served as
// raw.githubusercontent.com does, below /raw.
type Server struct{ Files fs.FS }

// Revoked is a token that is refused everywhere. Any other is somebody's.
const Revoked = "revoked"

func (s Server) marker(repository, name string) (string, bool) {
	data, err := fs.ReadFile(s.Files, repository+"/"+name)
	return strings.TrimSpace(string(data)), err == nil
}

// SHA is the id of the commit, tree or repository in a folder of Files.
func SHA(folder string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(folder))) }

func (s Server) folderOf(within, sha string) (found string) {
	_ = fs.WalkDir(s.Files, within, func(name string, _ fs.DirEntry, err error) error {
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
	reply(w, status, map[string]string{
		"message": message, "documentation_url": "https://docs.github.com/rest", "status": fmt.Sprint(status),
	})
}

func (s Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address := r.URL.EscapedPath()
	if below, byID := strings.CutPrefix(address, "/repositories/"); byID {
		id, _, _ := strings.Cut(below, "/")
		address = "/repos/" + s.folderOf(".", id) + below[len(id):]
	}
	parts := append(strings.SplitN(strings.TrimPrefix(address, "/"), "/", 5), "", "", "", "")
	raw, repository, kind, rest := parts[0] == "raw", parts[1]+"/"+parts[2], parts[3], parts[4]
	if s.turnsAway(w, r, repository, raw) {
		return
	}
	switch {
	case raw:
		s.rawFile(w, s.folderOf(repository, kind)+"/"+rest)
	case kind == "":
		reply(w, http.StatusOK, map[string]any{"full_name": repository, "default_branch": "main"})
	case kind == "commits" && !strings.Contains(rest, "/"): // a ref's slashes must be encoded
		s.commit(w, r, repository, strings.ReplaceAll(rest, "%2F", "/"))
	case kind == "git":
		s.tree(w, repository, s.folderOf(repository, path.Base(rest)), r.URL.Query().Has("recursive"))
	case kind == "contents" && strings.Contains(r.Header.Get("Accept"), "raw"):
		s.file(w, s.folderOf(repository, r.URL.Query().Get("ref"))+"/"+rest)
	default:
		refuse(w, http.StatusNotFound, "Not Found")
	}
}

// turnsAway answers a request that gets no further than the repository itself.
func (s Server) turnsAway(w http.ResponseWriter, r *http.Request, repository string, raw bool) bool {
	token, private := s.marker(repository, "private")
	moved, renamed := s.marker(repository, "renamed")
	_, limited := s.marker(repository, "limited")
	_, err := fs.Stat(s.Files, repository)
	switch given := r.Header.Get("Authorization"); {
	case given == "Bearer "+Revoked:
		refuse(w, http.StatusUnauthorized, "Bad credentials")
	case err != nil || private && given != "Bearer "+token:
		// GitHub does not reveal that a private repository exists.
		refuse(w, http.StatusNotFound, "Not Found")
	case limited && !raw:
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", "1700000000")
		refuse(w, http.StatusForbidden, "API rate limit exceeded")
	case renamed && !raw:
		address := strings.Replace(r.RequestURI, "repos/"+repository, "repositories/"+SHA(moved), 1)
		http.Redirect(w, r, address, http.StatusMovedPermanently)
	default:
		return false
	}
	return true
}

// commit takes a branch, a tag of either kind or an id, and always answers with the commit.
func (s Server) commit(w http.ResponseWriter, r *http.Request, repository, ref string) {
	folder := cmp.Or(s.folderOf(repository, ref), repository+"/"+ref)
	if _, empty := s.marker(repository, "empty"); empty {
		refuse(w, http.StatusConflict, "Git Repository is empty.")
	} else if _, err := fs.Stat(s.Files, folder); err != nil {
		refuse(w, http.StatusUnprocessableEntity, "No commit found for SHA: "+ref)
	} else if strings.HasSuffix(r.Header.Get("Accept"), ".sha") {
		fmt.Fprint(w, SHA(folder))
	} else {
		reply(w, http.StatusOK, map[string]string{"sha": SHA(folder)})
	}
}

// rawFile follows no link: it sends what git stores, which is the target's name.
func (s Server) rawFile(w http.ResponseWriter, name string) {
	if target, err := fs.ReadLink(s.Files, name); err == nil {
		fmt.Fprint(w, target)
	} else {
		s.file(w, name)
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
		if err != nil || name == folder || truncated {
			return err
		}
		kind, mode := s.kindOf(name, entry)
		relative := strings.TrimPrefix(name, folder+"/")
		entries = append(entries, map[string]string{"path": relative, "type": kind, "mode": mode, "sha": SHA(name)})
		if entry.IsDir() && (!recursive || kind == "commit") {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	reply(w, http.StatusOK, map[string]any{"sha": SHA(folder), "tree": entries, "truncated": truncated})
}

func (s Server) kindOf(name string, entry fs.DirEntry) (kind, mode string) {
	switch _, submodule := s.marker(name, ".git"); {
	case entry.Type() == fs.ModeSymlink:
		return "blob", "120000"
	case submodule:
		return "commit", "160000"
	case entry.IsDir():
		return "tree", "040000"
	}
	return "blob", "100644"
}
