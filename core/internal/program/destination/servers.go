package destination

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

// servers are the clients that use the machine that they run on, unless told otherwise.
var servers = []finder{
	{"psql pgcli createdb dropdb pg_restore", postgres},
	{"mysql mariadb mycli mysqladmin mariadb-admin mysqlimport", mysql},
	{"mongosh mongo mongorestore mongoimport redis-cli valkey-cli keydb-cli pg_dropcluster cqlsh cypher-shell sqlcmd " +
		"kind k3d minikube colima lando ddev", here},
	{"clickhouse-client clickhouse", clickHouse},
	{"docker docker-compose sail", dockerEngine},
	{"podman podman-compose nerdctl finch", podmanEngine},
	{"supabase", supabase},
	{"wrangler", wrangler},
}

func here(s search) []effect.Target {
	s.target.Local = true
	return one(s.target)
}

func postgres(s search) []effect.Target {
	t := s.target.Or(effect.Target{Host: s.variable("PGHOSTADDR"), Context: s.variable("PGSERVICE")})
	for _, text := range []string{s.line.Value("-d --dbname @1"), s.line.Value("--maintenance-db")} {
		if _, service, found := strings.Cut(text, "service="); found {
			t.Context = service[:strings.IndexAny(service+" ", " &")]
		}
	}
	if t.Context != "" {
		services := s.read(cmp.Or(s.variable("PGSERVICEFILE"), s.Home()+"/.pg_service.conf"))
		t = t.Or(effect.Target{Host: setting(services, t.Context, "host"), Database: setting(services, t.Context, "dbname")})
	}
	t.Local = t.Context == ""
	return one(t)
}

func mysql(s search) []effect.Target {
	t, file := s.target, s.line.Value("--defaults-file --defaults-extra-file")
	for _, name := range []string{cmp.Or(file, s.Home()+"/.my.cnf"), "/etc/mysql/my.cnf", "/etc/my.cnf"} {
		text := s.read(name)
		t.Host = cmp.Or(t.HostName(), setting(text, s.tool, "host"), setting(text, "client", "host")) +
			t.Host[len(t.HostName()):]
	}
	// What a login path or a group of options names cannot be seen.
	t.Local = s.line.Value("--login-path --defaults-group-suffix") == "" && (file == "" || s.Exists(file))
	return one(t)
}

func clickHouse(s search) []effect.Target {
	t := s.target.Or(effect.Target{Host: s.variable("CLICKHOUSE_HOST")})
	t.Local = !s.line.Has("--config|--config-file|-C|--connection") && !s.Exists(s.Home()+"/.clickhouse-client")
	return one(t)
}

// dockerEngine follows a context to the engine's address.
func dockerEngine(s search) []effect.Target {
	t, folder := s.target, cmp.Or(s.variable("DOCKER_CONFIG"), s.Home()+"/.docker")
	if t.Name == "" && s.line.Has("down") && s.line.Has("-v|--volumes") {
		s.target.Name = s.composeProject()
		t = s.target
	}
	if t.Host != "" && t.Context == "" {
		return one(t)
	}
	context := cmp.Or(t.Context, s.selected.Context, s.field(folder+"/config.json", "currentContext"), "default")
	if context == "default" {
		return here(s)
	}
	id := sha256.Sum256([]byte(context))
	address := s.field(folder+"/contexts/meta/"+hex.EncodeToString(id[:])+"/meta.json", "Endpoints.docker.Host")
	_, endpoint := effect.ParseConnection(address)
	isSocket := strings.HasPrefix(address, "unix://") || strings.HasPrefix(address, "npipe://")
	if isSocket || address == "" && word.In(context, "desktop-linux colima orbstack rancher-desktop") {
		return here(s)
	}
	t.Context, t.Host = context, endpoint.Host
	return one(t)
}

// composeProject is the name that Compose's files give a project, and with it its volumes.
func (s search) composeProject() string {
	name := s.loading(cmp.Or(s.line.Value("--env-file"), ".env")).variable("COMPOSE_PROJECT_NAME")
	files := cmp.Or(s.line.Value("-f --file"), "compose.yaml compose.yml docker-compose.yaml docker-compose.yml")
	for file := range strings.FieldsSeq(files) {
		var config struct{ Name string }
		if yaml.Unmarshal([]byte(s.read(file)), &config) == nil && !strings.Contains(config.Name, "$") {
			name = cmp.Or(name, config.Name)
		}
	}
	return name
}

func podmanEngine(s search) []effect.Target {
	t := s.target.Or(s.selected).Or(effect.Target{Context: s.variable("CONTAINER_CONNECTION")})
	stored := s.field(s.Home()+"/.config/containers/podman-connections.json", "Connection.Default")
	if t.Context == "" && !strings.HasPrefix(stored, "podman-machine") {
		t.Context = stored
	}
	t.Local = t.Context == ""
	return one(t)
}

// supabase works on its containers here, or on the project that is linked.
func supabase(s search) []effect.Target {
	isHosted := s.line.Has("--linked|push|repair|deploy|secrets|--project-ref") && !s.line.Has("--local")
	if !isHosted {
		return here(s)
	}
	linked := s.inFolderWith("supabase").read("supabase/.temp/project-ref")
	s.target.Context = cmp.Or(s.target.Context, s.selected.Context, strings.TrimSpace(linked))
	return one(s.target)
}

// wrangler keeps a copy of each database here, and uses that unless it is told not to.
func wrangler(s search) []effect.Target {
	if s.line.Has("d1") && s.line.Has("execute|migrations") && !s.line.Has("--remote") {
		s.target.Context, s.target.Database = "", "" // Those name the hosted one.
		return here(s)
	}
	if s.wranglerUsesLocalStorage() {
		return one(effect.Target{Host: "localhost", Name: s.target.Name})
	}
	if s.target.Context != "" || s.target.Name != "" {
		return one(s.target)
	}
	config := s.line.Value("-c --config")
	inJSON := func(path string) string {
		return cmp.Or(s.field(cmp.Or(config, "wrangler.json"), path), s.field("wrangler.jsonc", path))
	}
	toml := s.read(cmp.Or(config, "wrangler.toml"))
	s.target.Name = cmp.Or(setting(toml, "", "name"), inJSON("name"))
	// The top level of the settings has no name as an environment, but often tells the worker which it is.
	// For Pages, the branch decides.
	if !s.line.Has("pages") {
		s.target.Alias = cmp.Or(setting(toml, "vars", "ENVIRONMENT"), inJSON("vars.ENVIRONMENT"))
	}
	return one(s.target)
}

// wranglerUsesLocalStorage reports whether a command on keys or objects goes to the emulator. That
// has been the default since version 4, and before it the default was the hosted service.
func (s search) wranglerUsesLocalStorage() bool {
	startsWith := func(path ...string) bool { return s.line.StartsWith(path, false) }
	isStorage := startsWith("kv", "key") || startsWith("kv", "bulk") || startsWith("r2", "object")
	if !isStorage || s.line.Has("--remote*|--local=*|--no-local|false") || strings.Contains(s.Step.Text, "wrangler@") {
		return false
	}
	const manifest = "node_modules/wrangler/package.json"
	major, _, _ := strings.Cut(s.inFolderWith(manifest).field(manifest, "version"), ".")
	version, err := strconv.Atoi(major)
	return err == nil && version >= 4
}
