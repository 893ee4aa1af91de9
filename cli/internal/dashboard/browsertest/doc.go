// Package browsertest drives the built programs through headless Chromium.
// Its tests need the build tag "browser", and the browser's path in
// SAFETY_NET_BROWSER.
package browsertest
