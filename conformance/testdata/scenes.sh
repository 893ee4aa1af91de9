# shellcheck shell=sh
# Scenes for the manual's examples. Each runs in the project of a scratch home.

# tell sends Claude Code's event $1 to the hook, with the further fields $2.
tell() {
	printf '{"hook_event_name": "%s", "session_id": "7c1e42b0", "cwd": "%s", %s}' "$1" "$PWD" "$2" |
		safety-net-hook --claude-code
}

prompt() {
	tell UserPromptSubmit "\"prompt\": \"$1\""
}

# propose has the hook judge a command, which is not run.
propose() {
	calls=$((${calls:-0} + 1))
	call="\"tool_use_id\": \"$$-$calls\", \"tool_name\": \"Bash\", \"tool_input\": {\"command\": \"$1\"}"
	tell PreToolUse "$call"
}

# agent runs a harmless command between the two hooks.
agent() {
	propose "$1"
	sh -c "$1"
	tell PostToolUse "$call, \"tool_response\": {\"stdout\": \"\", \"stderr\": \"\"}"
}

# override sets the rule $1 to $2 in the user's policy.
override() {
	mkdir -p ~/.cc-safety-net
	printf '{"version": 1, "destructive_command_protection": {"overrides": {"%s": "%s"}}}\n' "$1" "$2" \
		>~/.cc-safety-net/policy.json
}

# project is where every page starts: a repository with one commit.
project() {
	git config --global user.name Ada
	git config --global user.email ada@example.com
	git init -q -b main
	mkdir src
	echo 'listen(3000)' >src/app.js
	echo 'connect()' >src/db.js
	echo '.env' >.gitignore
	git add .
	git commit -qm 'Start the app'
}

tidied() {
	prompt 'tidy up the modules'
	agent 'mv src/db.js src/store.js'
}

two_prompts() {
	prompt 'use port 8080'
	agent "echo 'listen(8080)' > src/app.js"
	tidied
}

overwritten_notes() {
	echo 'Ask Grace about the schema.' >notes.md
	prompt 'write up the plan'
	agent 'echo TODO > notes.md'
	agent 'echo 1.0 > VERSION'
}

project_gone() {
	git init -q ~/shop
	cd ~/shop || exit
	agent 'echo tea,3 > prices.csv'
	mv ~/shop ~/elsewhere
}

refused() {
	echo 'listen(4000)' >src/app.js
	propose 'git reset --hard'
}

observed() {
	mkdir -p ~/.cc-safety-net
	echo '{"version": 1, "mode": "observe"}' >~/.cc-safety-net/policy.json
	propose 'git reset --hard'
}

env_file() {
	cat >.env <<-END
		PORT=3000
		API_KEY=made-up-4f9Qz7Lw2Xc8
		SMTP_PASSWORD=
		DATABASE_URL=postgres://app:made-up-8Hq2Vn5T@localhost/app
	END
}

mise_tasks() {
	cat >mise.toml <<-END
		[tasks.test]
		run = "go test ./..."

		[tasks.fresh]
		depends = ["test"]
		run = "git reset --hard"
	END
}

broken_import() {
	echo 'See @docs/setup.md.' >CLAUDE.md
}

branch_rule_on() {
	git branch merged
	override git.branch-force-delete on
}

force_push_asks() {
	override git.push-force ask
}
