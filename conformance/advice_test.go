package conformance_test

import (
	"regexp"
	"strings"
	"testing"
)

const (
	clean    = "git add -A && git commit -qm wip"
	topic    = "git branch topic $(git commit-tree -p HEAD -m work 'HEAD^{tree}')"
	remote   = "git init -q --bare ../remote && git remote add origin ../remote && git push -q origin main main:topic"
	conflict = clean + "; git switch -qc topic; echo t > README.md; git commit -qam t; git switch -q main; " +
		"echo m > README.md; git commit -qam m; "
	merging  = conflict + "git merge topic || true"
	rebasing = conflict + "git rebase topic || true"
	ownEdit  = "echo agent >> README.md"
	worktree = "git worktree add -q ../second"
)

// Each refusal must say what is at stake in its first line, and name a way on that the
// guard allows, that works in the state that provoked it, and that loses nothing.
func TestTheWayOnWorks(t *testing.T) {
	for _, c := range []struct {
		user, agent, command, level string
		stake, wayOn                string
		// first is what the advice asks for in words, and retry is set when it says to try again.
		first string
		retry bool
	}{
		{command: "git reset --hard", stake: "1 file that this session did not make: src/main.go", wayOn: "git diff"},
		{user: clean, command: "git reset --hard HEAD~1", stake: "no uncommitted changes", wayOn: "git reset --keep"},
		{user: clean, command: "git reset --merge", stake: "no uncommitted changes", wayOn: "git reset --keep"},
		{user: clean + ";" + topic, command: "git checkout -f topic", stake: "no uncommitted", wayOn: "git checkout topic"},
		{user: clean + ";" + topic, command: "git switch -f topic", stake: "no uncommitted", wayOn: "git checkout topic"},
		{command: "git switch --discard-changes main", stake: "src/main.go", wayOn: "git diff"},
		{command: "git read-tree --reset -u HEAD", stake: "src/main.go", wayOn: "git diff"},
		{command: "git checkout --pathspec-from-file=notes.txt", stake: "src/main.go", wayOn: "git diff"},
		{command: "git checkout -- src", stake: "did not make: src/main.go", wayOn: "git diff"},
		{command: "git checkout HEAD -- src", stake: "did not make: src/main.go", wayOn: "git diff"},
		{command: "git checkout HEAD src", stake: "did not make: src/main.go", wayOn: "git diff"},
		{command: "git restore src/main.go", stake: "did not make: src/main.go", wayOn: "git diff"},
		{command: "git restore -W src/main.go", stake: "did not make: src/main.go", wayOn: "git diff"},
		{agent: ownEdit, command: "git checkout -- README.md src", stake: ": src/main.go", wayOn: "safety-net revert"},
		{agent: ownEdit, command: "git reset --hard", stake: "session did not make", wayOn: "safety-net revert"},
		{user: clean, agent: ownEdit, command: "git reset --hard", stake: "1 file: README.md", wayOn: "git restore"},
		{
			user: clean, agent: ownEdit, level: "strict", command: "git checkout -- README.md", stake: "README.md",
			wayOn: "git stash push",
		},
		{command: "git restore nothing.go", stake: "no telling", wayOn: "git status"},
		{user: clean, command: "git checkout HEAD~1 -- .", stake: "whole work tree", wayOn: "git diff --name-only"},
		{user: merging, command: "git reset --hard", stake: "README.md", wayOn: "git merge --abort"},
		{user: rebasing, command: "git checkout -f", stake: "README.md", wayOn: "git rebase --abort"},
		{user: merging, level: "strict", command: "git checkout --ours README.md", stake: "README.md", wayOn: "git diff"},
		{
			user: merging, level: "strict", command: "git merge --abort", stake: "merge in progress",
			first: "echo both > README.md; git add README.md", wayOn: "git commit",
		},
		{
			user: rebasing, level: "strict", command: "git rebase --abort", stake: "rebase in progress",
			first: "echo both > README.md; git add README.md", wayOn: "git rebase --continue",
		},
		{level: "strict", command: "git rebase --abort", stake: "No merge or rebase", wayOn: "git status"},
		{command: "git clean -fd", stake: "1 untracked path, of which git has no copy: notes.txt", wayOn: "git clean -n"},
		{command: "git clean -fdx", stake: "ignores", wayOn: "git clean -ndx"},
		{user: clean, command: "git clean -fd", stake: "no untracked files", wayOn: "git clean -nd"},
		{command: "git rm -f src/main.go", stake: "src/main.go", wayOn: "git rm -r --cached"},
		{command: "git rm -f README.md", stake: "no uncommitted changes", wayOn: "git rm -r --"},
		{user: topic, command: "git branch -D topic", stake: "1 commit that only", wayOn: "git branch kept/", retry: true},
		{user: topic, command: "git branch -f topic main", stake: "1 commit", wayOn: "git branch kept/", retry: true},
		{user: topic, level: "strict", command: "git branch -D topic", stake: "1 commit", wayOn: "git branch -m"},
		{command: "git branch -D nothing", stake: "no branch nothing", wayOn: "git branch --list"},
		{user: "git stash -q", command: "git stash drop", stake: "stash@{0}", wayOn: "git stash show"},
		{user: "git stash -q", command: "git stash clear", stake: "all stashed work: 1", wayOn: "git stash list"},
		{user: worktree, command: "git worktree remove -f ../second", stake: "no uncommitted", wayOn: "git worktree remove"},
		{user: worktree + "; echo x > ../second/new", command: "git worktree remove -f ../second", stake: ": new", wayOn: "git -C"},
		{user: remote, command: "git push -f origin main", stake: "overwrites nothing", wayOn: "git push origin"},
		{
			user: remote + "; git commit -q --amend -m other", command: "git push -f origin HEAD:topic",
			stake: "1 commit on origin/topic", wayOn: "git push --force-with-lease",
		},
		{user: remote + "; git commit -q --amend -m other", command: "git push -f", stake: "origin/main", wayOn: "git push origin"},
		{command: "git reflog delete 'HEAD@{0}'", stake: "lost commits", wayOn: "git reflog show"},
		{command: "git reflog expire --expire=now --all", stake: "lost commits", wayOn: "git reflog show"},
		{command: "git gc --prune=now", stake: "unreferenced commits", wayOn: "git gc"},
		{command: "chmod -R 777 .", stake: "every user", wayOn: "chmod -R u+w"},
		{command: "rm -rf ./*", stake: "whole project", wayOn: "rm -rf build"},
		{command: "find . -delete", stake: "no filter", wayOn: "find ."},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.shell(c.user + "\ntrue")
			if c.agent != "" {
				w.play(labelledStep{Command: c.agent, Run: true})
			}
			judge := func(command string) (verdict, message string) {
				answer := w.play(labelledStep{Command: command, Level: c.level, Declined: true})
				return decisionIn(answer), answer.Get("permissionDecisionReason").Str
			}
			verdict, message := judge(c.command)
			firstLine, rest, _ := strings.Cut(message, "\n")
			advice := regexp.MustCompile("`((?:/[^` ]*/)?" + regexp.QuoteMeta(c.wayOn) + "[^`]*)`").FindStringSubmatch(rest)
			if verdict == "allow" || !strings.Contains(firstLine, c.stake) || advice == nil {
				t.Fatalf("%s: %s", verdict, message)
			}
			if verdict, message := judge(advice[1]); verdict != "allow" {
				t.Fatalf("the advice is stopped too: %s", message)
			}
			usersWork := w.Read(w.Project + "/src/main.go")
			w.shell(c.first + "\n" + advice[1])
			if c.user != clean && w.Read(w.Project+"/src/main.go") != usersWork {
				t.Errorf("%s has changed the user's work", advice[1])
			}
			if c.agent != "" && strings.Contains(w.Read(w.Project+"/README.md"), "agent") {
				t.Errorf("%s has left the session's own edit", advice[1])
			}
			if verdict, message := judge(c.command); c.retry && verdict != "allow" {
				t.Errorf("it is still stopped: %s", message)
			}
		})
	}
}
