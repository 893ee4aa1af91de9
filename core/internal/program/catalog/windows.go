package catalog

import "safety-net/core/internal/effect"

// The forms of windowsTools are in lower case.
var windowsTools = []Tool{
	{Names: "format", Syntax: Windows, Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{`+?:|?:\`}}}},
	{Names: "cipher", Syntax: Windows, Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"+/w*"}}}},
	{
		Names: "fsutil", Syntax: Windows,
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"+setzerodata|deletejournal"}}},
	},
	{
		Names: "manage-bde", Syntax: Windows,
		Operations: []Operation{{Verb: effect.EraseDisk, When: Forms{"+-delete|-forcerecovery"}}},
	},
	{
		Names: "wmic", Syntax: Windows,
		Operations: []Operation{
			{Verb: effect.EraseDisk, When: Forms{"+volume +format"}},
			{Verb: effect.DeleteBackup, When: Forms{"+shadowcopy +delete"}},
			{Verb: effect.RemoveFromSystem, When: Forms{"+useraccount +delete"}},
			{Verb: effect.PowerOff, When: Forms{"+os +call +reboot|*shutdown"}},
		},
	},
	{
		Names: "vssadmin", Syntax: Windows,
		Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"+delete|resize"}}},
	},
	{Names: "wbadmin", Syntax: Windows, Operations: []Operation{{Verb: effect.DeleteBackup, When: Forms{"+delete"}}}},
	{Names: "bcdedit", Syntax: Windows, Operations: []Operation{{Verb: effect.RemoveFromSystem,
		When: Forms{"+/delete"}}}},
	{
		Names: "net net1", Syntax: Windows,
		Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{"+user +/del*"}}},
	},
	{Names: "systemreset", Syntax: Windows, Operations: []Operation{{Verb: effect.RemoveFromSystem, When: Forms{""}}}},
	{
		Names: "netsh", Syntax: Windows,
		Operations: []Operation{
			{Verb: effect.RevealCredential, When: Forms{"+wlan +key=clear"}},
			{Verb: effect.LockOut, When: Forms{
				"interface set interface +disable*|admin=disable*", "advfirewall set +blockinboundalways*",
			}},
		},
	},
}

// Cmdlets stands for PowerShell, whose first operand is the name of a cmdlet. These
// do harm whatever their arguments. The front end has already dealt with -WhatIf.
var Cmdlets = Tool{
	Syntax: Windows,
	Help:   none,
	DryRun: none,
	Target: Sources{
		Host: "-ComputerName -SqlInstance -EndpointUrl", Context: "-ProfileName", Namespace: "-ResourceGroupName",
		Database: "-Database", Name: "-Name -BucketName",
	},
	Operations: []Operation{
		{Verb: effect.EraseDisk, When: Forms{
			"format-volume|clear-disk|initialize-disk|remove-partition|remove-virtualdisk|remove-storagepool|" +
				"reset-physicaldisk|remove-vmsnapshot|remove-vmcheckpoint",
		}},
		{Verb: effect.WipeDatabase, When: Forms{"remove-dbadatabase|remove-sqldatabase|drop-database"}},
		{Verb: effect.PowerOff, When: Forms{"stop-computer|restart-computer"}},
		{Verb: effect.RemoveFromSystem, When: Forms{
			"remove-localuser|remove-aduser|remove-adcomputer|remove-adorganizationalunit|remove-vm|reset-computer|" +
				"clear-tpm|uninstall-addsdomaincontroller",
		}},
		{Verb: effect.DeleteBackup, When: Forms{
			"remove-wbbackupset|remove-wbcatalog|disable-computerrestore|clear-recyclebin",
		}},
		{Verb: effect.DeleteCloudResource, When: Forms{
			"remove-az* !remove-azcontext|remove-azaccount|remove-aztag|remove-azconfig",
			"remove-s3bucket|remove-ec2instance|remove-ec2volume|remove-ec2snapshot|remove-rdsdbinstance|" +
				"remove-rdsdbcluster|remove-ddbtable|remove-cfnstack|remove-ekscluster|remove-gcsbucket|" +
				"remove-gceinstance",
		}},
		{Verb: effect.PublishPackage, When: Forms{"publish-module|publish-script|publish-psresource"}},
		{Verb: effect.SendMessage, When: Forms{"send-mgusermail"}},
		{Verb: effect.LoseKeys, When: Forms{"remove-secret|remove-storedcredential|remove-bitlockerkeyprotector"}},
		{Verb: effect.RemoveSystemPackages, When: Forms{
			"uninstall-package|remove-appxpackage|remove-appxprovisionedpackage|remove-windowscapability|" +
				"uninstall-windowsfeature",
		}},
		{Verb: effect.LockOut, When: Forms{
			"disable-netadapter|disable-localuser|disable-psremoting", "stop-service +sshd|winrm|termservice",
		}},
	},
}
