// Package version identifies the build.
package version

// Number is set by the linker in a release build.
var Number = "0.1.0-dev"
