package program

import (
	"path"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

var deviceTools = []model{
	{"adb", "-s= -t= -H= -P= -L=", leading, adb},
	{"xcrun", "--sdk|-sdk= --toolchain=", leading | option.Unbundled, xcrun},
}

func xcrun(c command) {
	if c.Has("-f -find --find") || len(c.Operands) == 0 {
		printUnknown(c.Invocation)
		return
	}
	c.Run(c.Operands...)
}

// adb does not trace a device's shell as that of another machine. Tools leave their
// screenshots and dumps all over its storage, and each rm of one would then ask.
func adb(c command) {
	defer opaque(c.Invocation)
	if !word.In(c.Operand(0), "shell exec-out") {
		matchOperations(c.Invocation, c.Name)
		return
	}
	leadingOptions := c.Args[:len(c.Args)-len(c.Operands)]
	isSeparator := func(r rune) bool { return strings.ContainsRune(";&|\n", r) }
	for _, code := range strings.FieldsFunc(unquote(strings.Join(c.From(1), " ")), isSeparator) {
		words := withoutFirst(withoutFirst(strings.Fields(code), "su"), "-c 0 root")
		isAppsOwn := len(words) > 2 && words[0] == "run-as"
		if isAppsOwn {
			words = words[2:]
		}
		c.runAs(c.Name, slices.Concat(leadingOptions, []string{"shell"}, words))
		if len(words) > 0 && words[0] == "rm" && !c.Has("-e") {
			c.removeFromDevice(option.Parse(words[1:], "-r|-R|--recursive", 0), isAppsOwn)
		}
	}
}

func (c command) removeFromDevice(rm option.Args, isAppsOwn bool) {
	const keptFolders = "dcim pictures movies music documents whatsapp databases shared_prefs"
	for _, name := range rm.Operands {
		parts := strings.Split(strings.ToLower(path.Clean(name)), "/")
		has := func(list string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return word.In(part, list) })
		}
		takesMany := rm.Has("-r") || path.Base(name) == "*"
		if (takesMany || has(keptFolders)) && (isAppsOwn || path.IsAbs(name)) && !has("tmp cache") {
			c.PerformOn(effect.WipeDevice, effect.Target{Name: name}.Or(c.target()))
		}
	}
}
