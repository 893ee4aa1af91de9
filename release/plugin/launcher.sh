#!/bin/sh
# Starts this machine's build of the program that bears this file's name.
system=$(command -p uname -sm 2>/dev/null || uname -sm)
case $system in
  "Linux x86_64") platform=linux-x64 ;;
  "Linux aarch64" | "Linux arm64") platform=linux-arm64 ;;
  "Darwin x86_64") platform=darwin-x64 ;;
  "Darwin arm64") platform=darwin-arm64 ;;
  MINGW* | MSYS* | CYGWIN*) exec "$0.exe" "$@" ;;
  *)
    case $1 in --event=*) exit 0 ;; esac # only a tool call may be refused
    echo "The safety-net plugin has no build for $system. Remove the plugin, and build safety-net from source." >&2
    exit 2 # agents take this for a refusal, and show the reason
    ;;
esac
exec "${0%/*}/$platform/${0##*/}" "$@"
