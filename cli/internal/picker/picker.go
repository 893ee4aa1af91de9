// Package picker asks a person at a terminal to choose from a list.
package picker

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// Row is one choice.
type Row struct {
	Label, Note string
	Disabled    bool
}

// List is a question.
type List struct {
	Title  string
	Rows   []Row
	Single bool // Enter takes the highlighted row
	Update bool // "u" leaves with [Updated]
}

// Outcome is how the person left.
type Outcome uint8

// The outcomes.
const (
	Cancelled Outcome = iota
	Confirmed
	Updated
	Interrupted
)

// Interactive reports whether a person can be asked.
func Interactive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

// Ask shows the list, and returns the positions of the chosen rows in order.
func (l List) Ask() (Outcome, []int, error) {
	state, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return Cancelled, nil, fmt.Errorf("the terminal cannot be used: %w", err)
	}
	enableEscapes()
	outcome, chosen := l.Run(os.Stdin, os.Stdout)
	err = term.Restore(int(os.Stdin.Fd()), state)
	if outcome == Interrupted {
		interrupt()
	}
	return outcome, chosen, err
}

// Run is [List.Ask] for a terminal that is in raw mode already.
func (l List) Run(in io.Reader, out io.Writer) (Outcome, []int) {
	keys, cursor := bufio.NewReader(in), l.step(-1, 1)
	var chosen []int
	// Lines that wrapped could not be counted to be drawn again.
	fmt.Fprint(out, "\x1b[?25l\x1b[?7l")
	defer fmt.Fprint(out, "\x1b[J\x1b[?7h\x1b[?25h")
	for {
		l.draw(out, cursor, chosen)
		switch key := readKey(keys); {
		case key == "k" || key == "up":
			cursor = l.step(cursor, -1)
		case key == "j" || key == "down":
			cursor = l.step(cursor, 1)
		case key == " " && slices.Contains(chosen, cursor):
			chosen = slices.DeleteFunc(chosen, func(row int) bool { return row == cursor })
		case key == " " && cursor >= 0 && !l.Single:
			chosen = append(chosen, cursor)
		case key == "enter" && l.Single:
			return Confirmed, []int{cursor}
		case key == "enter" && len(chosen) > 0:
			return Confirmed, slices.Sorted(slices.Values(chosen))
		case key == "enter":
			fmt.Fprint(out, "\a")
		case l.Update && strings.EqualFold(key, "u"):
			return Updated, nil
		case key == "escape" || strings.EqualFold(key, "q"):
			return Cancelled, nil
		case key == "\x03":
			return Interrupted, nil
		}
	}
}

// step is the next row that can be chosen, going round at the ends, or -1.
func (l List) step(from, by int) int {
	for range l.Rows {
		from = (from + by + len(l.Rows)) % len(l.Rows)
		if !l.Rows[from].Disabled {
			return from
		}
	}
	return -1
}

func readKey(keys *bufio.Reader) string {
	first, err := keys.ReadByte()
	switch {
	case err != nil || first == 4 || first == 0x1b && keys.Buffered() == 0:
		return "escape"
	case first == '\r' || first == '\n':
		return "enter"
	case first != 0x1b:
		return string(rune(first))
	}
	_, _ = keys.Discard(1) // "[" or "O", which is buffered
	for keys.Buffered() > 0 {
		if last, _ := keys.ReadByte(); last >= '@' {
			return map[byte]string{'A': "up", 'B': "down"}[last]
		}
	}
	return ""
}

// draw leaves the cursor where it began.
func (l List) draw(out io.Writer, cursor int, chosen []int) {
	lines := []string{l.Title, ""}
	for index, row := range l.Rows {
		pointer, box := "  ", "[ ] "
		if index == cursor {
			pointer = "> "
		}
		if l.Single {
			box = ""
		} else if row.Disabled {
			box = " -  "
		} else if slices.Contains(chosen, index) {
			box = "[x] "
		}
		if row.Note != "" {
			row.Label += " (" + row.Note + ")"
		}
		lines = append(lines, pointer+box+row.Label)
	}
	footer := "Enter: confirm  "
	if !l.Single {
		footer = "Space: select  " + footer
	}
	if l.Update {
		footer += "u: update installed  "
	}
	lines = append(lines, "", footer+"Up/Down: move  q/Esc: cancel")
	fmt.Fprintf(out, "\x1b[J%s\r\x1b[%dA", strings.Join(lines, "\r\n"), len(lines)-1)
}
