package checkpoint_test

import (
	"slices"
	"testing"

	"safety-net/core/internal/effect"
)

func TestAFileThatAnOptionOrOperandNamesIsKnownToChange(t *testing.T) {
	w := newRepository(t)
	for _, command := range []string{
		"git diff --output=a.txt", "git log -p --output a.txt", "git show --output a.txt HEAD",
		"git stash show -p --output=a.txt", "git archive -o a.txt HEAD", "git format-patch -1 --output=a.txt",
		"git bundle create a.txt --all", "git merge-file a.txt base theirs", "git config -f a.txt --unset user.name",
		"git config -f a.txt --replace-all user.name new old", "tar --delete -f a.txt member",
		"tar -tf x.tar --index-file=a.txt", "zip -d a.txt member", "zstd -o a.txt < src/b.txt",
	} {
		d := w.check(shell(command))
		changesIt := func(e effect.Effect) bool { return e.Kind.Changes() && e.Path == w.path("a.txt") }
		if d.ReadOnly() || !slices.ContainsFunc(d.Trace.Effects, changesIt) {
			t.Errorf("%s is not known to change a.txt", command)
		}
	}
	for _, command := range []string{"git diff", "git config user.name", "git config --global -l", "tar tf x.tar"} {
		if !w.check(shell(command)).ReadOnly() {
			t.Errorf("%s changes nothing", command)
		}
	}
}
