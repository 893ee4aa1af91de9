package policy

import (
	"cmp"
	"slices"
	"strconv"
)

// The names of the settings: their dotted place in policy.json, or their key in
// guardrails.json.
const (
	Mode                 = "mode"
	Level                = "safety.level"
	CapabilityOverrides  = "safety.overrides."
	WorktreeMode         = "workflow.worktree_mode"
	FeatureForcePush     = "workflow.allow_feature_force_push"
	DestructiveEnabled   = "destructive_command_protection.enabled"
	DestructiveOverrides = "destructive_command_protection.overrides"
	DestructiveAllow     = "destructive_command_protection.allow_paths"
	SecretsEnabled       = "secret_protection.enabled"
	SecretOverrides      = "secret_protection.overrides"
	SecretDeny           = "secret_protection.deny_paths"
	SecretAllow          = "secret_protection.allow_paths"
	SecretReads          = "secret_protection.allow_reads"
	Retention            = "audit.retention_days"
	CheckpointsEnabled   = "checkpoints.enabled"
	ProductionNames      = "production.names"
	ProductionExcept     = "production.except"
	TrustedFolders       = "trusted_folders"
	Exceptions           = "exceptions"

	AllowCommands  = "allow_commands"
	BlockCommands  = "block_commands"
	ProtectedPaths = "protected_paths"
	AskPaths       = "ask_paths"
	SecretGlobs    = "secrets_globs"
	AllowPaths     = "allow_paths"
)

// Observe is the value of [Mode] for a trial.
const Observe = "observe"

// MaxRetention is the most days that the log can be kept.
const MaxRetention = 365

// Kind is the type of a setting's value.
type Kind uint8

// The kinds.
const (
	Choice Kind = iota // one of a few words
	Switch
	Number
	List
	Overrides // rule ids, each with "on", "ask" or "off"
)

// Field describes one setting.
type Field struct {
	Name    string
	Kind    Kind
	Default string
	// Choices are the values of a choice, from the loosest to the strictest.
	Choices []string
	// Inherited marks a field that cc-safety-net knows too.
	Inherited bool

	max      int
	userOnly bool // No project may set it.
	// loose is the value of a switch that needs consent.
	loose string
	// loosening describes a change that needs consent: a switch set to loose, or
	// an addition to a list.
	loosening string
}

// Fields lists the settings of policy.json.
var Fields = []Field{
	{Name: Mode, Kind: Choice, Default: "enforce", Choices: []string{Observe, "enforce"}},
	{Name: Level, Kind: Choice, Default: "standard", Choices: levels, Inherited: true},
	{
		Name: CapabilityOverrides + "fail_closed", Kind: Switch, Inherited: true,
		loose: "false", loosening: "disables fail_closed",
	},
	{
		Name: CapabilityOverrides + "paranoid_rm", Kind: Switch, Inherited: true,
		loose: "false", loosening: "disables paranoid_rm",
	},
	{
		Name: CapabilityOverrides + "paranoid_interpreters", Kind: Switch, Inherited: true,
		loose: "false", loosening: "disables paranoid_interpreters",
	},
	{
		Name: WorktreeMode, Kind: Switch, Default: "false", Inherited: true,
		loose: "true", loosening: "enables worktree mode relaxations",
	},
	{
		Name: FeatureForcePush, Kind: Switch, Default: "false",
		loose: "true", loosening: "allows force pushes to feature branches",
	},
	{
		Name: DestructiveEnabled, Kind: Switch, Default: "true", Inherited: true,
		loose: "false", loosening: "disables destructive command protection",
	},
	{
		Name: SecretsEnabled, Kind: Switch, Default: "true", Inherited: true,
		loose: "false", loosening: "disables secret protection",
	},
	{Name: SecretReads, Kind: Switch, Default: "false", loose: "true", loosening: "allows reading secrets"},
	{Name: DestructiveOverrides, Kind: Overrides, Inherited: true},
	{Name: SecretOverrides, Kind: Overrides, Inherited: true},
	{Name: DestructiveAllow, Kind: List, Inherited: true, loosening: "adds destructive allow path: "},
	{Name: SecretDeny, Kind: List, Inherited: true},
	{Name: SecretAllow, Kind: List, Inherited: true, loosening: "adds secret allow path: "},
	{Name: Retention, Kind: Number, Default: "30", Inherited: true, max: MaxRetention, userOnly: true},
	{Name: CheckpointsEnabled, Kind: Switch, Default: "true", loose: "false", loosening: "disables checkpoints"},
	{Name: "checkpoints.max_file_mb", Kind: Number, Default: "32", max: 1 << 20},
	{Name: "checkpoints.max_targets_mb", Kind: Number, Default: "256", max: 1 << 20},
	{Name: "checkpoints.max_project_mb", Kind: Number, Default: "1024", max: 1 << 20},
	{Name: "checkpoints.max_total_mb", Kind: Number, Default: "4096", max: 1 << 20},
	{Name: ProductionNames, Kind: List},
	{Name: ProductionExcept, Kind: List, loosening: "says that this is not production: "},
	{Name: TrustedFolders, Kind: List, userOnly: true},
	{Name: Exceptions, Kind: List, userOnly: true},
}

// GuardrailsFields lists the settings of guardrails.json.
var GuardrailsFields = []Field{
	{Name: AllowCommands, Kind: List, loosening: "adds allowed command: "},
	{Name: BlockCommands, Kind: List},
	{Name: ProtectedPaths, Kind: List},
	{Name: AskPaths, Kind: List},
	{Name: SecretGlobs, Kind: List},
	{Name: AllowPaths, Kind: List, loosening: "adds allowed path: "},
}

// FieldNamed is the setting of policy.json with this name, or nil.
func FieldNamed(name string) *Field { return fieldNamed(Fields, name) }

// anyField is the setting of either file with this name.
func anyField(name string) *Field {
	return cmp.Or(FieldNamed(name), fieldNamed(GuardrailsFields, name))
}

func fieldNamed(fields []Field, name string) *Field {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &fields[i]
	}
	return nil
}

// Setting is one value that a file sets: a scalar, an override or a list item.
type Setting struct {
	Field string `json:"field"`
	Rule  string `json:"rule,omitempty"` // of an override
	Value string `json:"value"`
	Scope string `json:"scope"` // "managed", "user" or "project"
	File  string `json:"file"`

	root string // what a relative path starts from
}

// Settings are in the order of their files. Of two for one scalar, the later counts.
type Settings []Setting

// Find is the setting in force for a scalar field, or nil.
func (s Settings) Find(field string) *Setting {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i].Field == field {
			return &s[i]
		}
	}
	return nil
}

// Value is a scalar field's value, or its default.
func (s Settings) Value(field string) string {
	if found := s.Find(field); found != nil {
		return found.Value
	}
	return FieldNamed(field).Default
}

func (s Settings) number(field string) int64 {
	n, _ := strconv.ParseInt(s.Value(field), 10, 64) // checked when it was read
	return n
}

// List is the distinct items of a list field.
func (s Settings) List(field string) []string {
	items, seen := []string{}, map[string]bool{}
	for _, setting := range s {
		if setting.Field == field && !seen[setting.Value] {
			items, seen[setting.Value] = append(items, setting.Value), true
		}
	}
	return items
}

// Overrides maps rule ids to "on", "ask" or "off".
func (s Settings) Overrides(field string) map[string]string {
	overrides := map[string]string{}
	for _, setting := range s {
		if setting.Field == field {
			overrides[setting.Rule] = setting.Value
		}
	}
	return overrides
}
