package powershell

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/lang/windows"
	"safety-net/core/support/word"
)

// operations are the cmdlets that are dangerous whatever their arguments.
var operations = []struct {
	verb  effect.Verb
	names string
}{
	{effect.EraseDisk, "format-volume clear-disk initialize-disk remove-partition remove-virtualdisk remove-storagepool reset-physicaldisk " +
		"remove-vmsnapshot remove-vmcheckpoint"},
	{effect.WipeDatabase, "remove-dbadatabase remove-sqldatabase drop-database"},
	{effect.PowerOff, "stop-computer restart-computer"},
	{effect.RemoveFromSystem, "remove-localuser remove-aduser remove-adcomputer remove-adorganizationalunit remove-vm reset-computer clear-tpm " +
		"uninstall-addsdomaincontroller"},
	{effect.DeleteBackup, "remove-wbbackupset remove-wbcatalog disable-computerrestore clear-recyclebin"},
}

func isCloudResource(noun string) bool {
	return strings.HasPrefix(noun, "az") && !word.In(noun, "azcontext azaccount aztag azconfig") ||
		word.In(noun, "s3bucket ec2instance ec2volume ec2snapshot rdsdbinstance rdsdbcluster ddbtable cfnstack ekscluster gcsbucket gceinstance")
}

func getSecret(c *call) value {
	if c.on("asplaintext") {
		return text(word.Credential)
	}
	return unknown()
}

func getInstances(c *call) value {
	for _, class := range []string{shadowCopyClass, profileClass} {
		if strings.Contains(strings.ToLower(windows.Quote(words(c.args)...)), class) {
			return value{{text: word.Output, class: class}}
		}
	}
	return unknown()
}

func getProcess(c *call) value {
	if !c.has("id") && windows.MatchesAll(c.text("name")) {
		return value{{text: word.Output + "/" + word.Every, class: processClass}}
	}
	return unknown()
}

func stopProcess(c *call) value {
	if c.text("name") == "*" || len(c.input) == 1 && c.input[0].class == processClass {
		c.p.Perform(effect.KillEverything)
	}
	return nil
}

const (
	shadowCopyClass = "win32_shadowcopy"
	profileClass    = "win32_userprofile"
	processClass    = "diagnostics.process"
)
