package filter

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Cut is cut, with a list such as "1,3-". Without a delimiter, the list counts bytes.
type Cut struct {
	List, Delimiter           string
	Complement, OnlyDelimited bool
}

// Run is the cut as a [Filter].
func (c Cut) Run(inputs []Text, _ *Guesses) Text {
	var ranges [][2]int
	for item := range strings.SplitSeq(c.List, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		ranges = append(ranges, [2]int{number(from, 1), number(to, math.MaxInt)})
	}
	var out Builder
	for _, line := range lines(inputs...) {
		parts := line.split(c.Delimiter)
		if c.Delimiter != "" && len(parts) == 1 {
			if !c.OnlyDelimited || line.isUnseen() {
				out.line(line)
			}
			continue
		}
		var kept []Text
		for i, part := range parts {
			isListed := slices.ContainsFunc(ranges, func(r [2]int) bool { return r[0] <= i+1 && i+1 <= r[1] })
			if isListed != c.Complement {
				kept = append(kept, part)
			}
		}
		// The real line may be longer, or have more fields.
		if line.isUnseen() && (len(kept) == 0 || c.Delimiter == "" && len(kept) > len("TOKEN=")) {
			kept = parts
		}
		out.line(join(kept, c.Delimiter))
	}
	return out.Text()
}

// number reads a count, which may be left out.
func number(text string, missing int) int {
	if text == "" {
		return missing
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		giveUp()
	}
	return n
}

// End is head or tail. The count is as they take it, such as "5", "+2" or "-1".
type End struct {
	Count         string
	IsTail, Bytes bool
}

// Run is head or tail as a [Filter].
func (e End) Run(inputs []Text, _ *Guesses) Text {
	var out Builder
	for _, input := range inputs {
		if input.isUnseen() {
			out.Add(input)
			continue
		}
		if e.Bytes {
			out.Add(input.slice(e.kept(input.Len())))
			continue
		}
		all := lines(input)
		from, to := e.kept(len(all))
		for _, line := range all[from:to] {
			out.line(line)
		}
	}
	return out.Text()
}

func (e End) kept(length int) (from, to int) {
	count := min(max(0, number(strings.TrimLeft(e.Count, "+-"), 10)), length+1)
	switch {
	case e.IsTail && strings.HasPrefix(e.Count, "+"):
		return max(0, count-1), length
	case e.IsTail:
		return max(0, length-count), length
	case strings.HasPrefix(e.Count, "-"):
		return 0, max(0, length-count)
	}
	return 0, min(count, length)
}

// Order is a program that keeps each line whole: sort, uniq or tac.
type Order struct{ Sort, Reverse, Unique bool }

// Run is the reordering as a [Filter].
func (o Order) Run(inputs []Text, _ *Guesses) Text {
	all := lines(inputs...)
	if o.Sort {
		slices.SortStableFunc(all, func(a, b Text) int { return strings.Compare(a.bytes, b.bytes) })
	}
	if o.Reverse {
		slices.Reverse(all)
	}
	if o.Unique {
		all = slices.CompactFunc(all, func(a, b Text) bool { return a.bytes == b.bytes })
	}
	var out Builder
	for _, line := range all {
		out.line(line)
	}
	return out.Text()
}

// Annotate is cat or nl, where they number lines or mark their ends.
type Annotate struct {
	Numbers, Ends bool
	// SkipsEmpty is set when an empty line gets no number.
	SkipsEmpty bool
}

// Run is cat or nl as a [Filter].
func (a Annotate) Run(inputs []Text, _ *Guesses) Text {
	var out Builder
	count := 0
	for _, line := range lines(inputs...) {
		if a.Numbers && (line.Len() > 0 || !a.SkipsEmpty) {
			count++
			out.Add(plain(fmt.Sprintf("%6d\t", count)))
		}
		if a.Ends {
			out.line(line, plain("$"))
		} else {
			out.line(line)
		}
	}
	return out.Text()
}

// Translate is tr, with its sets spelled out. With no second set, it deletes.
type Translate struct{ From, To string }

// Run is tr as a [Filter]. A byte that is changed keeps its mark, since the change may be undone.
func (t Translate) Run(inputs []Text, _ *Guesses) Text {
	input := join(inputs, "")
	var bytes []byte
	var marks []Mark
	for i, c := range []byte(input.bytes) {
		at := strings.LastIndexByte(t.From, c)
		if at >= 0 && t.To == "" {
			continue
		}
		if at >= 0 {
			c = t.To[min(at, len(t.To)-1)]
		}
		bytes, marks = append(bytes, c), append(marks, input.marks[i])
	}
	return Text{string(bytes), marks}
}
