package main

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"

	"safety-net/benchmarks/internal/bench"
)

// dashboard is a running `safety-net gui`, signed in to as a browser would be.
type dashboard struct {
	client http.Client
	link   *url.URL
	key    string
}

// dashboardPages starts the dashboard, and lists the request behind each view.
func dashboardPages(p *bench.Project) (pages []feature, stop func()) {
	server := p.Command(installed(p, "safety-net")[0], "gui", "--no-open")
	output, err := server.StdoutPipe()
	err = errors.Join(p.Err, err)
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		p.Check(err)
		return nil, func() {}
	}
	stop = func() {
		p.Check(server.Process.Kill())
		_ = server.Wait() // Its error only reports the kill.
	}
	d, err := signIn(output)
	if err != nil {
		p.Check(err)
		return nil, stop
	}
	for _, view := range []string{
		"GET overview", "GET activity", "GET history", "GET history?prompt=1", "GET history?n=1&since=1",
		"GET history?q=source", "GET history/revert?n=1", "GET history/restore?n=1",
		"POST policy", "GET rules", "GET integrations", "GET settings",
	} {
		method, name, _ := strings.Cut(view, " ")
		pages = append(pages, feature{name: "dashboard: " + name, expect: "<", measure: func() bench.Cost {
			started := time.Now()
			body, err := d.fetch(method, "/api/"+name)
			p.Check(err)
			return bench.Cost{Wall: time.Since(started), Output: body}
		}})
	}
	return pages, stop
}

func signIn(output io.Reader) (d *dashboard, err error) {
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return nil, err
	}
	d = &dashboard{}
	d.client.Jar, _ = cookiejar.New(nil) // it cannot fail without options
	if d.link, err = url.Parse(regexp.MustCompile(`http://\S+`).FindString(line)); err != nil {
		return nil, err
	}
	page, err := d.fetch(http.MethodGet, d.link.RequestURI())
	d.key = regexp.MustCompile(`[A-Z2-7]{26}`).FindString(page)
	return d, err
}

func (d *dashboard) fetch(method, path string) (string, error) {
	request, err := http.NewRequest(method, "http://"+d.link.Host+path, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("X-Safety-Net-Token", d.key)
	response, err := d.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", errors.New(path + ": " + string(body))
	}
	return string(body), err
}
