// Package fetch gets rulebooks from GitHub. It is the only code of the rule
// commands that uses the network, and the hook does not link it.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-github/v60/github"

	"safety-net/core/policy/rulebook"
	"safety-net/core/support/version"
)

const (
	publicAPI = "https://api.github.com"
	publicRaw = "https://raw.githubusercontent.com"
	folder    = ".cc-safety-net/rules"
)

// Config says which GitHub to use. Its zero value is github.com, anonymously.
type Config struct {
	API   string
	Token string
	// Raw serves public files without using up the API's rate limit.
	Raw string
	// Progress, if set, is told of each step, from any goroutine.
	Progress func(step string)
}

// FromEnvironment reads GITHUB_API_URL, and GITHUB_TOKEN or GH_TOKEN.
func FromEnvironment(getenv func(string) string) Config {
	token := cmp.Or(getenv("GITHUB_TOKEN"), getenv("GH_TOKEN"))
	return Config{API: getenv("GITHUB_API_URL"), Token: strings.TrimSpace(token)}
}

// Client is a [rulebook.Remote], with the budget of one run.
type Client struct {
	config Config
	github *github.Client
	// raw is apart because a client sends nothing more once it has seen the API's limit used up.
	raw *github.Client
	// fault is why the configuration cannot be used. Local sources never meet it.
	fault error

	resolving sync.Mutex
	resolved  map[rulebook.Source]resolution
}

type resolution struct {
	commit rulebook.Commit
	err    error
}

// New prepares a client.
func New(config Config) *Client {
	config.API = strings.TrimRight(cmp.Or(config.API, publicAPI), "/")
	if config.API == publicAPI {
		config.Raw = cmp.Or(config.Raw, publicRaw)
	}
	c := &Client{config: config, resolved: map[rulebook.Source]resolution{}}
	api, err := url.Parse(config.API + "/")
	if err != nil || !secure(api) {
		c.fault = errors.New("GITHUB_API_URL must be an https address, such as https://github.example.com/api/v3")
		return c
	}
	budgeted := &http.Client{Transport: &transport{api: api, token: config.Token}, Timeout: requestTimeout}
	c.github, c.raw = github.NewClient(budgeted), github.NewClient(budgeted)
	c.github.BaseURL = api
	c.github.UserAgent, c.raw.UserAgent = "safety-net/"+version.Number, "safety-net/"+version.Number
	return c
}

func (c *Client) progress(format string, values ...any) {
	if c.config.Progress != nil {
		c.config.Progress(fmt.Sprintf(format, values...))
	}
}

// Resolve implements [rulebook.Remote].
func (c *Client) Resolve(ctx context.Context, s rulebook.Source) (rulebook.Commit, error) {
	if c.fault != nil {
		return rulebook.Commit{}, c.fault
	}
	// All the rulebooks of a repository share one commit.
	s.Name = ""
	c.resolving.Lock()
	defer c.resolving.Unlock()
	found, ok := c.resolved[s]
	if !ok {
		c.progress("Looking up %s", s.Repository())
		found.commit, found.err = c.resolve(ctx, s)
		c.resolved[s] = found
		if found.err == nil {
			c.resolved[found.commit.Source] = found
		}
	}
	return found.commit, found.err
}

func (c *Client) resolve(ctx context.Context, s rulebook.Source) (commit rulebook.Commit, err error) {
	if s.Ref == "" {
		if s, err = c.describe(ctx, s); err != nil {
			return commit, err
		}
	}
	// GitHub wants a ref's slashes encoded, which the library's own call does not do.
	address := "repos/" + s.Repository() + "/commits/" + url.PathEscape(s.Ref)
	body, response, err := get(capped(ctx, 256<<10), c.github, address, "application/vnd.github.sha")
	sha := string(body)
	if err != nil {
		return commit, c.explain(err, s.Repository()+" at "+s.Ref)
	}
	if decoded, err := hex.DecodeString(sha); err != nil || len(decoded) < 20 {
		return commit, fmt.Errorf("GitHub's answer for %s at %s is not a commit id", s.Repository(), s.Ref)
	}
	if redirected := response.Request.Response != nil; redirected {
		s, err = c.describe(ctx, s)
	}
	return rulebook.Commit{Source: s, SHA: sha}, err
}

// describe fills in a repository's present name, and its default branch if no ref is set.
func (c *Client) describe(ctx context.Context, s rulebook.Source) (rulebook.Source, error) {
	repository, _, err := c.github.Repositories.Get(capped(ctx, 512<<10), s.Owner, s.Repo)
	if err != nil {
		return s, c.explain(err, s.Repository())
	}
	now, ok := rulebook.ParseRepository(repository.GetFullName())
	if ok && !strings.EqualFold(now.Repository(), s.Repository()) {
		s.Owner, s.Repo = now.Owner, now.Repo
	}
	s.Ref = cmp.Or(s.Ref, repository.GetDefaultBranch())
	if !rulebook.IsRef(s.Ref) {
		const remedy = "choose a ref with --ref"
		return s, fmt.Errorf("the default branch of %s cannot be written in a source; %s", s.Repository(), remedy)
	}
	return s, nil
}

// List implements [rulebook.Remote].
func (c *Client) List(ctx context.Context, at rulebook.Commit) ([]string, error) {
	c.progress("Listing the rulebooks of %s", at.Repository())
	tree, err := c.tree(ctx, at, at.SHA, true)
	prefix := folder + "/"
	// GitHub stops at 100,000 entries, which is more than we take.
	if tree.GetTruncated() || errors.As(err, new(tooLargeError)) {
		prefix = ""
		tree, err = c.rulesTree(ctx, at)
	}
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range tree.Entries {
		rest, inside := strings.CutPrefix(entry.GetPath(), prefix)
		name, isBook := strings.CutSuffix(rest, "/rulebook.json")
		if inside && isBook && entry.GetType() == "blob" && rulebook.IsName(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func (c *Client) tree(ctx context.Context, at rulebook.Commit, sha string, recursive bool) (*github.Tree, error) {
	tree, _, err := c.github.Git.GetTree(capped(ctx, 16<<20), at.Owner, at.Repo, url.PathEscape(sha), recursive)
	if err != nil {
		return nil, c.explain(err, "the list of files in "+at.Repository())
	}
	return tree, nil
}

// rulesTree walks down to the rulebooks, in a repository too large to be listed at once.
func (c *Client) rulesTree(ctx context.Context, at rulebook.Commit) (*github.Tree, error) {
	remedy := "name each rulebook as " + at.Repository() + "#" + at.Ref + "/NAME"
	tooLarge := fmt.Errorf("GitHub cut short the list of files in %s; %s", at.Repository(), remedy)
	sha := at.SHA
	for name := range strings.SplitSeq(folder, "/") {
		tree, err := c.tree(ctx, at, sha, false)
		if err != nil {
			return nil, err
		}
		isNextFolder := func(e *github.TreeEntry) bool { return e.GetPath() == name && e.GetType() == "tree" }
		found := slices.IndexFunc(tree.Entries, isNextFolder)
		if found < 0 && tree.GetTruncated() {
			return nil, tooLarge
		}
		if found < 0 {
			return &github.Tree{}, nil
		}
		sha = tree.Entries[found].GetSHA()
	}
	tree, err := c.tree(ctx, at, sha, true)
	if err == nil && tree.GetTruncated() {
		return nil, tooLarge
	}
	return tree, err
}

// Download implements [rulebook.Remote].
func (c *Client) Download(ctx context.Context, at rulebook.Commit, name string) ([]byte, error) {
	c.progress("Downloading %s", name)
	path := folder + "/" + name + "/rulebook.json"
	ctx = capped(ctx, 4<<20)
	var body []byte
	var err error
	anonymous := c.config.Token == "" && c.config.Raw != ""
	if anonymous {
		body, _, err = get(ctx, c.raw, strings.Join([]string{c.config.Raw, at.Repository(), at.SHA, path}, "/"), "*/*")
	}
	// For a symbolic link, only the API sends the file instead of its name.
	if !anonymous || err == nil && !bytes.ContainsRune(body, '{') {
		address := fmt.Sprintf("repos/%s/contents/%s?ref=%s", at.Repository(), path, at.SHA)
		body, _, err = get(ctx, c.github, address, "application/vnd.github.raw+json")
	}
	if err != nil {
		return nil, c.explain(err, fmt.Sprintf("%s in %s at %s", path, at.Repository(), at.Ref))
	}
	return body, nil
}

func get(ctx context.Context, client *github.Client, address, mediaType string) ([]byte, *github.Response, error) {
	request, err := client.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Accept", mediaType)
	var body bytes.Buffer
	response, err := client.Do(ctx, request, &body)
	return body.Bytes(), response, err
}
