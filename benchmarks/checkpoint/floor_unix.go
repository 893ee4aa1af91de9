//go:build unix

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"safety-net/benchmarks/internal/bench"
)

// compareWithStat prints what a checkpoint adds to a shell call, beside a fresh
// process that already knows every name and does nothing but stat them.
func compareWithStat(p project, rounds int) {
	self, err := os.Executable()
	p.Check(err)
	list := filepath.Join(p.Home, "names")
	p.Check(os.WriteFile(list, []byte(p.names()), 0o600))
	var scans, readOnly, loops []time.Duration
	for range rounds {
		p.Change()
		scans = append(scans, p.shell().Wall)
		readOnly = append(readOnly, p.hook("Bash", map[string]string{"command": "ls"}).Wall)
		loop, err := time.ParseDuration(p.Run("", self, "-stat", list).Output)
		p.Check(err)
		loops = append(loops, loop)
	}
	added := bench.Median(scans) - bench.Median(readOnly)
	floor := bench.Median(loops)
	fmt.Printf("  scan   adds %.1f ms against %.1f ms for a bare stat of each file: %.2f times\n",
		added, floor, added/floor)
}

// names has a line for each folder: its path, and after tabs its files.
func (p project) names() string {
	lines := map[string]string{}
	p.Check(fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git":
			return fs.SkipDir
		case entry.IsDir():
			lines[name] = name
		default:
			lines[filepath.Dir(name)] += "\t" + entry.Name()
		}
		return nil
	}))
	return strings.Join(slices.Sorted(maps.Values(lines)), "\n")
}

func printStatTime(list string) {
	data, err := os.ReadFile(list)
	if err != nil {
		log.Fatal(err)
	}
	folders, started := strings.Split(string(data), "\n"), time.Now()
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8) {
		group.Go(func() {
			for i := int(taken.Add(1)); i <= len(folders); i = int(taken.Add(1)) {
				if err := statAll(folders[i-1]); err != nil {
					log.Fatal(err)
				}
			}
		})
	}
	group.Wait()
	fmt.Println(time.Since(started))
}

func statAll(line string) error {
	folder, files, _ := strings.Cut(line, "\t")
	fd, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	var status unix.Stat_t
	for err = unix.Fstat(fd, &status); err == nil && files != ""; {
		var name string
		name, files, _ = strings.Cut(files, "\t")
		err = unix.Fstatat(fd, name, &status, unix.AT_SYMLINK_NOFOLLOW)
	}
	return errors.Join(err, unix.Close(fd))
}
