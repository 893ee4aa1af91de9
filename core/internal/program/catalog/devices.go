package catalog

import "safety-net/core/internal/effect"

// deviceTools reach a phone or a board. Writing a program to one is everyday work, and
// passes. So does one simulator, which can be set up again.
var deviceTools = []Tool{
	{
		Names:   "adb",
		Options: "-s= -t= -H= -P= -d -e",
		Target:  Sources{Context: "-s $ANDROID_SERIAL"},
		Operations: []Operation{
			{Verb: effect.WipeDevice, When: Forms{
				"uninstall <name> !-k|-e", "shell pm clear|uninstall|remove-user <name> !-k|-e|--cache-only",
				"shell cmd package clear|uninstall <name> !-k|-e", "shell recovery +--wipe_data !-e",
				"shell am broadcast +*MASTER_CLEAR|*FACTORY_RESET !-e", "shell content delete !-e",
			}},
		},
	},
	{
		Names: "fastboot",
		Operations: []Operation{
			{Verb: effect.WipeDevice, When: Forms{"+-w", "erase|format|format:* <name>", "flashing|oem unlock*|lock*"}},
			{Verb: effect.EraseFirmware, When: Forms{"flash|flashall|update <name>"}},
		},
	},
	{Names: "heimdall", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"flash"}}}},
	{Names: "devicectl", Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{"device uninstall"}}}},
	{Names: "simctl", Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{"erase|delete all"}}}},
	{
		Names:      "ideviceinstaller",
		Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{"uninstall", "+-U|--uninstall"}}},
	},
	{
		Names: "ios-deploy",
		Operations: []Operation{
			{Verb: effect.WipeDevice, When: Forms{"+-r|--uninstall|-9|--uninstall_only|--rmtree"}},
		},
	},
	{Names: "idevicerestore", Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{"+-e|--erase"}}}},
	{
		Names:      "idevicebackup2 cfgutil",
		Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{"restore|erase|remove-app"}}},
	},
	{Names: "mpremote", Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{"** rm +-r"}}}},
	{
		Names: "esptool esptool.py",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{
				"erase_flash|erase-flash|erase_region|erase-region", "write_flash|write-flash +-e|--erase-all",
			}},
		},
	},
	{
		Names: "espefuse espefuse.py",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{
				"burn*|*_protect_efuse|*-protect-efuse|set_flash_voltage|set-flash-voltage !--virt",
			}},
		},
	},
	{
		Names: "idf.py espflash",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{"+erase-flash|erase_flash|efuse-burn*|efuse-*-protect"}},
		},
	},
	{
		Names: "pio platformio",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{"run +-t=erase|--target=erase|-t=fuses|--target=fuses"}},
		},
	},
	{
		Names:   "avrdude",
		Options: "-U= -p= -c= -P=",
		DryRun:  "-n",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{"+*fuse*:w:*|*lock:w:*|*eeprom:w:*", "+-e !-U"}},
		},
	},
	{
		Names:      "flashrom",
		Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"+-w|--write|-E|--erase !dummy*"}}},
	},
	{
		Names: "nrfjprog",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{"+-e|--eraseall|--recover|--eraseuicr|--rbp"}},
		},
	},
	{Names: "nrfutil", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"device erase|recover"}}}},
	{Names: "st-flash pyocd probe-rs", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"erase"}}}},
	{
		Names: "stm32_programmer_cli",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{"+-e=all|--erase=all|-ob|--optionbytes|-otp !displ"}},
		},
	},
	{Names: "openocd", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"+*mass_erase*"}}}},
	{
		Names:      "dfu-util",
		Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"+*:mass-erase*|*:unprotect*"}}},
	},
	{
		Names: "picotool",
		Operations: []Operation{
			{Verb: effect.EraseFirmware, When: Forms{"erase", "otp set|load|permissions|white-label"}},
		},
	},
	{
		Names:      "fwupdmgr fwupdtool",
		Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"install|install-blob|downgrade"}}},
	},
	{Names: "mtd", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"erase|write"}}}},
	{Names: "flash_erase nandwrite", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"+/dev/*"}}}},
	{Names: "firstboot jffs2reset", Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{""}}}},
	{Names: "sysupgrade", Operations: []Operation{{Verb: effect.WipeDevice, When: Forms{"+-n"}}}},
	{Names: "efibootmgr", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"+-B|--delete-bootnum"}}}},
	{Names: "nvram", Operations: []Operation{{Verb: effect.EraseFirmware, When: Forms{"+-c|erase"}}}},
	{
		Names:      "flutter",
		DryRun:     "-n",
		RunsOthers: true,
		Operations: []Operation{
			// It uninstalls the app first, and the app's data goes with it.
			{Verb: effect.WipeDevice, Target: Sources{Context: "-d --device-id"}, When: Forms{"install"}},
			{Verb: effect.PublishPackage, When: Forms{"pub publish"}},
		},
	},
}
