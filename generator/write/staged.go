package write

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// stagedName returns where this process prepares a file or folder: beside it,
// under a name that the go command ignores.
func stagedName(path string) string {
	folder, name := filepath.Split(path)
	return filepath.Join(folder, fmt.Sprintf(".tenaz-%d-%s.tmp", os.Getpid(), name))
}

var stagedPattern = regexp.MustCompile(`^\.tenaz-(\d+)-(.+)\.tmp$`)

func isStaged(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), stagedPattern.MatchString)
}

// leftovers finds what killed runs have staged in the folders, or in place of
// one on the way to them.
func leftovers(folders []Folder) (changes []Change) {
	type search struct{ folder, name string } // no name stands for any
	searched, found := map[search]bool{}, map[string]bool{}
	for _, folder := range folders {
		path, _ := filepath.Abs(folder.Path) // Changes reports a failure
		for at := (search{path, ""}); !searched[at]; at = (search{filepath.Dir(at.folder), filepath.Base(at.folder)}) {
			searched[at] = true
			entries, _ := os.ReadDir(at.folder)
			for _, entry := range entries {
				match, path := stagedPattern.FindStringSubmatch(entry.Name()), filepath.Join(at.folder, entry.Name())
				if match != nil && (at.name == "" || at.name == match[2]) && !found[path] && hasEnded(match[1]) {
					found[path] = true
					changes = append(changes, Change{Path: path, Leftover: true})
				}
			}
		}
	}
	return changes
}

// hasEnded reports whether the process that staged something is gone. Runs for
// clients that share a vendored runtime may be at work side by side.
func hasEnded(id string) bool {
	pid, err := strconv.Atoi(id)
	if err != nil || pid == os.Getpid() { // in a container, each run has the same id
		return true
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return true
	}
	defer process.Release() //nolint:errcheck // nothing depends on it
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
