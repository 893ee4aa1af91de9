package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"sync/atomic"
	"time"

	"safety-net/core/policy/rulebook"
)

// The budget of one run.
const (
	maxRequests    = 131
	maxBytes       = 64 << 20
	requestTimeout = 15 * time.Second
)

// transport keeps every request, redirects too, within the budget, and sends
// the token to the API's host alone.
type transport struct {
	api             *url.URL
	token           string
	requests, bytes atomic.Int64
}

type capKey struct{}

// capped limits the size of the answers to the requests made with it.
func capped(ctx context.Context, limit int64) context.Context {
	return context.WithValue(ctx, capKey{}, limit)
}

type tooLargeError int64

func (e tooLargeError) Error() string { return fmt.Sprintf("is larger than %d KiB", int64(e)>>10) }

// secure reports whether nobody on the way can read or change what is sent there.
func secure(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	isLocal := u.Hostname() == "localhost" || err == nil && address.IsLoopback()
	return u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && isLocal
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" && request.URL.Scheme != t.api.Scheme || !secure(request.URL) {
		return nil, errors.New("it redirects to an address without https")
	}
	if t.requests.Add(1) > maxRequests {
		return nil, rulebook.ErrBudget
	}
	if t.token != "" && request.URL.Scheme == t.api.Scheme && request.URL.Host == t.api.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	limit, _ := request.Context().Value(capKey{}).(int64)
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	switch {
	case err != nil:
		return nil, err
	case t.bytes.Add(int64(len(body))) > maxBytes:
		return nil, rulebook.ErrBudget
	case int64(len(body)) > limit:
		return nil, tooLargeError(limit)
	}
	answer := *response
	answer.Body = io.NopCloser(bytes.NewReader(body))
	return &answer, nil
}
