package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/support/word"
)

var archivers = []model{
	{"tar gtar bsdtar", "", 0, tar},
	{"zip", "", leading, zip},
	{"7z 7za 7zz rar", "", 0, sevenZip},
	{"unzip", "-d= -P=", 0, unzip},
	{"gzip gunzip bzip2 bunzip2 xz unxz zstd pigz", "-c|--stdout -o= -S=", 0, compress},
}

// pack reads files into an archive, which "-" sends to standard output.
func (c command) pack(archive string, names []string, removes bool, excluded ...string) {
	var contents strings.Builder
	for _, name := range names {
		contents.WriteString(c.ReadTree(name) + c.packedSecrets(name, excluded))
		if removes {
			c.Affect(name, effect.Effect{Kind: effect.Move, Recursive: true})
		}
	}
	c.deliver(c.DerivedFrom(contents.String()), "", []string{archive})
}

// unpack reports that files which are not known by name are written into a folder.
func (c command) unpack(folder string) {
	c.Affect(paths.Child(cmp.Or(folder, "."), word.Some), effect.Effect{Kind: effect.Overwrite, Recursive: true})
}

// noteDownload keeps the scripts in an archive from being run unread, if the call has fetched it.
func (c command) noteDownload(folder, archive string) {
	contents := c.Input()
	if archive != "-" {
		contents = c.HoleFor(archive)
	}
	if strings.Contains(c.DerivedFrom(contents), word.Download) {
		c.UnpacksDownload(cmp.Or(folder, "."))
	}
}

// unpackOver reports that an archive's files replace those of the same names in a folder.
func (c command) unpackOver(folder, archive string, strip int, members []string) {
	if archive == "-" {
		archive, _ = c.SourceOf(c.Input())
	}
	if archive != "" {
		c.discard(cmp.Or(folder, "."), &effect.Selection{Archive: c.Resolve(archive), Strip: strip, Members: members})
	}
}

const tarOptions = "-c|--create -r|--append -u|--update -x|--extract|--get -t|--list -f|--file= -C|--directory= " +
	"-O|--to-stdout -T|--files-from= -X|--exclude-from= --exclude= -I|--use-compress-program= --transform= " +
	"--strip-components= --owner= --group= --remove-files -k|--keep-old-files|--skip-old-files " +
	"--delete -A|--catenate|--concatenate --index-file= -g|--listed-incremental="

func tar(c command) {
	args := slices.Clone(c.Args)
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		// In the old style the first word is all options, and their values follow.
		letters := strings.ReplaceAll(args[0], "f", "")
		if letters != args[0] {
			letters += "f"
		}
		args[0] = "-" + letters
	}
	c.parsed = option.Parse(args, tarOptions, 0)
	c.writeExtra(c.Value("--index-file"))
	c.revise(c.Values("-g")...)
	archive, folder := cmp.Or(c.Value("-f"), "-"), cmp.Or(c.Value("-C"), ".")
	switch {
	case c.Has("-c -r -u"):
		for i, name := range c.Operands {
			c.Operands[i] = paths.Abs(folder, name)
		}
		c.pack(archive, c.Operands, c.Has("--remove-files"), c.Values("--exclude")...)
	case c.Has("-x") && !c.Has("-O"):
		c.unpack(folder)
		if !c.Has("-k --transform") {
			c.unpackOver(folder, archive, atoi(c.Value("--strip-components"), 0), c.Operands)
		}
		c.noteDownload(folder, archive)
	case c.Has("--delete -A"):
		c.Edit(archive)
	case c.Has("-O"):
		c.NoOtherEffects()
		c.Print(c.DerivedFrom(c.Read(archive) + c.readAll(c.Operands)))
	default:
		c.NoOtherEffects()
		c.Print(word.Output + "\n")
	}
}

func zip(c command) {
	args := c.Args
	if at := slices.IndexFunc(args, func(arg string) bool { return arg == "-x" || arg == "--exclude" }); at >= 0 {
		args = args[:at] // all the words after it are patterns
	}
	c.parsed = option.Parse(args, "-P= -b= -n= -t= -m|--move -d|--delete", 0)
	if c.Has("-d") {
		c.Edit(c.Operand(0))
	} else if len(c.Operands) > 0 {
		c.pack(c.Operand(0), c.From(1), c.Has("-m"), c.Args[len(args):]...)
	}
}

func sevenZip(c command) {
	if word.In(c.Operand(0), "a u") {
		c.pack(c.Operand(1), c.From(2), slices.Contains(c.Args, "-sdel"))
	}
	printUnknown(c.Invocation)
}

func unzip(c command) {
	if c.Has("-l -t -v -Z -p -c") {
		c.NoOtherEffects()
		if contents := c.Read(c.Operand(0)); c.Has("-p -c") {
			c.Print(c.DerivedFrom(contents))
		}
		c.Print(word.Output + "\n")
		return
	}
	c.unpack(c.Value("-d"))
	c.noteDownload(c.Value("-d"), c.Operand(0))
	if c.Has("-o") && !c.Has("-j -x") { // Without -o it asks before each file.
		c.unpackOver(c.Value("-d"), c.Operand(0), 0, c.From(1))
	}
}

func compress(c command) {
	if c.Name == "zstd" && c.Has("-o") {
		c.printTo(c.Value("-o"))
		transform(c)
		return
	}
	if c.Has("-c -l -t") || len(c.Operands) == 0 {
		transform(c)
		return
	}
	for _, name := range c.Operands {
		c.Read(name)
		unpacks := c.Has("-d --decompress") || word.In(c.Name, "gunzip bunzip2 unxz")
		if unpacks && c.Has("-f --force") && path.Ext(name) != "" {
			c.discard(strings.TrimSuffix(name, path.Ext(name)), nil)
		}
	}
	if !c.Has("-k --keep") && c.Name != "zstd" {
		c.revise(c.Operands...)
	}
}
