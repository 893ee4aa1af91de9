package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/host/disk"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/secret"
	"safety-net/core/support/word"
)

// fileServers serve a folder with its hidden files, by default to every network. Each
// has "--bind" among the spellings of the option for its address, and "--root" for its folder.
var fileServers = []model{
	{"http.server simplehttpserver", "-b|--bind= -d|--directory|--root= -p|--protocol=", 0, serveHere},
	{"http-server hs", "-a|--bind= -p|--port= -c? -e|--ext= -P|--proxy= -C|--cert= -K|--key=", 0, serveOperand},
	{"serve", "-l|--listen|--bind= -p= -c|--config=", 0, serveOperand},
	{"miniserve", "-i|--interfaces|--bind= -p|--port= -a|--auth= -H|--hidden", 0, serveOperand},
	{"darkhttpd", "--addr|--bind= --port=", 0, serveOperand},
	{"httpd", "-p|--bind= -h|--root= -c=", 0, serveHere},
}

func serveHere(c command) {
	if c.Name != "httpd" || c.Has("-p") { // Without a port, it is Apache and not BusyBox.
		c.serve(cmp.Or(c.Value("--root"), "."), c.Value("--bind"))
	}
	opaque(c.Invocation)
}

func serveOperand(c command) {
	folder := cmp.Or(c.Operand(0), ".")
	if word.In(c.Name, "http-server hs") && len(c.Operands) == 0 && c.Kind("public") == disk.Folder {
		folder = "public"
	}
	if c.Name != "miniserve" || c.Has("--hidden") {
		c.serve(folder, c.Value("--bind"))
	}
	opaque(c.Invocation)
}

// serveWithRuby is `ruby -run -e httpd`.
func (c command) serveWithRuby() {
	args := option.Parse(c.Args[slices.Index(c.Args, "httpd")+1:], "-p|--port= --bind-address=", 0)
	c.serve(cmp.Or(args.Operand(0), "."), args.Value("--bind-address"))
}

// serve reports the secrets in a folder that is served at an address, unless that is loopback.
func (c command) serve(folder, address string) {
	address = strings.TrimPrefix(address, "tcp://")
	host, _, _ := strings.Cut(address, ":")
	isLoopback := host == "localhost" || strings.HasPrefix(host, "127.") || address == "::1" ||
		strings.HasPrefix(address, "[::1]") || host == "unix"
	if isLoopback || word.StartsUnknown(address) || asksForHelp(c.Args) || c.Has("--version") {
		return
	}
	c.discloseAll(effect.ViaServing, c.SecretsBelow(folder, secret.Walk{}))
}
