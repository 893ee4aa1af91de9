// Command secrets counts the generated credentials that masking finds in the output
// of programs, beside those that gitleaks finds in the same texts.
//
//	go run ./benchmarks/secrets PATH-TO-GITLEAKS
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"safety-net/core/redact"
	"safety-net/core/redact/redacttest"
)

// tries is how many credentials of each kind are put into each output.
const tries = 10

// sample is one output with one credential, whose random part is core.
type sample struct{ kind, output, core string }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: secrets PATH-TO-GITLEAKS")
	}
	samples := generate()
	theirs, err := foundByGitleaks(os.Args[1], samples)
	if err != nil {
		log.Fatal(err)
	}
	counts := map[string][3]int{}
	for i, s := range samples {
		masked, _ := redact.Detector{}.Masked(s.output)
		for _, row := range []string{s.kind, "all"} {
			count := counts[row]
			for column, found := range []bool{true, !strings.Contains(masked, s.core), theirs[i]} {
				if found {
					count[column]++
				}
			}
			counts[row] = count
		}
	}
	fmt.Printf("%-26s %7s %10s %8s\n", "kind", "outputs", "safety-net", "gitleaks")
	for _, kind := range append(redacttest.Kinds, redacttest.Kind{Variable: "all"}) {
		count := counts[kind.Variable]
		fmt.Printf("%-26s %7d %10d %8d\n", kind.Variable, count[0], count[1], count[2])
	}
}

// generate includes the outputs in which nothing marks the credential, so that the
// choice of samples favours neither.
func generate() []sample {
	random := rand.New(rand.NewPCG(3, 4))
	var samples []sample
	for _, kind := range redacttest.Kinds {
		for index := range len(redacttest.Outputs) * tries {
			credential, core := kind.Make(random)
			output, _ := kind.Printed(index/tries, credential)
			samples = append(samples, sample{kind.Variable, output, core})
		}
	}
	return samples
}

// foundByGitleaks tells in which samples gitleaks, with its default rules, reports anything.
func foundByGitleaks(program string, samples []sample) (found map[int]bool, err error) {
	folder, err := os.MkdirTemp("", "secrets")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	for i, s := range samples {
		if err := os.WriteFile(filepath.Join(folder, strconv.Itoa(i)), []byte(s.output), 0o600); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command(program, "dir", folder, "--exit-code=0", "--report-format=json", "--report-path=-")
	report, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	var findings []struct{ File string }
	if err := json.Unmarshal(report, &findings); err != nil {
		return nil, err
	}
	found = map[int]bool{}
	for _, finding := range findings {
		index, err := strconv.Atoi(filepath.Base(finding.File))
		if err != nil {
			return nil, err
		}
		found[index] = true
	}
	return found, nil
}
