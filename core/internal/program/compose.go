package program

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"safety-net/core/host/paths"
	"safety-net/core/internal/ascii"
	"safety-net/core/internal/option"
	"safety-net/core/internal/secret"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// composeConfig models `docker compose config`, which prints the Compose files with
// their settings filled in. A credential gets there from the .env file beside them,
// by name, or from a file that a service takes in whole.
func composeConfig(c command) {
	const printsNoSettings = "-q --quiet --services --volumes --networks --images --models --profiles --hash " +
		"--variables --no-interpolate --no-env-resolution -o --output --help"
	if c.Remote() || !c.TracesInFull() || c.Has("--env-file") || option.Parse(c.From(1), "", 0).Has(printsNoSettings) {
		return
	}
	documents, folder := c.composeDocuments()
	uses := composeUses{variables: map[string]bool{}}
	for _, document := range documents {
		uses.collect(document)
	}
	c.printCredentialsIn(paths.Child(folder, ".env"), func(name string) bool { return uses.variables[name] })
	for _, file := range uses.envFiles {
		c.printCredentialsIn(paths.Abs(folder, file), func(string) bool { return true })
	}
}

// composeDocuments reads a command's Compose files. The names in them start from the folder.
func (c command) composeDocuments() (documents []*yaml.Node, folder string) {
	names := c.Values("-f")
	if len(names) == 0 {
		names = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}
	}
	for _, name := range names {
		text, _ := c.Peek(name)
		// Compose merges all the documents of a file, and uses nothing of one that is broken.
		decoder := yaml.NewDecoder(strings.NewReader(text))
		for document := new(yaml.Node); decoder.Decode(document) == nil; document = new(yaml.Node) {
			documents = append(documents, document)
		}
	}
	return documents, c.Resolve(path.Dir(names[0]))
}

// credentialsOf names the variables of a Compose service that get a credential from a file.
func (c command) credentialsOf(service string) (names []string) {
	if c.Remote() || !c.TracesInFull() {
		return nil
	}
	documents, folder := c.composeDocuments()
	uses := composeUses{variables: map[string]bool{}}
	for _, document := range documents {
		var file struct{ Services map[string]yaml.Node }
		_ = document.Decode(&file) // A document of another shape has no services.
		definition := file.Services[service]
		uses.collect(&definition)
	}
	for _, file := range uses.envFiles {
		text, _ := c.Configuration(paths.Abs(folder, file))
		for name, value := range trace.Settings(text) {
			c.Spend(1)
			// An address is left out, since the service's own settings may point elsewhere.
			if value == word.Credential {
				names = append(names, name)
			}
		}
	}
	return names
}

// printCredentialsIn prints those credentials of an environment file that are shown.
func (c command) printCredentialsIn(file string, isShown func(name string) bool) {
	settings, _ := c.Disk().Text(c.Resolve(file)) // A missing file sets nothing.
	for name, value := range secret.Settings(settings) {
		c.Spend(1)
		if isShown(name) && secret.Variable(name, value) {
			c.Print(name + ": " + word.Credential + "\n")
		}
	}
}

// composeUses is what Compose files take from the environment.
type composeUses struct {
	variables map[string]bool
	envFiles  []string
}

// collect looks through a part of a document. It need not follow an alias, since it
// also comes to the anchor.
func (u *composeUses) collect(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		references := strings.Split(strings.ReplaceAll(node.Value, "$$", " "), "$")[1:]
		for _, reference := range references {
			reference = strings.TrimPrefix(reference, "{")
			u.variables[reference[:ascii.NameLength(reference)]] = true
		}
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			u.collectSetting(node.Content[i-1].Value, child)
		}
		u.collect(child)
	}
}

// collectSetting notes the files of env_file, which is a name, or a list of names
// and of mappings with a path.
func (u *composeUses) collectSetting(key string, value *yaml.Node) {
	var setting any
	if key != "env_file" || value.Decode(&setting) != nil {
		return
	}
	entries, isList := setting.([]any)
	if !isList {
		entries = []any{setting}
	}
	for _, entry := range entries {
		if fields, ok := entry.(map[string]any); ok {
			entry = fields["path"]
		}
		if name, ok := entry.(string); ok {
			u.envFiles = append(u.envFiles, name)
		}
	}
}
