// Package windows tests the built programs on Windows itself, or under Wine.
package windows
