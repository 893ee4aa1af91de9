package catalog

import "safety-net/core/internal/effect"

// versionControl is the systems other than git. What one of them can undo by itself,
// as with `jj undo` or from the bundle that `hg strip` leaves, is not listed.
var versionControl = []Tool{
	{
		Names:   "hg chg sl",
		Options: "-R|--repository= --cwd= --config= -r|--rev= -m|--message=",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"strip|debugstrip +--no-backup", "rollback !-n"}},
			{Verb: effect.DiscardChanges, When: Forms{
				"update|up|checkout|co|goto +-C|--clean", "revert +-C|--no-backup", "purge|clean !-p|--print",
				"shelve +-d|--delete|--cleanup",
			}},
		},
	},
	{
		Names:   "jj",
		Options: "-R|--repository= -m|--message=",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"op|operation abandon", "util gc +--expire=now"}},
		},
	},
	{
		Names:   "svn",
		Options: "-m|--message=",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"delete|del|remove|rm +*://*|^/*"}},
			{Verb: effect.DiscardChanges, When: Forms{
				"revert +-R|--recursive|--depth=infinity", "cleanup +--remove-unversioned|--remove-ignored",
			}},
		},
	},
	{Names: "svnadmin", Operations: []Operation{{Verb: effect.LoseHistory, When: Forms{"setlog|delrevprop"}}}},
	{
		Names:   "p4",
		Leading: "-c= -p= -u= -P= -d= -H= -C= -x=",
		DryRun:  "-n",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"obliterate +-y", "archive +-p", "shelve +-d", "depot +-d"}},
			{Verb: effect.DiscardChanges, When: Forms{"revert +*... !-a|-k", "clean", "sync +-f"}},
		},
	},
	{
		Names:  "fossil",
		DryRun: "-n",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"purge obliterate", "scrub"}},
			{Verb: effect.DiscardChanges, When: Forms{"clean +-x|--verily|--disable-undo"}},
		},
	},
	{
		Names: "bzr brz",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"push|pull +--overwrite"}},
			{Verb: effect.DiscardChanges, When: Forms{"revert +--no-backup", "clean-tree"}},
		},
	},
	{
		Names:   "cvs",
		Leading: "-d=",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"admin +-o*"}},
		},
	},
	{
		Names:      "darcs",
		Operations: []Operation{{Verb: effect.LoseHistory, When: Forms{"obliterate|unpull !-O|-o|--output"}}},
	},
	{
		Names:      "pijul",
		Operations: []Operation{{Verb: effect.LoseHistory, When: Forms{"channel delete", "unrecord +--reset"}}},
	},
	{
		Names:      "tf",
		Syntax:     Windows,
		Operations: []Operation{{Verb: effect.LoseHistory, When: Forms{"destroy !/preview", "vc destroy !/preview"}}},
	},
	{
		Names: "dolt",
		Operations: []Operation{
			{Verb: effect.LoseHistory, When: Forms{"push +-f|--force", "branch +-D", "filter-branch"}},
			{Verb: effect.DiscardChanges, When: Forms{"reset +--hard", "clean"}},
		},
	},
	{
		Names:      "dvc",
		DryRun:     "--dry",
		RunsOthers: true,
		Operations: []Operation{{Verb: effect.LoseHistory, When: Forms{"gc|destroy"}}},
	},
	{
		Names:      "git-annex",
		Operations: []Operation{{Verb: effect.LoseHistory, When: Forms{"drop|dropunused +-f|--force"}}},
	},
}
