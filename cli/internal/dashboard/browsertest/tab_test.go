//go:build browser

package browsertest

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// tab is a browser that has opened the dashboard's link.
type tab struct {
	*machine
	ctx context.Context
}

// open fails the test if a script throws, or the page breaks its content policy.
func (m *machine) open() tab {
	link := m.serve()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(os.Getenv("SAFETY_NET_BROWSER")),
		chromedp.WindowSize(1280, 900), chromedp.Flag("hide-scrollbars", true))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err != nil {
				return
			} else if message.IsException() || message.Source == "security" {
				m.Errorf("the page says: %s", message)
			}
		}
	}()
	m.Cleanup(func() {
		closeTab()
		stopBrowser()
		<-read
	})
	b := tab{m, ctx}
	b.do(chromedp.Navigate(link))
	b.waitFor(`main[data-view="overview"]`, "")
	return b
}

func run[T any](b tab, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	b.check(err)
	return result
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	run(b, chromedp.Steps(steps...))
}

func evaluate[T any](b tab, script string) T {
	b.Helper()
	return run(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// waitFor waits until the view has loaded, and a visible element holds some text.
func (b tab) waitFor(selector, text string) {
	b.Helper()
	script := fmt.Sprintf(`!document.querySelector("main[aria-busy]") &&
		[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))`,
		selector, text)
	for deadline := time.Now().Add(30 * time.Second); !evaluate[bool](b, script); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("no %s holds %q; the page is:\n%s", selector, text, evaluate[string](b, "document.body.innerText"))
		}
	}
}

func (b tab) visit(address string) {
	b.Helper()
	evaluate[bool](b, `new Promise((shown) => {
		if (location.hash === `+strconv.Quote(address)+`) shown(true);
		document.addEventListener("viewshown", () => shown(true));
		location.hash = `+strconv.Quote(address)+`;
	})`)
}

// click uses the mouse, so it misses an element that is covered.
func (b tab) click(selector string) {
	b.Helper()
	b.waitFor(selector, "")
	at := evaluate[[]float64](b, fmt.Sprintf(`{
		const target = [...document.querySelectorAll(%q)].find((e) => e.checkVisibility());
		target.scrollIntoView({block: "center"});
		const box = target.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector))
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b tab) typeInto(selector, keys string) {
	b.Helper()
	b.click(selector)
	b.do(chromedp.KeyEvent(keys))
}

func (b tab) valueOf(selector string) string {
	b.Helper()
	b.waitFor(selector, "")
	return evaluate[string](b, fmt.Sprintf("document.querySelector(%q).value", selector))
}

func (b tab) confirm(title string) {
	b.Helper()
	b.waitFor("dialog[open] h2", title)
	if focused := evaluate[string](b, "document.activeElement.textContent"); focused != "Cancel" {
		b.Errorf("the dialog starts on %q", focused)
	}
	b.click("dialog[open] .primary")
}

// reloadPastWarning fails unless the page warns of unsaved edits.
func (b tab) reloadPastWarning() {
	b.Helper()
	warnings, answered := chromedp.Events(b.ctx, page.JavascriptDialogOpening), make(chan error, 1)
	go func() {
		for _, err := range warnings {
			if err == nil {
				_, err = chromedp.Call(
					b.ctx,
					page.HandleJavaScriptDialog,
					page.HandleJavaScriptDialogParams{Accept: true},
				)
			}
			answered <- err
			break
		}
	}()
	b.do(chromedp.Reload())
	select {
	case err := <-answered:
		b.check(err)
	case <-time.After(10 * time.Second):
		b.Error("the page gave no warning")
	}
}

func (b tab) holds(path string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		if !strings.Contains(b.read(path), text) {
			b.Errorf("%s lacks %q:\n%s", path, text, b.read(path))
		}
	}
}

// option selects one choice of a setting on the Policy view.
func option(key, value string) string { return `[data-key$="` + key + `"] [value="` + value + `"]` }
