package checkpoint_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"safety-net/core/agent/call"
	"safety-net/core/checkpoint/history"
)

// A play is some acts of two sessions and a user. Each act works on one subject: a few
// files, a line of a file that all share, and some refs. The acts that will be reverted
// have a subject to themselves, so the play also makes sense without them.

type act struct {
	who      int // a session, or the user
	prompt   int
	kind     int
	subject  int
	isVictim bool
}

const (
	user      = 2
	subjects  = 3
	actKinds  = 14
	playsActs = 18
)

func (a act) perform(w *world, text string) (c call.Call, change func()) {
	file, other := fmt.Sprintf("d%d/file", a.subject), fmt.Sprintf("d%d/new/other", a.subject)
	gits := func(format string, values ...any) (call.Call, func()) {
		commands := fmt.Sprintf(format, values...)
		return shell("git " + strings.ReplaceAll(commands, "; ", "; git ")), func() { w.gits(commands) }
	}
	switch a.kind {
	case 0, 1, 2:
		return edit("shared.txt"), func() {
			data, err := os.ReadFile(w.path("shared.txt"))
			w.must(err)
			lines := strings.Split(string(data), "\n")
			lines[3*a.subject] = text
			w.write("shared.txt", strings.Join(lines, "\n"))
		}
	case 3:
		return edit(other), func() { w.write(other, text) }
	case 4:
		return shell(unknown), func() {
			w.write(file, text, file+".log", text)
			w.must(os.Chmod(w.path(file), 0o755))
		}
	case 5:
		return shell("rm " + file), func() { w.remove(file) }
	case 6:
		return gits("mv %s %s.moved", file, file)
	case 7:
		return gits("add -A d%d", a.subject)
	case 8:
		return gits("branch %s base", text)
	case 9:
		return gits("tag %s base", text)
	case 10:
		return gits("branch -D old%d", a.subject)
	case 11:
		stashes := strings.Split(w.git("stash", "list"), "\n")
		at := slices.IndexFunc(stashes, func(s string) bool { return strings.HasSuffix(s, fmt.Sprint("old", a.subject)) })
		return gits("stash drop stash@{%d}", min(uint(at), 99))
	case 12:
		return gits("commit --allow-empty -m %s --only d%d", text, a.subject)
	}
	return gits("commit --allow-empty --amend -m %s --only d%d", text, a.subject)
}

func stage(w *world) {
	w.host.Env = append(w.host.Env, "GIT_AUTHOR_DATE=1700000000 +0000", "GIT_COMMITTER_DATE=1700000000 +0000")
	w.git("init", "-q", "-b", "main")
	w.write("shared.txt", tenLines, ".gitignore", "*.log\n")
	for subject := range subjects {
		w.write(fmt.Sprintf("d%d/file", subject), fmt.Sprintln(subject), fmt.Sprintf("d%d/kept", subject), "")
	}
	w.commit()
	w.git("tag", "base")
	for subject := range subjects {
		w.write("shared.txt", "stashed")
		w.gits(fmt.Sprintf("stash push -m old%d; branch old%[1]d stash^2", subject))
	}
}

// newPlay marks as victims one step, one prompt or one session, as unit is 0, 1 or 2.
func newPlay(random *rand.Rand, unit int) []act {
	acts, prompts := make([]act, playsActs), [...]int{0, 100, 0}
	for i := range acts {
		who := random.IntN(3)
		prompts[who] += random.IntN(4) / 3
		acts[i] = act{who: who, prompt: prompts[who], kind: random.IntN(actKinds), subject: 1 + random.IntN(subjects-1)}
	}
	chosen := random.IntN(len(acts))
	for acts[chosen].who == user {
		chosen = random.IntN(len(acts))
	}
	hasBegun := false
	for i := range acts {
		a, isItsSession := &acts[i], acts[i].who == acts[chosen].who
		a.isVictim = i == chosen || isItsSession && (unit == 2 || unit == 1 && a.prompt == acts[chosen].prompt)
		hasBegun = hasBegun || a.isVictim
		if a.isVictim {
			a.subject = 0
		} else if hasBegun && a.kind >= 12 {
			a.kind = 7 // A commit on top of the victim's would keep the branch where it is.
		}
	}
	acts[chosen].kind = []int{0, 3, 4, 5, 8, 12, 13}[random.IntN(7)] // These always change something.
	return acts
}

var plays = flag.Int("plays", 9, "how many seeds the property test of revert tries")

func TestARevertedPlayIsOneThatNeverHadIt(t *testing.T) {
	for _, way := range []string{"scanned", "monitored", "postponed"} {
		t.Run(way, func(t *testing.T) { revertPlays(t, way) })
	}
}

func revertPlays(t *testing.T, way string) {
	for seed := range *plays {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t)
			without := worldAt(t, w.host.Home+"/without")
			w.must(os.MkdirAll(without.dir, 0o755))
			stage(w)
			if way == "monitored" {
				w.startMonitor()
			}
			stage(without)
			unit := seed % 3
			actors, prompts := [...]*actor{w.actor("one"), w.actor("two")}, map[int]int64{}
			actors[0].postpones, actors[1].postpones = way == "postponed", way == "postponed"
			var request history.Revert
			for i, a := range newPlay(rand.New(rand.NewPCG(uint64(seed), 16)), unit) {
				text := fmt.Sprint("act", i)
				if !a.isVictim {
					_, change := a.perform(without, text)
					change()
				}
				c, change := a.perform(w, text)
				if a.who == user {
					w.store().Settle() // The background process is quicker than a person.
					change()
					continue
				}
				if prompts[a.prompt] == 0 {
					actors[a.who].prompt(text)
					prompts[a.prompt] = int64(len(prompts) + 1)
				}
				step := actors[a.who].do(c, change)
				if a.isVictim {
					request = [...]history.Revert{
						{Steps: []int64{step}}, {Prompt: prompts[a.prompt]}, {Session: actors[a.who].session},
					}[unit]
				}
			}
			before, reverted := w.whole(), w.tryRevert(request)
			if len(reverted.Conflicts)+len(reverted.Left)+len(reverted.Failed) > 0 || reverted.Uncertain {
				t.Fatalf("%+v", reverted)
			}
			w.expectPicture(without.whole(), w.whole())
			w.revert(reverted.Step)
			w.expectPicture(before, w.whole())
		})
	}
}
