package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/program/catalog"
	"safety-net/core/support/word"
)

var systemTools = []model{
	{"mkfs mke2fs mkswap mkdosfs mkntfs newfs", "-L|--label= -t|--type= -U|--uuid=", 0, mkfs},
	{"lvm", "", leading, multiCall},
	{"crontab", "-u=", 0, crontab},
	{"ssh-keygen", "-f= -t= -b= -C= -N= -P= -E= -F= -R= -m= -Y= -n= -I= -s= -a=", 0, sshKeygen},
	{"ssh-add ssh-copy-id keytool", "", 0, usesKeys},
	{"gpg gpg2", "--homedir=", 0, gpg},
	{"openssl", "", leading, openssl},
}

// mkfs minds only devices, so that work on an image file passes.
func mkfs(c command) {
	for _, arg := range c.Args {
		if device := c.Resolve(arg); strings.HasPrefix(device, "/dev/") && !c.Has("--help") {
			c.PerformOn(effect.FormatDisk, effect.Target{Name: device})
			return
		}
	}
}

// multiCall is a program that is many in one, and takes the name of one as its first operand.
func multiCall(c command) {
	c.Run(c.Operands...)
	printUnknown(c.Invocation)
}

func usesKeys(c command) {
	c.Use(c.Operands...)
	matchOperations(c.Invocation, c.Name)
	printUnknown(c.Invocation)
}

// gpg says where its keys lie, since a test's own are in a temporary folder.
func gpg(c command) {
	folder, _ := c.LookupEnv("GNUPGHOME")
	folder = cmp.Or(c.Value("--homedir"), folder)
	losesKeys := func(match catalog.Match) bool { return match.Verb == effect.LoseKeys }
	if folder != "" && slices.ContainsFunc(c.line().Matches(nil), losesKeys) {
		c.doAt(effect.LoseKeys, folder)
		return
	}
	c.service()
}

func crontab(c command) {
	// A new table that is wholly known cannot include the old one.
	readsInput := c.HasInput() && !c.Has("-l") && cmp.Or(c.Operand(0), "-") == "-"
	replaces := c.Operand(0) == "/dev/null" || readsInput && word.Known(c.Input())
	if c.Has("-r") || replaces {
		c.Perform(effect.RemoveCrontab)
	}
	printUnknown(c.Invocation)
}

func sshKeygen(c command) {
	file := c.Value("-f")
	switch {
	case c.Has("-l -y -e -F -R -B -L -Y -Q -s -A -H"):
		c.Use(file)
	case file != "":
		c.Edit(file)
	case c.Has("-t -N"):
		c.Edit(c.Home() + "/.ssh/id_" + c.Value("-t"))
	}
	printUnknown(c.Invocation)
}

func openssl(c command) {
	action, args := c.Operand(0), c.From(1)
	// These print the key that they are given, unless told to print its public half.
	has := func(option string) bool { return slices.Contains(args, option) }
	passesOn := word.In(action, "rsa ec dsa pkey pkcs8 pkcs12 enc base64 asn1parse") &&
		!has("-pubout") && !has("-pubin") && (!has("-noout") || has("-text"))
	text, output := c.DerivedFrom(c.Input()), ""
	for i := 0; i+1 < len(args); i++ {
		switch name := args[i+1]; {
		case args[i] == "-in" && passesOn:
			text = c.DerivedFrom(c.Read(name))
		case word.In(args[i], "-in -key -inkey -signkey -CAkey"):
			c.Use(name)
		case args[i] == "-keyout":
			c.Write(name, word.Output)
		case args[i] == "-out":
			output = name
		}
	}
	switch {
	case action == "base64" && output == "" && !has("-in"):
		c.Run(append([]string{"base64"}, args...)...)
	case output != "":
		c.Write(output, text)
	case passesOn:
		c.Print(text)
	default:
		c.Print(word.Output + "\n")
	}
}
