package powershell

import (
	"slices"
	"strings"

	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// cmdlet is a row: its names and aliases, the parameters that take positional
// arguments, and the others, with "=" after those that take a value.
type cmdlet struct {
	names, ordered, others string
	run                    func(*call) value
}

// call is a cmdlet with its arguments bound.
type call struct {
	*session
	binding
	p     trace.Process
	name  string
	args  []argument
	input value
	piped bool
}

const (
	selecting = "literalpath= recurse force filter= include= exclude= "
	writing   = "literalpath= filepath= inputobject= append force nonewline width= delimiter= "
	web       = "outfile= infile= body= form= method= headers= contenttype= timeoutsec= useragent= usebasicparsing"
	remoting  = "computername= cn= hostname= session= vmname= argumentlist= args= filepath= name="
)

// allCmdlets is a function because its rows lead back to it.
func allCmdlets() []cmdlet {
	return []cmdlet{
		{"remove-item ri rm rmdir rd del erase", "path", selecting + "stream=", removeItem},
		{"get-childitem gci ls dir", "path filter",
			selecting + "depth= directory file name hidden attributes=", getChildItem},
		{"get-item gi resolve-path rvpa convert-path cvpa", "path", selecting, getItem},
		{"get-content gc cat type import-csv ipcsv import-clixml format-hex fhx", "path",
			selecting + "raw totalcount= head= first= tail= last= delimiter=", getContent},
		{"set-content sc out-file export-csv epcsv export-clixml clear-content clc add-content ac tee-object tee",
			"path value", writing + "variable=", setContent},
		{"new-item ni mkdir md", "path", "name= itemtype= type= value= target= force", newItem},
		{"copy-item cpi cp copy", "path destination", selecting + "tosession= fromsession=", copyItem},
		{"move-item mi mv move", "path destination", selecting, copyItem},
		{"rename-item rni ren", "path newname", selecting, renameItem},
		{"compress-archive", "path destinationpath", selecting + "compressionlevel=", compressArchive},
		{"expand-archive", "path destinationpath", selecting, expandArchive},
		{"set-acl", "path aclobject", selecting, setACL},
		{"set-item si", "path value", selecting, setItem},
		{"set-location sl cd chdir push-location pushd", "path", "literalpath= stackname=", setLocation},
		{"cd.. cd\\ cd~", "", "", func(c *call) value {
			c.enter(c.name[2:])
			return nil
		}},
		{"pop-location popd", "", "", popLocation},
		{"get-location gl pwd", "", "", func(c *call) value { return value{file(c.p.Dir())} }},
		{"join-path", "path childpath", "additionalchildpath= resolve", joinPath},
		{"split-path", "path", "literalpath= parent leaf leafbase extension qualifier", splitPath},
		{"test-path", "path", selecting + "pathtype=", testPath},
		{"get-filehash get-acl get-itemproperty gp", "path", selecting + "algorithm=", func(c *call) value {
			c.p.Use(c.files()...)
			return number()
		}},
		{"new-temporaryfile", "", "", func(c *call) value { return value{file(c.temporary() + word.Name)} }},
		{"select-string sls", "pattern path", selecting + "quiet notmatch context=", selectString},

		{"foreach-object foreach %", "process", "begin= end= parallel= membername= throttlelimit=", forEachObject},
		{"where-object where ?", "property value", "filterscript=", whereObject},
		{"select-object select format-table ft format-list fl format-wide fw", "property",
			"expandproperty= excludeproperty= first= last= skip= index=", selectObject},
		{"sort-object sort get-unique gu out-string out-default out-host oh", "", "inputobject=", func(c *call) value {
			return slices.Concat(c.input, c.value("inputobject"))
		}},
		{"write-output write echo", "inputobject", "noenumerate", func(c *call) value {
			return slices.Concat(c.input, c.value("inputobject"), c.rest)
		}},
		{"write-host write-warning write-error write-information", "", "foregroundcolor= backgroundcolor=", writeHost},
		{"out-null start-sleep sleep clear-host cls clear set-strictmode write-progress write-verbose write-debug",
			"", "", func(*call) value {
				return nil
			}},
		{"measure-object measure get-date get-random new-guid get-member gm", "", "", func(*call) value {
			return number()
		}},
		{"group compare diff ps gps gsv gdr gal history help man", "", "", otherCmdlet},
		{"get-command gcm", "name", "", func(c *call) value { return value{file(c.text("name"))} }},
		{"set-variable sv set new-variable nv", "name value", "scope= option=", func(c *call) value {
			c.set(c.text("name"), c.value("value"))
			return nil
		}},
		{"get-variable gv", "name", "valueonly", func(c *call) value { return c.get(c.text("name")) }},
		{"set-alias sal new-alias nal", "name value", "scope= option=", func(c *call) value {
			c.set(aliasPrefix+c.text("name"), text(c.text("value")))
			return nil
		}},
		{"new-object", "typename argumentlist", "comobject= property=", func(c *call) value {
			return construct(plainType(c.text("typename")), c.value("argumentlist"))
		}},

		{"invoke-expression iex", "command", "", invokeExpression},
		{"invoke-command icm start-job sajb start-threadjob", "scriptblock", remoting, invokeCommand},
		{"import-module ipmo", "name", "", importModule},
		{"start-process saps start", "filepath argumentlist",
			"args= workingdirectory= verb= windowstyle= redirectstandardoutput= redirectstandarderror=", startProcess},
		{"invoke-webrequest iwr invoke-restmethod irm curl wget", "uri", web, webRequest},
		{"start-bitstransfer", "source destination", "", func(c *call) value {
			c.p.Write(c.path(c.p, c.text("destination")), word.Download)
			return nil
		}},
		{"send-mailmessage", "", "attachments= body= to= smtpserver= port=", sendMail},
		{"invoke-sqlcmd invoke-dbaquery invoke-sqlitequery", "query",
			"inputfile= serverinstance= database=", invokeSQL},
		{"update-database", "migration", "context= connection=", updateDatabase},
		{"get-secret get-azkeyvaultsecret", "", "asplaintext", getSecret},
		{"get-azaccesstoken get-secsecretvalue get-storedcredential", "", "", func(*call) value {
			return text(word.Credential)
		}},
		{"convertto-securestring", "", "", func(*call) value { return unknown() }},
		{"get-ciminstance gcim get-wmiobject gwmi", "classname", "class= query=", getInstances},
		{"remove-ciminstance rcim remove-wmiobject rwmi", "inputobject", "", func(c *call) value {
			return c.method(slices.Concat(c.input, c.value("inputobject")), "delete", nil)
		}},
		{"set-itemproperty sp", "path name value", "type=", setItemProperty},
		{"remove-itemproperty rp clear-itemproperty clp", "path name", "", setItemProperty}, // No value is left.
		{"get-process gps", "name", "id=", getProcess},
		{"stop-process spps kill", "id", "name= processname= inputobject=", stopProcess},
	}
}

func (s *session) findCmdlet(name string) *cmdlet {
	row, known := s.found[name]
	if !known {
		if at := slices.IndexFunc(s.cmdlets, func(row cmdlet) bool { return word.In(name, row.names) }); at >= 0 {
			row = &s.cmdlets[at]
		}
		s.found[name] = row
	}
	return row
}

// The verbs that cmdlets' names start with.
const (
	readingVerbs = "get test measure compare convert convertto convertfrom format select group find resolve show " +
		"read wait write out join split"
	changingVerbs = "add clear disable dismount drop enable export import initialize install invoke mount new " +
		"publish receive register remove reset restart restore save send set start stop uninstall unblock unregister update"
)

// isCmdletName tells Verb-Noun from a program such as docker-compose.
func isCmdletName(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	return noun != "" && !strings.ContainsAny(noun, `-./\`) && word.In(verb, readingVerbs+" "+changingVerbs)
}

func (s *session) cmdlet(row *cmdlet, name string, args []argument, input value, piped bool) value {
	c := &call{session: s, name: name, args: args, input: input, piped: piped}
	c.binding = bind(row.ordered, row.others, args)
	c.p = s.step(append([]string{name}, words(args)...)...)
	dryRun := c.value("whatif").truth() == trace.Yes
	if !c.has("whatif") && !strings.HasPrefix(name, "get-") {
		removes := word.In(name, "ri rm rmdir rd del erase") || strings.HasPrefix(name, "remove-")
		dryRun = s.get("whatifpreference").truth() == trace.Yes && removes
	}
	if dryRun {
		return nil
	}
	return row.run(c)
}

// otherCmdlet runs any script blocks that it is given, and passes on what is
// secret or downloaded.
func otherCmdlet(c *call) value {
	verb, noun, _ := strings.Cut(c.name, "-")
	if noun != "" && !word.In(verb, readingVerbs) {
		c.opaque()
	}
	c.matchOperations()
	for _, it := range c.rest {
		if it.block != nil {
			c.each("_", unknown(), func() value { return c.inline(it.block) })
		}
	}
	if word.In(verb, "convertto convertfrom format out join group compare") {
		return c.derive(c.input, c.rest)
	}
	return unknown()
}

func writeHost(c *call) value {
	c.p.ShowAgent(slices.Concat(c.input, c.rest).lines())
	return nil
}
