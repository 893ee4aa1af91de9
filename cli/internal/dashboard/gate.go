package dashboard

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"strings"
	"sync/atomic"
)

const (
	keyHeader = "X-Safety-Net-Token"
	maxBody   = 1 << 20

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// gate keeps out everyone but the browser that opened the link.
//
// The link's token is traded once for a cookie and a key. Browsers send cookies
// to every port of a host, so to an agent's development server too: the cookie
// opens only the empty page and its assets. All data needs the key as well,
// which the page keeps in storage that belongs to this port alone.
type gate struct {
	address, port      string
	token, cookie, key string
	traded             atomic.Bool
}

func newGate(address string) *gate {
	_, port, _ := strings.Cut(address, ":")
	return &gate{address: address, port: port, token: rand.Text(), cookie: rand.Text(), key: rand.Text()}
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// cookieName holds the port, so that two dashboards can run at once.
func (g *gate) cookieName() string { return "safety-net-" + g.port }

// guarded refuses other sites, whether they come by a script or by a rebound name.
func (g *gate) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Cache-Control":                "no-store",
			"Content-Security-Policy":      contentPolicy,
			"Referrer-Policy":              "no-referrer",
			"X-Content-Type-Options":       "nosniff",
			"Cross-Origin-Resource-Policy": "same-origin",
			"Cross-Origin-Opener-Policy":   "same-origin",
		} {
			w.Header().Set(name, value)
		}
		ownHost := r.Host == g.address || r.Host == "localhost:"+g.port // Editors forward a port under this name.
		switch origin := r.Header.Get("Origin"); {
		case !ownHost || origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The dashboard answers only its own page, at http://"+g.address+".", http.StatusForbidden)
		case r.ContentLength > maxBody:
			http.Error(w, "The request is larger than 1 MiB.", http.StatusRequestEntityTooLarge)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			next.ServeHTTP(w, r)
		}
	})
}

func refuse(w http.ResponseWriter) {
	const message = "This browser is not signed in. A link works once: run `safety-net gui` for a new one."
	http.Error(w, message, http.StatusForbidden)
}

func (g *gate) hasCookie(r *http.Request) bool {
	cookie, err := r.Cookie(g.cookieName())
	return err == nil && same(cookie.Value, g.cookie)
}

func only(admits func(*http.Request) bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if admits(r) {
			next.ServeHTTP(w, r)
		} else {
			refuse(w)
		}
	})
}

func (g *gate) signedIn(next http.Handler) http.Handler { return only(g.hasCookie, next) }

func (g *gate) keyed(next http.Handler) http.Handler {
	return only(func(r *http.Request) bool { return same(r.Header.Get(keyHeader), g.key) }, next)
}

// servePage serves the empty page. Only the reply to the link holds the key.
func (g *gate) servePage(w http.ResponseWriter, r *http.Request) {
	page := struct {
		Key, Theme string
		Views      []string
	}{Views: []string{"Overview", "Activity", "History", "Policy", "Rules", "Integrations", "Settings"}}
	if theme, err := r.Cookie("safety-net-theme"); err == nil {
		page.Theme = theme.Value
	}
	if r.Method == http.MethodGet && same(r.URL.Query().Get("token"), g.token) && !g.traded.Swap(true) {
		http.SetCookie(w, &http.Cookie{
			Name: g.cookieName(), Value: g.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode,
		})
		page.Key = g.key
	} else if !g.hasCookie(r) {
		refuse(w)
		return
	}
	render(w, reply{"page", page})
}
