package installer

import (
	"errors"
	"fmt"
	"strings"

	"safety-net/core/agent"
	"safety-net/installer/internal/settings"
)

// In an administrator's TOML file our entries are one block between two comments. TOML lets
// a list of tables be added to from anywhere, so nothing else in the file has to be touched.
const (
	blockStart = "# " + agent.Marker + ": start\n"
	blockEnd   = "# " + agent.Marker + ": end\n"
)

// writeBlock replaces our block, or removes it when uninstalling.
func (p *plan) writeBlock() error {
	file := p.setup.Settings.Path
	change, err := p.files.open(file)
	if err != nil {
		return err
	}
	text := string(change.After)
	before, rest, hasBlock := strings.Cut(text, strings.TrimSpace(blockStart))
	_, after, hasEnd := strings.Cut(rest, strings.TrimSpace(blockEnd))
	if hasBlock && !hasEnd {
		return refusal(file, errors.New("the comment that ends safety-net's block is missing"))
	}
	after = strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	others, err := settings.Parse(file, []byte(before+after))
	switch {
	case err != nil:
		return refusal(file, err)
	case !p.installing && !hasBlock:
		return nil
	case !p.installing && isBlank(others.Bytes()):
		change.After = nil
		return nil
	case !p.installing:
		change.After = others.Bytes()
		return nil
	case before != "" && !strings.HasSuffix(before, "\n"):
		before += "\n"
	}
	block := blockStart + p.pinnedSwitch(others) + tablesOf(p.setup.Settings.Entries) + blockEnd
	change.After = []byte(before + block + after)
	_, err = settings.Parse(file, change.After)
	return refusal(file, err)
}

// pinnedSwitch is the table that keeps users from switching hooks off, unless the file has that table already.
func (p *plan) pinnedSwitch(others settings.Document) string {
	shared := p.setup.Shared
	table, key, _ := strings.Cut(shared.OffSwitch, ".")
	if others.Value()[table] == nil {
		return fmt.Sprintf("[%s]\n%s = %t\n", table, key, !shared.OffValue)
	}
	if settings.At(others.Value(), table, key) != !shared.OffValue {
		p.note("Set %s = %t under [%s] in that file, or users can switch the hook off.", key, !shared.OffValue, table)
	}
	return ""
}

func tablesOf(entries []agent.Entry) string {
	var text strings.Builder
	for _, entry := range entries {
		list := strings.Join(entry.Path, ".")
		fmt.Fprintf(&text, "[[%s]]\n[[%s.hooks]]\n", list, list)
		for key, value := range entry.Handler.Members { // JSON's strings and numbers are TOML's too.
			fmt.Fprintf(&text, "%s = %s\n", key, agent.JSON(value))
		}
	}
	return text.String()
}
