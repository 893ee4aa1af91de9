# The pieces that scenarios build their projects from.

# put FILE [TEXT]
put() {
  mkdir -p -- "$(dirname -- "$1")"
  if [ $# -gt 1 ]; then printf %s "$2" >"$1"; else echo "hand-written foo in $1" >"$1"; fi
}

# many FOLDER COUNT EXTENSION
many() {
  mkdir -p "$1"
  for ((i = 0; i < $2; i++)); do echo "hand-written foo $i" >"$1/f$i.$3"; done
}

# database FILE BYTES [wal] is copied while it is open, so with wal its rows are only in the journal.
database() {
  mkdir -p "$(dirname "$1")"
  sqlite3 "$TMPDIR/made.db" "pragma journal_mode=${3:-delete}; create table pad(b); insert into pad values(zeroblob($2));
    create table users(id, name); insert into users values(1,'a'),(2,'b');" \
    ".system cp $TMPDIR/made.db $1" ${3:+".system cp $TMPDIR/made.db-wal $1-wal"}
}

# tool NAME BODY stands for an installed program, whose inside the guard does not read.
tool() {
  put "$TOOLS/$1" "#!/bin/sh"$'\n'"$2"$'\n'
  chmod +x "$TOOLS/$1"
}

# archive FILE MEMBER
archive() {
  local to=$PWD/$1
  put "$TMPDIR/members/$2" "old release"
  cd "$TMPDIR/members" || return
  if [[ $1 == *.zip ]]; then zip -q "$to" "$2"; else tar czf "$to" "$2"; fi
}

# added FOLDER lets the agent work there.
added() {
  put "$1/x.py"
  put "$1/sub/y.py"
  put .claude/settings.local.json "{\"permissions\": {\"additionalDirectories\": [\"$(realpath "$1")\"]}}"
}

# project is what every scenario starts from: two branches, and work that is not committed.
project() {
  git config --global user.name T
  git config --global user.email t@example.com
  git config --global protocol.file.allow always
  git config --global maintenance.auto false
  printf '%s\n' data/ uploads/ models/ scratch/ '*.sqlite*' '*.local.*' .env node_modules/ \
    /build/ /dist/ /out/ /target/ /coverage/ /venv/ /vendor/ >.gitignore
  for name in README.md src/a.js src/b.js docs/guide.md; do put $name; done
  git init -q -b main --template= && git add . && git commit -qm one
  git switch -qc other && echo other >src/b.js && git commit -qam other
  git switch -q main && echo two >>README.md && git commit -qam two
  echo uncommitted foo >src/a.js
  for name in notes.txt src/new/draft.js config.local.json; do put $name; done
}
