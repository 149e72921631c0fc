package load

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// sources are the files of one document, each read when first referred to.
type sources struct {
	root     *tree.Node // of the entry file
	fence    string     // the folder that references may not leave, free of links
	files    map[string]opened
	targets  map[*tree.Node]resolved
	labels   map[*tree.File]map[string]*tree.Node
	overlong *problem.Problem
	descents int // pointers being followed, each on behalf of the one before
	bytes    int64
	nodes    int
	warnings problem.List
}

type opened struct {
	file *tree.File
	err  error
}

// The reasons why a referenced file is not read.
var (
	errNoFile  = errors.New("does not exist")
	errOutside = errors.New("is outside the root")
	errNotFile = errors.New("is not a regular file")
)

func openSources(path, fence string) (*sources, error) {
	s := &sources{files: map[string]opened{}}
	s.forgetReferences()
	entry, err := s.parse(path, path)
	if err != nil {
		return nil, err
	}
	s.root = entry.Root
	s.files[realPath(path)] = opened{file: entry}
	if fence == "" {
		fence = repositoryOf(realPath(filepath.Dir(path)))
	} else if info, err := os.Stat(fence); err != nil || !info.IsDir() {
		return nil, fileProblem(fence, "the root is not a folder")
	}
	s.fence = realPath(fence)
	return s, nil
}

func (s *sources) forgetReferences() {
	s.overlong = nil
	s.targets = map[*tree.Node]resolved{}
	s.labels = map[*tree.File]map[string]*tree.Node{}
}

// repositoryOf returns the checkout that holds folder, or else folder.
func repositoryOf(folder string) string {
	for above := folder; ; above = filepath.Dir(above) {
		for _, marker := range []string{".git", ".hg", ".jj", ".svn"} {
			if _, err := os.Lstat(filepath.Join(above, marker)); err == nil {
				return above
			}
		}
		if above == filepath.Dir(above) {
			return folder
		}
	}
}

// realPath returns path made absolute, with the links in as much of it as
// exists resolved.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(resolved) {
		return resolved
	}
	if !filepath.IsAbs(path) {
		// The working directory comes first, as ".." leaves its real folder.
		if working, err := os.Getwd(); err == nil {
			return realPath(filepath.Join(realPath(working), path))
		}
	}
	if above := filepath.Dir(path); above != path {
		return filepath.Join(realPath(above), filepath.Base(path))
	}
	return path
}

// open returns the file that a reference names.
func (s *sources) open(name string) (*tree.File, error) {
	known, ok := s.files[name]
	if !ok {
		path := realPath(name)
		if known, ok = s.files[path]; !ok {
			known.file, known.err = s.openFenced(name, path)
		}
		s.files[name], s.files[path] = known, known
	}
	return known.file, known.err
}

func (s *sources) openFenced(name, path string) (*tree.File, error) {
	if inside, err := filepath.Rel(s.fence, path); err != nil || !filepath.IsLocal(inside) {
		return nil, errOutside
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoFile
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, errNotFile
	}
	return s.parse(name, path)
}

func (s *sources) parse(name, path string) (*tree.File, error) {
	data, err := s.read(path)
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		return nil, fileProblem(name, err.Error())
	}
	file, warnings, err := tree.Parse(name, data)
	if err != nil {
		return nil, err
	}
	s.nodes += file.Nodes
	s.warnings = append(s.warnings, warnings...)
	return file, nil
}

var errTooLarge = fmt.Errorf("the input is larger than %d MiB, counting all its files", tree.MaxBytes>>20)

func (s *sources) read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	room := tree.MaxBytes - s.bytes
	if info, err := file.Stat(); err == nil && info.Size() > room {
		return nil, errTooLarge
	}
	// A pipe has no size to check beforehand.
	data, err := io.ReadAll(io.LimitReader(file, room+1))
	if s.bytes += int64(len(data)); s.bytes > tree.MaxBytes {
		return nil, errTooLarge
	}
	return data, err
}

func fileProblem(name, message string) error {
	return problem.Problem{Place: problem.Place{File: name}, Kind: "unreadable file", Message: message}
}
