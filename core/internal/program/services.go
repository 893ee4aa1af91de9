package program

import (
	"strings"

	"safety-net/core/internal/effect"
	"safety-net/core/internal/option"
	"safety-net/core/internal/trace"
)

// cloudTools need more than their entries in the catalog.
var cloudTools = []model{
	{"cast", "", leading, cast},
	{"terraform tofu", "-out= -var= -var-file= -target= -replace=", option.Unbundled, terraform},
	{"rclone",
		"--min-age= --max-age= --min-size= --max-size= --max-depth= --include= --exclude= -f|--filter= " +
			"--include-from= --exclude-from= --filter-from= --transfers= --config= -n|--dry-run",
		0, rclone},
}

// terraform follows a plan to destroy from the command that saves it to the one that applies it.
func terraform(c command) {
	if c.Operand(0) == "plan" && c.Has("-destroy") && c.Has("-out") {
		c.AssumeContents(c.Value("-out"), c.Labelled(trace.DestroyPlan))
	}
	if c.Operand(0) == "apply" && len(c.Operands) == 1 && c.approvesUnseen() && !c.line().ChangesNothing() {
		c.PerformOn(effect.ApplyUnreviewed, c.target())
	}
	for _, name := range c.From(1) {
		if c.Operand(0) == "apply" && c.Disk().Planned(c.Resolve(name)) {
			if c.HasLabel(c.HoleFor(name), trace.DestroyPlan) {
				c.PerformOn(effect.DestroyInfrastructure, c.target())
			}
		}
	}
	c.service()
}

// cast talks to a chain on this machine unless it is told of another.
func cast(c command) {
	_, isSet := c.LookupEnv("ETH_RPC_URL")
	settings, _ := c.Peek("foundry.toml")
	mayLoadOne := strings.Contains(settings, "eth_rpc_url") || settings != "" && c.Exists(".env")
	if !isSet && !mayLoadOne {
		c.Process = c.WithEnv("ETH_RPC_URL", "http://localhost:8545")
	}
	c.service()
}

// approvesUnseen reports whether Terraform's question is answered from a pipe or a variable.
func (c command) approvesUnseen() bool {
	added := c.Getenv("TF_CLI_ARGS") + c.Getenv("TF_CLI_ARGS_apply")
	if strings.Contains(added, "-auto-approve") {
		return true
	}
	source, _ := c.SourceOf(c.Input())
	return c.HasInput() && source != "/dev/null" && !strings.HasPrefix(c.Input(), "no")
}
