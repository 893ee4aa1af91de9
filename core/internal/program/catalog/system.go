package catalog

import "safety-net/core/internal/effect"

// The forms of diskTools name a device, so that work on an image file passes.
var diskTools = []Tool{
	{
		Names:      "wipefs",
		Options:    "-o|--offset= -t|--types=",
		DryRun:     "-n --no-act",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"<name>... +/dev/* +-a|--all|-o|--offset"}}},
	},
	{
		Names: "fdisk gdisk cfdisk",
		Operations: []Operation{
			{Verb: effect.EraseDisk, When: Forms{"<name> +/dev/* !-l|--list|-x|--list-details|-s|--getsz"}},
		},
	},
	{
		Names:  "sfdisk",
		DryRun: "-n --no-act",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{
			"<name> +/dev/* !-l|--list|-F|--list-free|-d|--dump|-J|--json|-s|--show-size|-g|--show-geometry|-V|" +
				"--verify",
		}}},
	},
	{
		Names:  "sgdisk",
		Help:   "--help -?", // -h makes a hybrid partition table.
		DryRun: "-P --pretend",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{
			"+/dev/* +-Z|--zap-all|-z|--zap|-o|--clear|-d|--delete|-n|--new|-N|--largest-new|-l|--load-backup|" +
				"-R|--replicate",
		}}},
	},
	{
		Names:      "parted",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"+/dev/* +mklabel|mktable|mkpart|rm|resizepart"}}},
	},
	{Names: "blkdiscard", Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"<name> +/dev/*"}}}},
	{Names: "badblocks", Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"+-w"}}}},
	{
		Names:      "hdparm",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"+--security-erase*|--trim-sector-ranges"}}},
	},
	{
		Names: "nvme",
		Operations: []Operation{
			{Verb: effect.EraseDisk, When: Forms{"format|sanitize|delete-ns|write|write-zeroes|write-uncor <name>"}},
		},
	},
	{
		Names:   "cryptsetup",
		Options: "-h|--hash= -d|--key-file= --label=",
		Help:    "--help -?",
		DryRun:  "--test-args",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{
			"luksFormat|luksErase|erase|luksKillSlot|luksRemoveKey|luksHeaderRestore <name> +/dev/*",
		}}},
	},
	{
		Names: "diskutil",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{
			"erase*|reformat|zeroDisk|randomDisk|secureErase|partitionDisk", "apfs|ap delete*|erase*",
		}}},
	},
	{
		Names:      "lvremove vgremove pvremove pvcreate lvreduce",
		DryRun:     "-t --test",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"<name>..."}}},
	},
	{Names: "mdadm", Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"+--create|-C|--zero-superblock"}}}},
	{
		Names:      "dmsetup",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"wipe_table|remove|remove_all <name>..."}}},
	},
	{
		Names:      "zfs",
		DryRun:     "-n",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"destroy|rollback <name>"}}},
	},
	{
		Names:      "zpool",
		DryRun:     "-n",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"destroy|labelclear|create <name>"}}},
	},
	{
		Names:      "btrfs",
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"sub*|device del*|remove <name>..."}}},
	},
}

var systemTools = []Tool{
	{
		Names:      "shutdown",
		Help:       "--help", // -h halts.
		Operations: []Operation{{Verb: effect.PowerOff, When: Forms{"!-c|-k|--show|-a"}}},
	},
	{
		Names:      "reboot poweroff halt",
		Help:       "--help", // -h stops the disks, or is passed over.
		Operations: []Operation{{Verb: effect.PowerOff, When: Forms{"!-w|--wtmp-only"}}},
	},
	{
		Names:   "systemctl loginctl launchctl",
		Options: "-H|--host= --message=",
		Target:  Sources{Host: "-H --host"},
		Operations: []Operation{
			{Verb: effect.PowerOff, When: Forms{"poweroff|reboot|halt|kexec|soft-reboot|emergency|rescue"}},
			{LeavesFiles: true, When: Forms{"status|show|is-active|list-*"}},
			{Verb: effect.LockOut, When: Forms{
				"stop|disable|mask|kill +ssh|sshd|ssh.s*|sshd.s*|networking|NetworkManager|systemd-networkd|" +
					"tailscaled",
			}},
			{Verb: effect.EndAllSupervised, When: Forms{
				"terminate-user|kill-user", "stop|kill +user@*|display-manager|gdm*|sddm|lightdm|docker|docker.s*",
				"bootout gui/* !*/*/*",
			}},
			{Verb: effect.ReplacePath, When: Forms{"config user|system path"}},
			{Verb: effect.Deploy, When: Forms{"restart|reload|stop"}},
		},
	},
	{Names: "init telinit", Help: "--help", Operations: []Operation{{Verb: effect.PowerOff, When: Forms{"0|6"}}}},
	{Names: "killall5", Operations: []Operation{{Verb: effect.KillEverything, When: Forms{"!--version"}}}},
	{
		Names: "userdel deluser",
		Operations: []Operation{
			{Verb: effect.RemoveFromSystem, When: Forms{"<name> +-r|--remove|--remove-home|--remove-all-files"}},
			{Verb: effect.LockOut, When: Forms{"<name> !docker"}},
		},
	},
	{Names: "sysadminctl", Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{"+-deleteUser"}}}},
	{Names: "vagrant", Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{"destroy <name>..."}}}},
	{
		Names:   "virsh",
		Options: "-c|--connect= --pool=",
		Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{
			"vol-delete|vol-wipe|pool-delete <name>", "undefine <name> +--remove-all-storage",
		}}},
	},
	{
		Names:      "vboxmanage",
		Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{"unregistervm <name> +--delete*"}}},
	},
	{Names: "qm pct", Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{"destroy <name>"}}}},
	{
		Names:      "multipass",
		Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{"purge", "delete <name>... +--purge|-p"}}},
	},
	{
		Names:      "incus lxc limactl",
		RunsOthers: true,
		Operations: []Operation{
			{Verb: effect.RemoveVolume, Purpose: effect.TearingDown, When: Forms{"delete|rm <name>..."}},
		},
	},
}
