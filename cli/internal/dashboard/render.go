package dashboard

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"safety-net/core/redact"
	"safety-net/core/support/show"
)

//go:embed static templates
var files embed.FS

// templates are parsed on first use, which other commands never come to.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"ago": ago, "number": number, "counted": counted, "link": link, "query": query, "prose": prose,
		"latest": latest,
		"lower":  strings.ToLower, "join": strings.Join, "redacted": redact.Text, "json": redact.PrintableJSON,
	}).ParseFS(files, "templates/*.html"))
})

func render(w http.ResponseWriter, r reply) {
	var page strings.Builder
	if err := templates().ExecuteTemplate(&page, r.template, r.data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	// Whole replies are made printable, so that no view can forget it.
	_, _ = io.WriteString(w, redact.PrintableLines(page.String())) // It fails only if the browser has left.
}

// prose sets the `quoted` parts of a message as code.
func prose(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(text), "`")
	if len(parts)%2 == 0 {
		return template.HTML(strings.Join(parts, "`"))
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}

// with sets pairs of names and values in a copy of base. An empty value removes its name.
func with(base url.Values, pairs ...any) url.Values {
	values := url.Values{}
	for name := range base {
		values.Set(name, base.Get(name))
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		values.Set(fmt.Sprint(pairs[i]), fmt.Sprint(pairs[i+1]))
	}
	for name := range values {
		if values.Get(name) == "" {
			delete(values, name)
		}
	}
	return values
}

func query(pairs ...any) string { return with(nil, pairs...).Encode() }

// link is the address of a view.
func link(view string, pairs ...any) string { return linkTo(view, with(nil, pairs...)) }

func linkTo(view string, values url.Values) string {
	return strings.TrimSuffix("#/"+view+"?"+values.Encode(), "?")
}

// latest is the end of a list of steps.
func latest(most int, steps []int64) []int64 { return steps[max(len(steps)-most, 0):] }

func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func counted(n int, noun string) string {
	return strings.Replace(show.Count(n, noun), strconv.Itoa(n), number(n), 1)
}

func ago(then time.Time) string {
	switch age := time.Since(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprint(int(age.Minutes()), " min ago")
	case age < 24*time.Hour:
		return fmt.Sprint(int(age.Hours()), " h ago")
	default:
		return counted(int(age.Hours()/24), "day") + " ago"
	}
}

// midnight is the start of the local day so many days before t.
func midnight(t time.Time, daysBefore int) time.Time {
	year, month, day := t.Local().Date()
	return time.Date(year, month, day-daysBefore, 0, 0, 0, 0, time.Local)
}

func dayName(t, now time.Time) string {
	switch day := midnight(t, 0); {
	case day.Equal(midnight(now, 0)):
		return "Today"
	case day.Equal(midnight(now, 1)):
		return "Yesterday"
	default:
		return day.Format("Monday 2 January 2006")
	}
}
