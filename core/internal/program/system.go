package program

import (
	"cmp"
	"slices"
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/support/word"
)

var systemTools = []model{
	{"mkfs mke2fs mkswap mkdosfs mkntfs newfs", "", 0, mkfs},
	{"kill", "", leading, kill},
	{"pkill killall", "-u|-U|--user|--uid|--euid= -s|--signal=", 0, killByName},
	{"crontab", "-u=", 0, crontab},
	{"ssh-keygen", "-f= -t= -b= -C= -N= -P= -E= -F= -R= -m= -Y= -n= -I= -s= -a=", 0, sshKeygen},
	{"ssh-add ssh-copy-id keytool", "", 0, func(c command) { c.Use(c.Operands...); printUnknown(c.Invocation) }},
	{"openssl", "", leading, openssl},
}

// The operations on disks name a device, so that work on an image file passes.
var systemOperations = []operations{
	{"wipefs", effect.EraseDisk, "+/dev/* +-a|--all|-o|--offset !-n|--no-act"},
	{"fdisk gdisk cfdisk", effect.EraseDisk, "+/dev/* !-l|--list|-x|--list-details|-s|--getsz"},
	{"sfdisk", effect.EraseDisk, "+/dev/* !-l|--list|-F|--list-free|-d|--dump|-J|--json|-s|--show-size|-g|--show-geometry|-V|--verify|-n|--no-act"},
	{"sgdisk", effect.EraseDisk, "+/dev/* +-Z|--zap-all|-z|--zap|-o|--clear|-d|--delete|-n|--new|-N|--largest-new|-l|--load-backup|-R|--replicate !-P"},
	{"parted", effect.EraseDisk, "+/dev/* +mklabel|mktable|mkpart|rm|resizepart"},
	{"blkdiscard", effect.EraseDisk, "+/dev/*"},
	{"badblocks", effect.EraseDisk, "+-w"},
	{"hdparm", effect.EraseDisk, "+--security-erase*|--trim-sector-ranges"},
	{"nvme", effect.EraseDisk, "format|sanitize|delete-ns|write|write-zeroes|write-uncor"},
	{"cryptsetup", effect.EraseDisk, "luksFormat|luksErase|erase|luksKillSlot|luksRemoveKey|luksHeaderRestore +/dev/*"},
	{"diskutil", effect.EraseDisk, "erase*|reformat|zeroDisk|randomDisk|secureErase|partitionDisk; apfs|ap delete*|erase*"},
	{"lvremove vgremove pvremove pvcreate lvreduce", effect.EraseDisk, "* !-t|--test"},
	{"mdadm", effect.EraseDisk, "+--create|-C|--zero-superblock"},
	{"dmsetup", effect.EraseDisk, "wipe_table|remove|remove_all"},
	{"zfs", effect.EraseDisk, "destroy|rollback !-n"},
	{"zpool", effect.EraseDisk, "destroy|labelclear|create !-n"},
	{"btrfs", effect.EraseDisk, "sub*|device del*|remove"},
	{"shutdown", effect.PowerOff, "!-c|-k|--show|-a"},
	{"reboot poweroff halt", effect.PowerOff, "!-w|--wtmp-only"},
	{"systemctl loginctl launchctl", effect.PowerOff, "poweroff|reboot|halt|kexec|soft-reboot|emergency|rescue"},
	{"init telinit", effect.PowerOff, "0|6"},
	{"killall5", effect.KillEverything, "!--version"},
	{"userdel deluser", effect.RemoveFromSystem, "+-r|--remove|--remove-home|--remove-all-files"},
	{"sysadminctl", effect.RemoveFromSystem, "+-deleteUser"},
	{"vagrant", effect.RemoveFromSystem, "destroy"},
	{"virsh", effect.RemoveFromSystem, "vol-delete|vol-wipe|pool-delete; undefine +--remove-all-storage"},
	{"vboxmanage", effect.RemoveFromSystem, "unregistervm +--delete*"},
	{"qm pct", effect.RemoveFromSystem, "destroy"},
	{"multipass", effect.RemoveFromSystem, "purge; delete +--purge|-p"},
}

func mkfs(c command) {
	if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(c.Resolve(arg), "/dev/") }) && !c.Has("--help") {
		c.Perform(effect.FormatDisk)
	}
}

// kill looks for the process id -1, which stands for all of them.
func kill(c command) {
	c.NoOtherEffects()
	if len(c.Args) > 1 && c.Args[0] != "-0" && c.Args[0] != "-l" && slices.Contains(c.Args[1:], "-1") {
		c.Perform(effect.KillEverything)
	}
}

func killByName(c command) {
	c.NoOtherEffects()
	if c.Has("-u") && len(c.Operands) == 0 && !c.Has("-P -g -t -F -0") || c.Name == "pkill" && word.In(c.Operand(0), ". .*") {
		c.Perform(effect.KillEverything)
	}
}

func crontab(c command) {
	// A new table that is wholly known cannot include the old one.
	replaces := c.Operand(0) == "/dev/null" || c.HasInput() && !c.Has("-l") && cmp.Or(c.Operand(0), "-") == "-" && word.Known(c.Input())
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
	passesOn := word.In(action, "rsa ec dsa pkey pkcs8 pkcs12 enc base64 asn1parse") &&
		!slices.Contains(args, "-pubout") && !slices.Contains(args, "-pubin") && (!slices.Contains(args, "-noout") || slices.Contains(args, "-text"))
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
	case action == "base64" && output == "" && !slices.Contains(args, "-in"):
		c.Run(append([]string{"base64"}, args...)...)
	case output != "":
		c.Write(output, text)
	case passesOn:
		c.Print(text)
	default:
		c.Print(word.Output + "\n")
	}
}
