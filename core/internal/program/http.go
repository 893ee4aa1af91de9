package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

var httpClients = []model{
	{"curl", "-o|--output= -O|--remote-name --output-dir= -d|--data|--data-ascii|--data-binary|--json= --data-raw= --data-urlencode= " +
		"-F|--form= -T|--upload-file= -X|--request= -H|--header= -u|--user= -A|--user-agent= -e|--referer= -b|--cookie= -c|--cookie-jar= " +
		"-D|--dump-header= -K|--config= -E|--cert= --key= --cacert= --capath= --netrc-file= -m|--max-time= --connect-timeout= " +
		"--retry= -w|--write-out= -x|--proxy= --proto= --resolve= --unix-socket= --url= -r|--range= -C=", 0, curl},
	{"wget", "-O|--output-document= -o= -P|--directory-prefix= --post-file|--body-file= --post-data|--body-data= --method= --header= " +
		"-i|--input-file= -t= -T= -U= --ca-certificate= --certificate= --private-key=", 0, wget},
	{"http https xh xhs", "-a|--auth= -o|--output= --cert= --cert-key= --verify=", 0, httpie},
}

// request is an HTTP request, whichever program makes it.
type request struct {
	method string
	urls   []string
	body   string
}

// send reports what a request would do, and returns the response.
func (c command) send(r request) string {
	c.SendAway(r.body + strings.Join(slices.DeleteFunc(slices.Clone(c.Args), carriesToken), " "))
	for _, arg := range c.Args {
		if carriesToken(arg) {
			c.For(effect.SigningIn).SendAway(arg)
		}
	}
	if strings.Contains(r.body, word.Credential+"\n") { // a list of variables, not one that is being used
		c.Perform(effect.RevealCredential)
	}
	response := word.Download
	for _, url := range r.urls {
		scheme, address, hasScheme := strings.Cut(url, "://")
		if !hasScheme {
			address = url
		}
		host, resource, _ := strings.Cut(address, "/")
		switch {
		case scheme == "file":
			response = c.Read(address)
		case isMetadataService(host) && (strings.Contains(resource, "credentials") || strings.Contains(resource, "/token") && r.method != "PUT"):
			c.Perform(effect.FetchMachineCredential)
		case word.StartsUnknown(host) || isLocalHost(host) && !strings.HasSuffix(host, ":9200"):
		case strings.EqualFold(r.method, "DELETE") || isDeleteMutation(c.FillIn(r.body)),
			strings.Contains(resource, "_delete_by_query") && strings.Contains(c.FillIn(r.body), "match_all"):
			c.Perform(effect.DeleteHosted)
		}
		if strings.HasSuffix(host, ":8123") || strings.Contains(host, "clickhouse") {
			SQL(c.Process, "", effect.Target{}, c.FillIn(r.body))
		}
	}
	return response
}

// carriesToken reports whether a header is one that a request signs in with.
func carriesToken(header string) bool {
	name, _, isHeader := strings.Cut(strings.TrimPrefix(header, "--header="), ":")
	return isHeader && word.In(strings.ToLower(name), "authorization x-api-key api-key apikey private-token x-auth-token")
}

func isMetadataService(host string) bool {
	return word.In(strings.TrimSuffix(host, ":80"), "169.254.169.254 169.254.170.2 metadata.google.internal metadata 100.100.100.200 [fd00:ec2::254]")
}

func isLocalHost(host string) bool {
	host = host[strings.LastIndexByte(host, '@')+1:]
	name, _, _ := strings.Cut(host, ":")
	return name == "" || word.In(name, "localhost 0.0.0.0 host.docker.internal") || strings.HasPrefix(host, "127.") ||
		strings.HasPrefix(host, "[::1]") || strings.HasSuffix(name, ".localhost")
}

// isDeleteMutation recognises a GraphQL request whose first field deletes.
func isDeleteMutation(body string) bool {
	_, mutation, _ := strings.Cut(body, "mutation")
	_, fields, _ := strings.Cut(mutation, "{")
	field, _, called := strings.Cut(strings.ToLower(fields), "(")
	return called && len(field) < 80 && (strings.Contains(field, "delete") || strings.Contains(field, "destroy"))
}

// upload is the data in an argument such as "@file" or "name=@file;type=x".
func (c command) upload(argument, marks string) string {
	at := strings.IndexAny(argument, marks)
	if at < 0 || strings.ContainsAny(argument[:at], " {:&") || strings.Contains(strings.TrimSuffix(argument[:at], "="), "=") {
		return argument
	}
	name, _, _ := strings.Cut(argument[at+1:], ";")
	return c.Read(strings.Trim(name, `"`))
}

func curl(c command) {
	c.NoOtherEffects()
	r := request{method: c.Value("-X"), urls: slices.Concat(c.Operands, c.Values("--url")), body: c.Value("--data-raw")}
	for _, data := range c.Values("-d -H") {
		if strings.HasPrefix(data, "@") {
			data = c.Read(data[1:])
		}
		if !carriesToken(data) {
			r.body += data
		}
	}
	for _, field := range c.Values("-F --data-urlencode") {
		r.body += c.upload(field, "@<")
	}
	for _, name := range c.Values("-T") {
		r.body += c.Read(name)
	}
	c.Use(c.Values("-K -E --key --netrc-file")...)
	response, outputs := c.send(r), c.Values("-o")
	if c.Has("-O") && len(r.urls) > 0 {
		outputs = append(outputs, remoteName(r.urls[0]))
	}
	for _, name := range c.Values("-c -D") {
		if name != "-" {
			c.Write(name, word.Output)
		}
	}
	c.deliver(response, c.Value("--output-dir"), outputs)
}

func remoteName(url string) string {
	url, _, _ = strings.Cut(url, "?")
	return path.Base(url)
}

// deliver puts a response into the named files, or prints it if there are none.
func (c command) deliver(response, folder string, names []string) {
	for _, name := range names {
		switch {
		case name == "-":
			c.Print(response)
		case folder != "":
			c.Write(paths.Child(folder, name), response)
		default:
			c.Write(name, response)
		}
	}
	if len(names) == 0 {
		c.Print(response)
	}
}

func wget(c command) {
	r := request{method: c.Value("--method"), urls: c.Operands, body: c.Value("--post-data")}
	for _, name := range c.Values("--post-file -i") {
		r.body += c.Read(name)
	}
	if response := c.send(r); c.Has("-O") {
		c.deliver(response, "", c.Values("-O"))
	} else if len(r.urls) > 0 && !c.Has("--spider") {
		c.deliver(response, c.Value("-P"), []string{remoteName(r.urls[0])})
	}
}

func httpie(c command) {
	r := request{body: c.Input()}
	if word.In(strings.ToUpper(c.Operand(0)), "GET POST PUT PATCH DELETE HEAD") {
		r.method, c.Operands = c.Operand(0), c.From(1)
	}
	r.urls = []string{c.Operand(0)}
	for _, item := range c.From(1) {
		r.body += c.upload(item, "@")
	}
	c.deliver(c.send(r), "", c.Values("-o"))
}
