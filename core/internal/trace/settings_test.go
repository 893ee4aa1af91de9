package trace

import (
	"strings"
	"testing"

	"safety-net/core/support/word"
)

func TestAnAddressKeepsOnlyItsHostAndDatabase(t *testing.T) {
	for value, want := range map[string]string{
		"postgres://me:hunter2@db1:5432/shop":        "postgres://#@db1:5432/shop",
		"postgres://me:hun@ter/2@db1/shop":           "postgres://#@db1/shop",
		"postgres://db1/shop?password=hunter2":       "postgres://#@db1/shop?#",
		"Server=db1;Database=shop;Password=hunter2":  "host=db1 dbname=shop password=#",
		"postgres://me:12?ter=2@db1/shop":            "#",
		"redis://me:hunter2":                         "#",
		"https://hooks.example.com/services/hunter2": "#",
		"hunter2": "#",
	} {
		if got := strings.ReplaceAll(WithoutCredential(value), word.Credential, "#"); got != want {
			t.Errorf("%s gives %s, want %s", value, got, want)
		}
	}
}
