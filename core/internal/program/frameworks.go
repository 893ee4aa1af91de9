package program

import (
	"slices"
	"strings"
	"unicode"

	"safety-net/core/internal/ascii"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/script"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/program/destination"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// runAs reports what a script does that is a well-known tool, such as manage.py.
func (c command) runAs(name string, args []string) {
	tool := *c.Invocation
	tool.Name, tool.Args = name, args
	matchOperations(&tool, name)
	c.frameworkCode(name, args)
}

// frameworkCode traces the code or the tasks that a web framework is asked to run.
func (c command) frameworkCode(name string, args []string) {
	if word.In(name, "rails rake") {
		c.rakeTasks(name, args)
	}
	var language *script.Language
	c.parsed = option.Parse(args, "-c|--command|--execute= -e|--environment=", 0)
	code := c.Value("-c")
	switch action := c.Operand(0); {
	case name == "rails" && word.In(action, "runner r console c"):
		language, code = script.Ruby, strings.TrimPrefix(c.Operand(1), "-")
	case name == "artisan" && action == "tinker":
		language = script.PHP
	case word.In(name, "manage.py django-admin") && strings.HasPrefix(action, "shell"):
		language = script.Python
	case name == "artisan" && action == "key:generate" && c.replacesAppKey():
		perform(c.Process, name, effect.ReplaceKeys, effect.Target{Name: "APP_KEY"})
		return
	default:
		return
	}
	if code == "" && c.HasInput() {
		code = c.FillIn(c.Input())
	}
	if code != "" {
		c.runInline(programIn(language, nil), code)
	}
	if c.Has("--sandbox") || !emptiesModel(code) && !changesModel(code) {
		return
	}
	line := catalog.Read(name, args)
	for _, target := range destination.Complete(c.Process, name, line, line.Target(c.LookupEnv)) {
		if emptiesModel(code) {
			perform(c.Process, name, effect.WipeTable, target)
		}
		perform(c.Process, name, effect.ChangeData, target)
	}
}

// prisma empties the shadow database that it is given, which does harm if that is the real one.
func prisma(c command) {
	if shadow := c.Value("--shadow-database-url"); shadow != "" && !c.line().ChangesNothing() {
		_, target := effect.ParseConnection(shadow)
		_, written, _ := strings.Cut(c.Step.Text, "--shadow-database-url")
		written = strings.TrimLeft(written, `= "${`)
		isSame := func(own effect.Target) bool { return own.Host == target.Host && own.Database == target.Database }
		if word.In(written[:ascii.NameLength(written)], "DATABASE_URL DIRECT_URL") ||
			target.Database != "" && slices.ContainsFunc(destination.OfPrisma(c.Process), isSame) {
			c.PerformOn(effect.ResetDatabase, target)
		}
		c.PerformOn(effect.ChangeData, target)
	}
	c.service()
}

// replacesAppKey reports whether Laravel's key:generate finds a key, without which the
// data that it has encrypted cannot be read.
func (c command) replacesAppKey() bool {
	settings, _ := c.Configuration(".env")
	for name, value := range secret.Settings(settings) {
		if name == "APP_KEY" && value != "" {
			return !c.Has("--show --help --env")
		}
	}
	return false
}

// changesModel reports whether code calls a method with which an ORM writes.
func changesModel(code string) bool {
	const writes = "save update update_all update_column update_columns update_attribute create insert insert_all " +
		"upsert destroy destroy_all destroy_by delete delete_all delete_by bulk_create bulk_update get_or_create " +
		"update_or_create find_or_create_by forceDelete updateOrCreate firstOrCreate"
	calls := strings.Split(strings.NewReplacer("->", ".", "::", ".").Replace(code), ".")
	return slices.ContainsFunc(calls[1:], func(call string) bool { return word.In(call[:ascii.NameLength(call)], writes) })
}

// emptiesModel reports whether code has an ORM delete all rows of a model, as
// User.delete_all does and user.posts.delete_all does not.
func emptiesModel(code string) bool {
	const calls = ".delete_all .destroy_all .all.delete_all .all.destroy_all .objects.all().delete() " +
		"::truncate() ::query()->delete() ::query()->truncate()"
	for expression := range strings.FieldsFuncSeq(code, func(r rune) bool { return r == ';' || unicode.IsSpace(r) }) {
		expression = strings.TrimPrefix(expression, "print(")
		for call := range strings.FieldsSeq(calls) {
			receiver, _, found := strings.Cut(expression, call)
			model := receiver[strings.LastIndexAny(receiver, `:\`)+1:]
			if found && model != "" && unicode.IsUpper(rune(model[0])) && !strings.ContainsAny(receiver, `.("'`) {
				return true
			}
		}
		if strings.HasPrefix(expression, "DB::table(") && strings.Count(expression, "->") == 1 &&
			(strings.HasSuffix(expression, "->truncate()") || strings.HasSuffix(expression, "->delete()")) {
			return true
		}
	}
	return false
}
