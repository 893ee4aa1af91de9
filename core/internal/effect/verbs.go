package effect

// Verb is what an [Operation] does, in the words that explain shows. A rule names
// the verb that it stops. A verb that no rule names is only information.
type Verb string

// The verbs for data and services.
const (
	WipeDatabase          Verb = "wipe a database"
	ResetDatabase         Verb = "reset a database"
	WipeTable             Verb = "wipe a table"
	RemoveVolume          Verb = "remove a volume"
	DeleteFromCluster     Verb = "delete from a cluster"
	DestroyInfrastructure Verb = "destroy infrastructure"
	DeleteCloudResource   Verb = "delete a cloud resource"
	DeleteHosted          Verb = "delete from a hosted service"
	DeleteBackup          Verb = "delete a backup"
	MirrorToRemote        Verb = "mirror to another machine"
)

// The verbs that change a service and delete nothing. The first three are everyday
// work, unless their target is production.
const (
	ChangeData           Verb = "change data or a schema"
	Deploy               Verb = "deploy or change a service"
	RunTests             Verb = "run tests"
	ApplyUnreviewed      Verb = "apply infrastructure changes unreviewed"
	ReplaceConfiguration Verb = "replace a service's configuration"
	ReplaceKeys          Verb = "replace a service's keys"
)

// The verbs for disks and the system.
const (
	FormatDisk             Verb = "format a disk"
	EraseDisk              Verb = "erase a disk"
	RemoveFromSystem       Verb = "remove part of the system"
	PowerOff               Verb = "shut down or restart"
	KillEverything         Verb = "end every process"
	ForkWithoutEnd         Verb = "start processes without end"
	RemoveCrontab          Verb = "remove the scheduled jobs"
	MoveToNull             Verb = "move to /dev/null"
	OpenRootShell          Verb = "open a root shell"
	Shred                  Verb = "shred"
	OpenToEveryone         Verb = "let everyone write"
	StoreMask              Verb = "store a mask in place of a credential"
	RevealCredential       Verb = "reveal a credential"
	FetchMachineCredential Verb = "fetch the machine's cloud credential"
)

// The verbs for what reaches other people.
const (
	PublishPackage    Verb = "publish or withdraw a release"
	MakePublic        Verb = "make public"
	UploadToPasteSite Verb = "upload to a paste site"
	BypassProtection  Verb = "pass over branch protection"
	SendMessage       Verb = "send a message"
	SendMoney         Verb = "move money"
)

// The verbs for losses that are no files.
const (
	EndByName            Verb = "end processes by name"
	EndAllSupervised     Verb = "end all that a supervisor runs"
	LoseKeys             Verb = "delete keys"
	WipeDevice           Verb = "erase a device's data"
	EraseFirmware        Verb = "erase firmware or set fuses"
	DropJobs             Verb = "drop queued jobs"
	RemoveSystemPackages Verb = "remove system packages"
	ReplacePath          Verb = "replace the stored PATH"
	LockOut              Verb = "cut off access to a machine"
	CloseFirewall        Verb = "refuse connections by default"
	LoseHistory          Verb = "remove history"
	DiscardChanges       Verb = "discard uncommitted work"
)

// The verbs for code that cannot be followed.
const (
	RunDownloadedCode   Verb = "run downloaded code"
	RunUnknownCode      Verb = "run unknown code"
	RunUnknownProgram   Verb = "run an unknown program"
	PassUnknownOption   Verb = "pass an unknown option"
	RunInvalidCode      Verb = "run code that does not parse"
	RunInputAsCode      Verb = "run its input as code"
	RunJobAsCode        Verb = "run a job's input as code"
	RunInputAsJobs      Verb = "run its input as jobs"
	RunRecordAsCode     Verb = "run a record as code"
	RunInlineCode       Verb = "run inline code"
	DeleteInUnreadCode  Verb = "delete in code that does not parse"
	DeleteMisquotedPath Verb = "delete a misquoted path"
)

// The verbs for git. Several lose the same thing, and are apart because cc-safety-
// net has a rule id for each.
const (
	ResetHard               Verb = "reset hard"
	ResetMerge              Verb = "reset a merge"
	CheckOutByForce         Verb = "check out by force"
	CheckOutPaths           Verb = "check out paths"
	CheckOutPathsFromCommit Verb = "check out paths from a commit"
	CheckOutPossiblePaths   Verb = "check out what may be paths"
	CheckOutListedPaths     Verb = "check out the paths in a file"
	SwitchDiscarding        Verb = "switch and discard changes"
	SwitchByForce           Verb = "switch by force"
	RestorePaths            Verb = "restore paths"
	RestoreWorkTreePaths    Verb = "restore paths in the work tree"
	CleanUntracked          Verb = "clean untracked files"
	RemoveChangedFiles      Verb = "remove changed files"
	AbortRebase             Verb = "abort a rebase"
	AbortMerge              Verb = "abort a merge"
	OverwriteWorkTree       Verb = "overwrite the work tree"
	RemoveWorkTree          Verb = "remove a work tree by force"
	DropStash               Verb = "drop a stash"
	ClearStashes            Verb = "clear the stashes"
	DeleteBranch            Verb = "delete a branch by force"
	MoveBranch              Verb = "move a branch"
	DeleteTag               Verb = "delete a tag"
	DeleteReference         Verb = "delete a reference"
	DeleteReflog            Verb = "delete from the reflog"
	ExpireReflog            Verb = "expire the reflog"
	PruneCommits            Verb = "prune commits"
	RewriteHistory          Verb = "rewrite the history"
	PushByForce             Verb = "push by force"
	PushWithLease           Verb = "push with a lease"
	DeleteRemoteBranch      Verb = "delete a remote branch"
	PushMirror              Verb = "push a mirror"
	ReplaceTransport        Verb = "connect through another program"
	RunOpaqueAlias          Verb = "run an alias that cannot be followed"
	BreakGitFolder          Verb = "break the git folder"
)

// The verbs for the guard itself.
const (
	DeleteGuardRecords Verb = "delete the guard's records"
	LoosenGuard        Verb = "loosen the guard"
	WeakenGuard        Verb = "remove part of the guard"
)

// The verbs that lose nothing, but bear on what a later operation would lose.
const (
	CreateDatabase Verb = "create a database"
	CreateTable    Verb = "create a table"
	CreateVolume   Verb = "create a volume"
	CreateBranch   Verb = "create a branch"
	SwitchBranch   Verb = "switch to a branch"
	PushStash      Verb = "stash changes"
	ApplyStash     Verb = "apply a stash"
	PopStash       Verb = "pop a stash"
	UndoCommits    Verb = "turn commits into changes"
	AdmitSSH       Verb = "let ssh through a firewall"
	StartMerge     Verb = "start a merge or rebase"
)

// Creates reports whether the verb makes a database, a table or a volume.
func (v Verb) Creates() bool { return v == CreateDatabase || v == CreateTable || v == CreateVolume }
