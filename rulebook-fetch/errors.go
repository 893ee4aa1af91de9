package fetch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"

	"safety-net/core/policy/rulebook"
)

// explain says why what was asked for could not be had, and what to do about it.
func (c *Client) explain(err error, what string) error {
	var (
		tooLarge  tooLargeError
		primary   *github.RateLimitError
		secondary *github.AbuseRateLimitError
		refusal   *github.ErrorResponse
		network   *url.Error
	)
	switch {
	case errors.Is(err, rulebook.ErrBudget):
		return rulebook.ErrBudget
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted")
	case errors.As(err, &tooLarge):
		return fmt.Errorf("GitHub's answer for %s %w", what, tooLarge)
	case errors.As(err, &primary) && primary.Response.Header.Get("Retry-After") != "":
		return c.rateLimited(primary.Response.Header)
	case errors.As(err, &primary):
		return c.waitFor(time.Until(primary.Rate.Reset.Time))
	case errors.As(err, &secondary):
		return c.rateLimited(secondary.Response.Header)
	case errors.As(err, &refusal):
		return c.refused(refusal, what)
	case errors.As(err, &network) && network.Timeout():
		return fmt.Errorf("GitHub did not send %s within %s", what, requestTimeout)
	case errors.As(err, &network):
		return fmt.Errorf("GitHub cannot be reached for %s: %w", what, network.Err)
	}
	return fmt.Errorf("GitHub's answer for %s cannot be read: %w", what, err)
}

func (c *Client) refused(refusal *github.ErrorResponse, what string) error {
	status, header := refusal.Response.StatusCode, refusal.Response.Header
	saysToWait := header.Get("Retry-After") != "" || strings.Contains(refusal.Message, "rate limit")
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusForbidden && saysToWait:
		return c.rateLimited(header)
	case status == http.StatusUnauthorized && c.config.Token != "":
		return errors.New("GitHub rejected the token in GITHUB_TOKEN or GH_TOKEN; " +
			"renew it, or unset it for a public repository")
	case (status == http.StatusNotFound || status == http.StatusUnauthorized) && c.config.Token == "":
		return fmt.Errorf("%s was not found; check the spelling, and for a private repository set GITHUB_TOKEN", what)
	case status == http.StatusNotFound:
		return fmt.Errorf("%s was not found; check the spelling, and that the token may read the repository", what)
	case status == http.StatusConflict:
		return fmt.Errorf("%s was not found: the repository is empty", what)
	case status == http.StatusUnprocessableEntity:
		return fmt.Errorf("%s was not found: there is no such branch, tag or commit", what)
	}
	return fmt.Errorf("GitHub answered %s for %s: %s", refusal.Response.Status, what, refusal.Message)
}

// rateLimited follows GitHub's advice on how long to wait. The reset time is that
// of the hourly limit, and counts only if that is used up.
func (c *Client) rateLimited(header http.Header) error {
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return c.waitFor(time.Duration(seconds) * time.Second)
	}
	reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return c.waitFor(time.Until(time.Unix(reset, 0)))
	}
	return c.waitFor(0)
}

func (c *Client) waitFor(wait time.Duration) error {
	advice := ""
	if c.config.Token == "" {
		advice = ", or set GITHUB_TOKEN for a higher limit"
	}
	minutes := max(int(math.Ceil(wait.Minutes())), 1)
	return fmt.Errorf("GitHub's rate limit is reached; try again in %d min%s", minutes, advice)
}
