package program

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// deployingHosts are the APIs of hosting platforms, whose paths name an app or a project.
const deployingHosts = "api.heroku.com api.vercel.com api.netlify.com api.render.com api.machines.dev api.fly.io " +
	"api.cloudflare.com api.supabase.com api.digitalocean.com run.googleapis.com management.azure.com"

// changeThroughAPI reports what a request that deletes nothing changes on a service.
func (c command) changeThroughAPI(r request, host, resource string) {
	method := strings.ToUpper(r.method)
	if method == "" && c.Name == "curl" && c.Has("-d --data-raw -F") && !c.Has("-G --get") {
		method = "POST"
	}
	if !word.In(method, "POST PUT PATCH") || isLocalHost(host) || word.StartsUnknown(host) {
		return
	}
	resource, _, _ = strings.Cut(resource, "?")
	segments := strings.Split(strings.Trim(resource, "/"), "/")
	last, target := strings.ToLower(segments[len(segments)-1]), effect.Target{Host: host}
	switch {
	case !word.In(host, deployingHosts):
		if method != "POST" || !c.onlyAsks(r, segments) {
			c.PerformOn(effect.ChangeData, target)
		}
	case word.In(last, "rotate roll regeneratekey regeneratekeys regeneratecredential"):
		c.PerformOn(effect.ReplaceKeys, target)
	case method == "PUT" && word.In(last, "env-vars secret-files appsettings connectionstrings"):
		c.PerformOn(effect.ReplaceConfiguration, target)
	case !strings.HasPrefix(last, "list") && !c.onlyAsks(r, segments):
		// Only what follows these words is a name. Another part of a path may be a token.
		for i, segment := range segments[1:] {
			if word.In(segments[i], "apps projects sites services scripts environments resourceGroups") {
				target.Context = strings.TrimPrefix(target.Context+"/"+segment, "/")
			}
		}
		target.Alias = gjson.Get(c.FillIn(r.body), "target").Str
		c.PerformOn(effect.Deploy, target)
	}
}

// onlyAsks reports whether a POST is one that services use for reading or for signing in.
func (c command) onlyAsks(r request, segments []string) bool {
	const reads = "search _search _msearch _count _mget _explain _analyze _sql query query_range queries lookup list " +
		"login signin sign-in auth oauth token session health validate preview graphql rpc mcp"
	if slices.Contains(segments, "graphql") && strings.Contains(c.FillIn(r.body), "mutation") {
		return false
	}
	isRead := func(segment string) bool { return word.In(strings.ToLower(segment), reads) }
	return segments[0] == "" || slices.ContainsFunc(segments, isRead)
}
