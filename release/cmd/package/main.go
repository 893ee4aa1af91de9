// Command package does the steps of a release that goreleaser does not. It runs
// at the top of the checkout, and release/build puts the steps in order.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"safety-net/core/support/version"
	"safety-net/release"
)

const (
	archiveFiles = "dist/files"
	usage        = `usage: package STEP
  repository       print the repository's address
  plugin           print the address and the branch of the plugin's repository
  marketplace      write ` + release.MarketplaceFile + `
  before VERSION   write what the archives hold besides the programs
  after            make the plugin and the npm packages of goreleaser's programs`
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	// An argument that is missing reads as empty.
	args = append(args, "", "")
	switch {
	case args[0] == "repository":
		fmt.Println(version.Repository)
	case args[0] == "plugin":
		fmt.Println(version.PluginRepository, version.PluginBranch)
	case args[0] == "marketplace":
		return os.WriteFile(release.MarketplaceFile, release.Marketplace()[release.MarketplaceFile].Data, 0o644)
	case args[0] == "before" && args[1] != "":
		return before(args[1])
	case args[0] == "after":
		return after()
	default:
		return errors.New(usage)
	}
	return nil
}

func before(number string) error {
	notices, err := release.Notices()
	if err != nil {
		return err
	}
	return errors.Join(
		notices.Write(archiveFiles),
		release.Extension(number, false).Write(archiveFiles+"/gemini-unix"),
		release.Extension(number, true).Write(archiveFiles+"/gemini-windows"),
	)
}

func after() error {
	var metadata struct{ Version string }
	var artifacts []struct{ Type, Name, Path, Goos, Goarch string }
	licences, licencesErr := release.Read("LICENSE", archiveFiles+"/"+release.NoticesFile)
	metadataErr := readJSON("dist/archives/metadata.json", &metadata)
	artifactsErr := readJSON("dist/archives/artifacts.json", &artifacts)
	if err := errors.Join(licencesErr, metadataErr, artifactsErr); err != nil {
		return err
	}
	build := release.Build{Version: metadata.Version, Licences: licences}
	for _, artifact := range artifacts {
		if artifact.Type == "Binary" {
			program, err := os.ReadFile(artifact.Path)
			if err != nil {
				return err
			}
			build.Add(artifact.Goos, artifact.Goarch, artifact.Name, program)
		}
	}
	return errors.Join(build.Plugin().Write("dist/plugin"), build.Packages().Write("dist/npm"))
}

func readJSON(name string, into any) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
