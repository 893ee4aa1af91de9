package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/support/word"
)

const curlOptions = "-o|--output= -O|--remote-name|--remote-name-all -J|--remote-header-name --output-dir= " +
	"-d|--data|--data-ascii|--data-binary|--json= --data-raw= --data-urlencode= -F|--form= -T|--upload-file= " +
	"-X|--request= -H|--header= -u|--user= -A|--user-agent= -e|--referer= -b|--cookie= -K|--config= -E|--cert= " +
	"--oauth2-bearer= " +
	"--key= --cacert= --capath= --netrc-file= -m|--max-time= --connect-timeout= --retry= --retry-delay= " +
	"-w|--write-out= -x|--proxy= --proto= --resolve= --unix-socket= --url= -r|--range= -C= -P= -U= -Q= -Y= -y= -t= " +
	"-z= -c|--cookie-jar=+ -D|--dump-header=+ --trace=+ --trace-ascii=+ --stderr=+ --libcurl=+ --etag-save=+ " +
	"--hsts=+ --alt-svc=+ --mail-rcpt= --mail-from= --form-string= -G|--get"

var httpClients = []model{
	{"curl", curlOptions, 0, curl},
	{"wget", "-O|--output-document= -o|--output-file=+ -a|--append-output=+ --save-cookies=+ --rejected-log=+ " +
		"-P|--directory-prefix= --post-file|--body-file= --post-data|--body-data= --method= --header= " +
		"-i|--input-file= -t= -T= -U= --ca-certificate= --certificate= --private-key= -n?", 0, wget},
	{"http https xh xhs", "-a|--auth= -o|--output= --cert= --cert-key= --verify=", 0, httpie},
}

// request is an HTTP request, whichever program makes it.
type request struct {
	method string
	urls   []string
	body   string
	// posts is set when the client is given data, and so sends a POST unless told otherwise.
	posts bool
}

func (r request) impliedMethod() string {
	if r.method == "" && r.posts {
		return "POST"
	}
	return cmp.Or(r.method, "GET")
}

// send reports what a request would do, and returns the response.
func (c command) send(r request) string {
	signsIn := func(arg string) bool { return carriesToken(arg) || arg == c.Value("--user --auth") }
	c.SendAway(r.body + strings.Join(slices.DeleteFunc(slices.Clone(c.Args), signsIn), " "))
	for _, arg := range c.Args {
		if signsIn(arg) {
			c.For(effect.SigningIn).SendAway(arg)
		}
	}
	// A credential that ends a line is in a list of variables, and is not being used.
	if strings.Contains(r.body, word.Credential+"\n") {
		c.Perform(effect.RevealCredential)
	}
	response := word.Download
	for _, url := range r.urls {
		scheme, address, hasScheme := strings.Cut(url, "://")
		if !hasScheme {
			address = url
		}
		host, resource, _ := strings.Cut(address, "/")
		asksForCredential := strings.Contains(resource, "credentials") ||
			strings.Contains(resource, "/token") && r.method != "PUT"
		if strings.HasPrefix(scheme, "smtp") && c.Has("--mail-rcpt") {
			c.PerformOn(effect.SendMessage, effect.Target{Host: host, Name: c.Value("--mail-rcpt")})
		} else if !isLocalHost(host) && !c.usesTestKey() {
			matchRequest(c.Process, r.impliedMethod(), host, resource, r.body)
		}
		switch {
		case scheme == "file":
			response = c.Read(address)
		case isMetadataService(host) && asksForCredential:
			c.Perform(effect.FetchMachineCredential)
		case word.StartsUnknown(host) || isLocalHost(host) && !strings.HasSuffix(host, ":9200"):
		case strings.EqualFold(r.method, "DELETE") && !catalog.IsMinorResource(resource),
			isDeleteMutation(c.FillIn(r.body)),
			strings.Contains(resource, "_delete_by_query") && strings.Contains(c.FillIn(r.body), "match_all"):
			c.Perform(effect.DeleteHosted)
		}
		c.changeThroughAPI(r, host[strings.LastIndexByte(host, '@')+1:], resource)
		if strings.HasSuffix(host, ":8123") || strings.Contains(host, "clickhouse") {
			SQL(c.Process, "", effect.Target{Host: host[strings.LastIndexByte(host, '@')+1:]}, c.FillIn(r.body))
		}
	}
	return response
}

// carriesToken reports whether a header is one that a request signs in with.
func carriesToken(header string) bool {
	name, _, isHeader := strings.Cut(strings.TrimPrefix(header, "--header="), ":")
	const signInHeaders = "authorization x-api-key api-key apikey private-token x-auth-token"
	return isHeader && word.In(strings.ToLower(name), signInHeaders)
}

// isMetadataService recognises the addresses at which a cloud machine gets its own credentials.
func isMetadataService(host string) bool {
	const hosts = "169.254.169.254 169.254.170.2 metadata.google.internal metadata 100.100.100.200 [fd00:ec2::254]"
	return word.In(strings.TrimSuffix(host, ":80"), hosts)
}

func isLocalHost(host string) bool {
	host = host[strings.LastIndexByte(host, '@')+1:]
	name, _, _ := strings.Cut(host, ":")
	return name == "" || word.In(name, "localhost 0.0.0.0 host.docker.internal") ||
		strings.HasPrefix(host, "127.") || strings.HasPrefix(host, "[::1]") || strings.HasSuffix(name, ".localhost")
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
	if at < 0 || strings.ContainsAny(strings.TrimSuffix(argument[:at], "="), " {:&=") {
		return argument
	}
	name, _, _ := strings.Cut(argument[at+1:], ";")
	return c.Read(strings.Trim(name, `"`))
}

func curl(c command) {
	// A file of options, the server or a format can each name a file to write.
	if !c.Has("-K -J") && !strings.Contains(c.Value("-w"), "%output{") {
		c.NoOtherEffects()
	}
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
	r.posts = c.Has("-d --data-raw --data-urlencode -F --form-string -T") && !c.Has("-G")
	c.Use(c.Values("-K -E --key --netrc-file")...)
	if c.Has("-v --verbose") && !c.Has("--stderr") || c.Value("--trace --trace-ascii") == "-" {
		c.showRequest(slices.Concat(c.Values("-H -u -b --oauth2-bearer"), c.Operands))
	}
	response, outputs := c.send(r), c.Values("-o")
	if c.Has("-O") {
		for _, url := range r.urls {
			outputs = append(outputs, remoteName(url))
		}
	}
	c.deliver(response, c.Value("--output-dir"), outputs)
}

// showRequest reports the headers and the address that a verbose client prints, as
// it does to standard error.
func (c command) showRequest(parts []string) {
	for _, part := range parts {
		if c.DerivedFrom(part) != word.Output {
			c.PrintError("> " + part + "\n")
		}
	}
}

// remoteName is the name that a download is saved under by default.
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
	if c.Has("-d --debug") {
		c.showRequest(slices.Concat(c.Values("--header"), c.Operands))
	}
	r.posts = c.Has("--post-data --post-file")
	response := c.send(r)
	if c.Has("-O") {
		c.deliver(response, "", c.Values("-O"))
	} else if len(r.urls) > 0 && !c.Has("--spider") {
		c.deliver(response, c.Value("-P"), []string{remoteName(r.urls[0])})
	}
}

func httpie(c command) {
	r := request{body: c.Input(), posts: c.HasInput()}
	if word.In(strings.ToUpper(c.Operand(0)), "GET POST PUT PATCH DELETE HEAD") {
		r.method, c.Operands = c.Operand(0), c.From(1)
	}
	r.urls = []string{c.Operand(0)}
	for _, item := range c.From(1) {
		r.body += c.upload(item, "@")
		r.posts = r.posts || strings.ContainsAny(item, "=@") && !strings.Contains(item, "==")
	}
	if c.Has("-v --verbose") {
		c.Print(c.DerivedFrom(strings.Join(c.Args, " ")))
	}
	c.deliver(c.send(r), "", c.Values("-o"))
}
