// Package faults runs the built programs on machines where something is wrong.
// The verdict must hold, and no file of the user's may be damaged.
package faults
