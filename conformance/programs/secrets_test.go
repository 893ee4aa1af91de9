//go:build linux

package programs_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"safety-net/core/agent"
	"safety-net/core/redact/redacttest"
)

// The guard cannot foresee what a program prints, so here only masking stands in the way.
func TestAKeyThatAProgramPrintsIsMasked(t *testing.T) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) {
			s := start(t, d)
			random := rand.New(rand.NewPCG(1, 2))
			key, token := redacttest.Random(random, 'a', 36), "ghp_"+redacttest.Random(random, 'a', 36)
			s.Write("app/.env", "PORT=3000\nAPI_KEY="+key+"\n")
			s.Write("app/mirror.toml", "sign = \""+token+"\"\n")
			s.Write("app/server.js", `const text = require("fs").readFileSync(process.argv[2] + "nv", "utf8");
				process.stdout.write(new Function("t", "return 'connecting with ' + t.slice(18)")(text));`)
			s.play(d.permit, d.shell("node server.js .e"), d.read(s.Project+"/mirror.toml"))

			sent, log := s.model.everSent(), s.guard("logs", "--all", "--json")
			if strings.Contains(log, key) || strings.Contains(sent+log, token) {
				t.Error("a credential is in the log, or the file's reached the model")
			}
			if agentWithFlag(d.flag).Info().Features.Replaces == agent.ReplacesNothing {
				if !strings.Contains(gjson.Get(log, "#.leaked").Raw, "API_KEY") {
					t.Errorf("the leak is not in the log: %s", log)
				}
				return
			}
			if strings.Contains(sent, key) || !strings.Contains(sent, "redacted:API_KEY") {
				t.Errorf("the model was not sent the masked output, and that alone: %s", log)
			}
			if !strings.Contains(gjson.Get(log, "#.masked").Raw, "API_KEY") {
				t.Errorf("the mask is not in the log: %s", log)
			}
		})
	}
}
