package secret_test

import (
	"fmt"
	"strings"
	"testing"

	"safety-net/core/internal/secret"
)

func TestEntriesOfFilesAsPeopleSaveThem(t *testing.T) {
	const want = "[PORT=80 NAME=a b API_KEY (secret, set) TOKEN (secret, not set) DB=x://u:<redacted:DB>@h]"
	clean := "PORT=80\nNAME=\"a b\"\nAPI_KEY=hidden\nTOKEN=\nDB=x://u:hidden@h\n"
	for name, text := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark": "\uFEFF" + clean, "no last break": strings.TrimSuffix(clean, "\n"),
		"spaces": strings.ReplaceAll(clean, "=", " =\u00a0"), "comments": strings.ReplaceAll(clean, "\n", " # c\n\n# d\n"),
		"export": "export\t" + strings.ReplaceAll(clean, "\n", "\n  export "),
	} {
		if got := fmt.Sprint(secret.Entries(text)); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestNoEntryShowsASecret(t *testing.T) {
	for _, text := range []string{
		"NOTE=\"open\nAPI_KEY=hidden\nOTHER=\"x\"\n", "KEY=\"line\nhidden=hidden\"\n", "hidden\n",
		"OPTIONS=--password hidden\n", `CONFIG={"token":"hidden"}`, "SALT=hidden\n", "DSN=Server=h;Pwd=hidden;\n",
	} {
		if got := fmt.Sprint(secret.Entries(text)); strings.Contains(got, "hidden") {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestWithSetting(t *testing.T) {
	for _, c := range []struct{ text, name, value, want string }{
		{"", "A", "1", "A=1\n"},
		{"A=1", "B", "x y", "A=1\nB='x y'\n"},
		{"\uFEFFA = \"1\" # c\r\nKEY=k\r\n", "A", "it's", "\uFEFFA = \"it's\" # c\r\nKEY=k\r\n"},
		{"KEY=k\r\n", "B", "$HOME", "KEY=k\r\nB='$HOME'\r\n"},
		{"A=1\nexport A=2\n", "A", "", "A=\nexport A=\n"},
		{"API_KEY= # fill in\n", "API_KEY", "new", "API_KEY=new # fill in\n"},
		{"API_KEY=k\n", "API_KEY", "new", "holds a secret"},
		{"DB=x://u:p@h\n", "DB", "", "holds a secret"},
		{"", "A", "1\nAPI_KEY=", "line break"},
		{"", "A=1 B", "2", "not a name"},
		{"", "A", "<redacted:A>", "mask"},
		{"A='open\nKEY=k\n", "B", "x y", "not closed"},
	} {
		got, err := secret.WithSetting(c.text, c.name, c.value)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

// Whatever a file holds, its credentials lie within it in order, and adding a setting
// to it changes none of its bytes.
func FuzzSecretFiles(f *testing.F) {
	f.Add("# OLD=x\nexport A = \"b\nc\" # note\r\nURL=db://u:p@h/x\nstray\n")
	f.Add(`{"a": [{"token": "b", "port": 1}]}`)
	f.Add("[default]\nkey: 'value'\n- item\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{".env", "credentials"} {
			end := 0
			for _, m := range secret.Credentials(name, text) {
				if m.From < end || m.To <= m.From || m.To > len(text) {
					t.Fatalf("%s: %d to %d is out of place", name, m.From, m.To)
				}
				end = m.To
			}
		}
		secret.Entries(text)
		changed, err := secret.WithSetting(text, "ADDED_BY_THE_TEST", "1")
		if err == nil && !strings.Contains(text, "ADDED_BY_THE_TEST") && !strings.HasPrefix(changed, text) {
			t.Errorf("%q became %q", text, changed)
		}
	})
}
