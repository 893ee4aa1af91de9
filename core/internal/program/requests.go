package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// matchRequest reports what the catalog says that a request to a well-known API does.
func matchRequest(p trace.Process, method, host, resource, body string) {
	resource, query, _ := strings.Cut(strings.ToLower(resource), "?")
	plain := strings.NewReplacer(`":`, "=", `"`, "", "'", "", " ", "", ":=", "=")
	fields := "&" + plain.Replace(strings.ToLower(p.FillIn(body))) + "&" + query
	name, _, _ := strings.Cut(strings.ToLower(host[strings.LastIndexByte(host, '@')+1:]), ":")
	name = strings.TrimPrefix(name, "www.")
	operands := []string{strings.ToUpper(method), name, "/" + strings.TrimPrefix(resource, "/"), fields}
	for _, match := range catalog.Requests.Read(operands).Matches(nil) {
		p.For(match.Purpose).PerformOn(match.Verb, effect.Target{Host: name})
	}
}

// usesTestKey reports whether a request signs in with a key for a service's test mode.
func (c command) usesTestKey() bool {
	isTestKey := func(arg string) bool {
		return strings.Contains(arg, "sk_test_") || strings.Contains(arg, "rk_test_") || strings.Contains(arg, "API_TEST")
	}
	return slices.ContainsFunc(c.Args, isTestKey)
}

// apiRequest reads `gh api` and the like, whose fields make the request a POST.
func apiRequest(inv *trace.Invocation, host string) {
	const options = "-X|--method= -f|-F|--field|--raw-field= -H|--header= --input= -q|--jq= -t|--template= --hostname="
	args := option.Parse(inv.Args, options, 0)
	method, body := "GET", strings.Join(args.Values("-f"), "&")
	if args.Has("-f --input") {
		method = "POST"
	}
	if name := args.Value("--input"); name == "-" {
		body += inv.Input()
	} else if text, found := inv.Peek(name); found {
		body += word.Literal(text)
	}
	resource := strings.TrimPrefix(args.Operand(1), "https://api.github.com")
	if inv.Name == "glab" {
		host, resource = cmp.Or(host, "gitlab.com"), "api/v4/"+strings.TrimPrefix(resource, "/")
	}
	matchRequest(inv.Process, cmp.Or(args.Value("-X"), method), cmp.Or(host, "api.github.com"), resource, body)
}
