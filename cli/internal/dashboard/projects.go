package dashboard

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint"
	"safety-net/core/checkpoint/history"
	"safety-net/core/guard"
	"safety-net/core/host"
	"safety-net/core/host/place"
	"safety-net/core/policy"
	"safety-net/core/support/show"
)

// project is a folder that the dashboard can show. The browser knows it by its
// id alone, so no request can point the dashboard at a folder of its choosing.
type project struct{ ID, Root, Name string }

// projects are the one that the dashboard was started in, those in which
// agents have worked, and those chosen in the folder dialog.
type projects struct {
	host  *host.Host
	start project

	mutex sync.Mutex
	known map[string]project
}

func newProjects(h *host.Host, dir string) *projects {
	p := &projects{host: h, known: map[string]project{}}
	start, places := p.addAround(dir)
	p.start = start
	p.list(places)
	return p
}

// addAround adds the project that a folder lies in, or else the home folder.
func (p *projects) addAround(dir string) (project, *place.Map) {
	places := guard.Locate(p.host, call.Call{Dir: dir})
	return p.add(cmp.Or(places.Project, places.Home, dir)), places
}

// digest is a short name for a text.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func (p *projects) add(root string) project {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	added := project{digest(root), root, show.Path(p.host, root)}
	p.known[added.ID] = added
	return added
}

// open finds a project by its id. The empty id is the one that the dashboard was started in.
func (p *projects) open(id string) (project, *place.Map, error) {
	p.mutex.Lock()
	found, ok := p.known[cmp.Or(id, p.start.ID)]
	p.mutex.Unlock()
	if !ok {
		return found, nil, errNoProject
	}
	places := guard.Locate(p.host, call.Call{Root: found.Root, Dir: found.Root})
	if found.IsGone() && !slices.Contains(checkpoint.Roots(places), found.Root) {
		return found, nil, errNoProject
	}
	return found, places, nil
}

const errNoProject = conflict("That project is not known, or its folder is gone and has no checkpoints.")

// IsGone reports whether the folder has been deleted or moved.
func (p project) IsGone() bool {
	info, err := os.Stat(p.Root)
	return err != nil || !info.IsDir()
}

// history is that of the project's work tree. A folder that is gone, or is no project,
// has only what is kept under its own name, and never that of a repository around it.
func (p project) history(places *place.Map) *history.History {
	if p.IsGone() || places.Project != p.Root {
		return history.Exactly(places.Host, p.Root, p.Root)
	}
	return history.Of(places.Host, places.Project, policy.Load(places))
}

// Short is the name of the project's own folder.
func (p project) Short() string { return path.Base(p.Name) }

// list leaves out a folder that is gone, unless its checkpoints can bring it back.
func (p *projects) list(places *place.Map) []project {
	roots := checkpoint.Roots(places)
	for _, root := range roots {
		p.add(root)
	}
	p.mutex.Lock()
	all := slices.SortedFunc(maps.Values(p.known), func(a, b project) int { return cmp.Compare(a.Name, b.Name) })
	p.mutex.Unlock()
	return slices.DeleteFunc(all, func(p project) bool { return p.IsGone() && !slices.Contains(roots, p.Root) })
}
