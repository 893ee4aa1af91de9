package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/option"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// composeConfig prints the credentials of a .env file that the Compose files
// take in, whole or by name. Scripts use it to check those files.
func composeConfig(c command) {
	const printsNoSettings = "-q --quiet --services --volumes --networks --images --models --profiles --hash --variables " +
		"--no-interpolate --no-env-resolution -o --output --help"
	if c.Remote() || !c.TracesInFull() || c.Has("--env-file") || option.Parse(c.From(1), "", 0).Has(printsNoSettings) {
		return
	}
	names := c.Values("-f")
	if len(names) == 0 {
		names = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}
	}
	var words []string
	for _, name := range names {
		text, _ := c.Peek(name)
		words = append(words, composeWords(text)...)
	}
	file := path.Join(path.Dir(names[0]), ".env")
	whole := slices.Contains(words, "env_file") && (slices.Contains(words, file) || slices.Contains(words, "./"+file))
	settings, _ := c.Disk().Text(c.Resolve(file)) // a missing file sets nothing
	for name, value := range secret.Settings(settings) {
		c.Spend(1 + len(words)/256)
		if secret.Variable(name, value) && (whole || slices.Contains(words, "$"+name)) {
			c.Print(name + ": " + word.Credential + "\n")
		}
	}
}

// composeWords splits a Compose file, less its comments, and spells ${NAME} as $NAME.
func composeWords(text string) (words []string) {
	for line := range strings.Lines(strings.NewReplacer("$$", " ", "${", " $", "$", " $").Replace(text)) {
		line, _, _ = strings.Cut(line, "#")
		words = append(words, strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n:=,[]}\"'", r) })...)
	}
	return words
}
