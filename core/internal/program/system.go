package program

import (
	"cmp"
	"slices"
	"strings"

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
	{"wipefs", "disk.erase", "+/dev/* +-a|--all|-o|--offset !-n|--no-act"},
	{"fdisk gdisk cfdisk", "disk.erase", "+/dev/* !-l|--list|-x|--list-details|-s|--getsz"},
	{"sfdisk", "disk.erase", "+/dev/* !-l|--list|-F|--list-free|-d|--dump|-J|--json|-s|--show-size|-g|--show-geometry|-V|--verify|-n|--no-act"},
	{"sgdisk", "disk.erase", "+/dev/* +-Z|--zap-all|-z|--zap|-o|--clear|-d|--delete|-n|--new|-N|--largest-new|-l|--load-backup|-R|--replicate !-P"},
	{"parted", "disk.erase", "+/dev/* +mklabel|mktable|mkpart|rm|resizepart"},
	{"blkdiscard", "disk.erase", "+/dev/*"},
	{"badblocks", "disk.erase", "+-w"},
	{"hdparm", "disk.erase", "+--security-erase*|--trim-sector-ranges"},
	{"nvme", "disk.erase", "format|sanitize|delete-ns|write|write-zeroes|write-uncor"},
	{"cryptsetup", "disk.erase", "luksFormat|luksErase|erase|luksKillSlot|luksRemoveKey|luksHeaderRestore +/dev/*"},
	{"diskutil", "disk.erase", "erase*|reformat|zeroDisk|randomDisk|secureErase|partitionDisk; apfs|ap delete*|erase*"},
	{"lvremove vgremove pvremove pvcreate lvreduce", "disk.erase", "* !-t|--test"},
	{"mdadm", "disk.erase", "+--create|-C|--zero-superblock"},
	{"dmsetup", "disk.erase", "wipe_table|remove|remove_all"},
	{"zfs", "disk.erase", "destroy|rollback !-n"},
	{"zpool", "disk.erase", "destroy|labelclear|create !-n"},
	{"btrfs", "disk.erase", "sub*|device del*|remove"},
	{"shutdown", "system.power", "!-c|-k|--show|-a"},
	{"reboot poweroff halt", "system.power", "!-w|--wtmp-only"},
	{"systemctl loginctl launchctl", "system.power", "poweroff|reboot|halt|kexec|soft-reboot|emergency|rescue"},
	{"init telinit", "system.power", "0|6"},
	{"killall5", "system.kill-all", "!--version"},
	{"userdel deluser", "system.remove", "+-r|--remove|--remove-home|--remove-all-files"},
	{"sysadminctl", "system.remove", "+-deleteUser"},
	{"vagrant", "system.remove", "destroy"},
	{"virsh", "system.remove", "vol-delete|vol-wipe|pool-delete; undefine +--remove-all-storage"},
	{"vboxmanage", "system.remove", "unregistervm +--delete*"},
	{"qm pct", "system.remove", "destroy"},
	{"multipass", "system.remove", "purge; delete +--purge|-p"},
}

func mkfs(c command) {
	if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(c.Resolve(arg), "/dev/") }) && !c.Has("--help") {
		c.Do("mkfs.device")
	}
}

// kill looks for the process id -1, which stands for all of them.
func kill(c command) {
	c.Inert()
	if len(c.Args) > 1 && c.Args[0] != "-0" && c.Args[0] != "-l" && slices.Contains(c.Args[1:], "-1") {
		c.Do("system.kill-all")
	}
}

func killByName(c command) {
	c.Inert()
	if c.Has("-u") && len(c.Operands) == 0 && !c.Has("-P -g -t -F -0") || c.Name == "pkill" && word.In(c.Operand(0), ". .*") {
		c.Do("system.kill-all")
	}
}

func crontab(c command) {
	// A new table that is wholly known cannot include the old one.
	replaces := c.Operand(0) == "/dev/null" || c.HasInput() && !c.Has("-l") && cmp.Or(c.Operand(0), "-") == "-" && word.Known(c.Input())
	if c.Has("-r") || replaces {
		c.Do("system.crontab-remove")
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
	text, output := c.Derive(c.Input()), ""
	for i := 0; i+1 < len(args); i++ {
		switch name := args[i+1]; {
		case args[i] == "-in" && passesOn:
			text = c.Derive(c.Read(name))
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
