package destination

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// frameworks find their database in the project's files.
var frameworks = []finder{
	{"rails rake", rails},
	{"artisan", laravel},
	{"console symfony", symfony},
	{"prisma", prisma},
	{"mix", ecto},
	{"sequelize sequelize-cli", sequelize},
	{"alembic", alembic},
	{"manage.py django-admin flask hanami ace drizzle-kit knex typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm " +
		"mikro-orm diesel sqlx cargo sea-orm-cli dbmate goose node-pg-migrate", fromDotenv},
}

// loading adds the variables of environment files, of which the first outranks the others.
func (s search) loading(files ...string) search {
	slices.Reverse(files)
	s.Process = s.WithSettingsOf(false, files...)
	return s
}

// resolved is the command's target, with what the files that were loaded add to it.
func (s search) resolved() effect.Target { return s.target.Or(s.line.Target(s.LookupEnv)) }

// address is the database in the first of these variables that is set.
func (s search) address(names string) effect.Target {
	for name := range strings.FieldsSeq(names) {
		if value := s.variable(name); value != "" {
			return connectedTo(value)
		}
	}
	return effect.Target{}
}

func connectedTo(address string) effect.Target {
	_, target := effect.ParseConnection(address)
	if address != "" && (target.Host+target.Database == "" || word.StartsUnknown(address)) {
		return effect.Target{Host: word.Given, Database: word.Given}
	}
	return target
}

// separateSettings is the database of a project that names its host and its name apart.
func (s search) separateSettings() effect.Target {
	return effect.Target{
		Host:     cmp.Or(s.variable("DB_HOST"), s.variable("DATABASE_HOST"), s.variable("POSTGRES_HOST")),
		Database: cmp.Or(s.variable("DB_DATABASE"), s.variable("DB_NAME"), s.variable("DATABASE_NAME")),
	}
}

// fromDotenv is for tools whose configuration is code, which by convention reads .env.
func fromDotenv(s search) []effect.Target {
	files := []string{".env"}
	if environment := s.target.Context; environment != "" {
		files = []string{".env." + environment, ".env"}
	}
	s = s.loading(files...)
	t := s.resolved()
	if t.HostName() == "" && t.Database == "" {
		t = t.Or(s.address("DATABASE_URL SQLALCHEMY_DATABASE_URI POSTGRES_URL DB_URL")).Or(s.separateSettings())
	}
	return one(t)
}

func alembic(s search) []effect.Target {
	config := s.read(cmp.Or(s.line.Value("-c --config"), "alembic.ini"))
	address := setting(config, cmp.Or(s.target.Context, "alembic"), "sqlalchemy.url")
	targets := fromDotenv(s)
	if address == "" || strings.HasPrefix(address, "driver://") { // That is what a new project has.
		return targets
	}
	// Whether env.py takes the address from the file or from a variable is not known.
	stored := connectedTo(withoutPassword(address))
	if targets[0].Host+targets[0].Database == "" {
		return one(stored)
	}
	return append(targets, stored)
}

// withoutPassword makes a word of an address that a file of settings gives.
func withoutPassword(address string) string {
	if strings.Contains(address, "@") {
		return trace.WithoutCredential(address)
	}
	return address
}

// prisma has the schema say which variables hold its addresses. A migration uses the direct one.
func prisma(s search) []effect.Target {
	if s.line.Value("--url") != "" {
		return one(s.target)
	}
	name := cmp.Or(s.line.Value("--schema"), "prisma/schema.prisma")
	schema := cmp.Or(s.read(name), s.read(name+"/schema.prisma"), s.read("schema.prisma"))
	s = s.loading(".env", path.Dir(name)+"/.env")
	var targets []effect.Target
	for _, key := range []string{"url", "directUrl"} {
		source := setting(schema, "*", key)
		if variable, isVariable := strings.CutPrefix(source, "env("); isVariable {
			targets = append(targets, s.address(strings.Trim(variable, `")`)))
		} else if source != "" {
			targets = append(targets, connectedTo(withoutPassword(source)))
		}
	}
	if targets == nil {
		return one(s.resolved())
	}
	return targets
}

// laravel reads .env.testing in place of .env. Where that file is missing, --env=testing
// selects nothing, and the command wipes the database in .env.
func laravel(s search) []effect.Target {
	file := ".env." + s.target.Context
	hasOwnFile := s.target.Context != "" && s.Exists(file)
	if !hasOwnFile {
		file = ".env"
	}
	usual, isGiven := s.loading(".env").variable("DB_DATABASE"), s.variable("DB_DATABASE") != ""
	s = s.loading(file)
	t := s.address("DB_URL DATABASE_URL").Or(s.resolved())
	t.Local = t.Local || s.Exists(file) || s.variable("DB_CONNECTION") == "sqlite" // The default host is 127.0.0.1.
	isOwn := hasOwnFile && !isGiven && t.Database != usual && t.Database == s.variable("DB_DATABASE")
	t.ForTests = t.Context == "testing" && isOwn
	return one(t)
}

func symfony(s search) []effect.Target {
	environment := cmp.Or(s.target.Context, s.loading(".env.local", ".env").variable("APP_ENV"), "dev")
	files := []string{".env." + environment + ".local", ".env." + environment, ".env.local", ".env"}
	if environment == "test" {
		files = slices.Delete(files, 2, 3)
	}
	t := s.loading(files...).resolved()
	t.Context = environment
	t.ForTests = environment == "test" && strings.Contains(s.read("config/packages/doctrine.yaml"), "dbname_suffix")
	return one(t)
}

func ecto(s search) []effect.Target {
	t := s.target
	if t.Host+t.Database != "" {
		return one(t)
	}
	config := s.read("config/" + cmp.Or(t.Context, "dev") + ".exs")
	t.Host, t.Database = setting(config, "*", "hostname"), setting(config, "*", "database")
	t.Local = setting(config, "*", "url") == ""
	t.ForTests = t.Context == "test"
	return one(t)
}

func sequelize(s search) []effect.Target {
	environment := cmp.Or(s.target.Context, "development")
	config := gjson.Parse(s.read(cmp.Or(s.line.Value("--config"), "config/config.json")))
	section := config.Get(gjson.Escape(environment))
	if !section.IsObject() || s.line.Value("--url") != "" {
		return fromDotenv(s)
	}
	if variable := section.Get("use_env_variable").Str; variable != "" {
		return one(s.target.Or(s.loading(".env").address(variable)))
	}
	name := cmp.Or(section.Get("database").Str, section.Get("storage").Str)
	isOwn := name != config.Get("development.database").Str
	stored := effect.Target{Host: word.Literal(section.Get("host").Str), Database: word.Literal(name), Local: true}
	stored.ForTests = environment == "test" && isOwn
	return one(connectedTo(withoutPassword(section.Get("url").Str)).Or(stored).Or(s.target))
}

// OfPrisma lists the databases of the project's schema.
func OfPrisma(p trace.Process) []effect.Target {
	return prisma(search{Process: p, tool: "prisma", line: catalog.Read("prisma", nil)})
}
