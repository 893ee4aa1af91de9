package redact

import (
	"strings"
	"sync"
)

// A sieve finds the places where any of many strings, the cues, may start, at a cost
// that does not depend on their number. It hashes each three bytes of the text to a
// slot, whose bits say which fourth bytes follow them in some cue. It ignores case,
// never passes over a cue, and now and then stops where there is none.
type sieve [1 << sieveBits]uint32

const sieveBits = 11

func slotOf(a, b, c byte) uint32 {
	const lowerCase, spread = 0x202020, 0x9E3779B1
	return (uint32(a) | uint32(b)<<8 | uint32(c)<<16 | lowerCase) * spread >> (32 - sieveBits)
}

// add makes the sieve stop at a cue, which has at least three bytes.
func (s *sieve) add(cue string) {
	following := ^uint32(0)
	if len(cue) > 3 {
		following = 1 << (cue[3] % 32)
	}
	s[slotOf(cue[0], cue[1], cue[2])] |= following
}

// next is the first offset, from the given one on, where a cue may start, or -1.
func (s *sieve) next(text string, from int) int {
	for at := from; at >= 0 && at < len(text)-3; at++ {
		four := text[at : at+4]
		if s[slotOf(four[0], four[1], four[2])]&(1<<(four[3]%32)) != 0 {
			return at
		}
	}
	return -1
}

var (
	builtIn     sieve
	fillBuiltIn sync.Once
)

// builtInCues stops at every shape, and in every name that says something of what follows it.
func builtInCues() *sieve {
	fillBuiltIn.Do(func() {
		for cue := range strings.SplitSeq(nameCues+","+programCues, ",") {
			builtIn.add(cue)
		}
		for _, kind := range shapes {
			for prefix := range strings.FieldsSeq(kind.prefixes) {
				builtIn.add(prefix)
			}
		}
		for _, mark := range []string{"://", socketMark, keyArmour, telegramMark, azureMark} {
			builtIn.add(mark)
		}
	})
	return &builtIn
}
