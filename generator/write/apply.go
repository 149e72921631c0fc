package write

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

// Interrupted is a signal that came while Apply was at work. All the changes
// were made, and the caller should now stop.
type Interrupted struct{ Signal os.Signal }

func (i Interrupted) Error() string {
	return "stopped by a signal (" + i.Signal.String() + ") once the output was complete"
}

// Apply makes the changes. If one fails, it undoes the others. A signal that
// would end the process halfway comes back as [Interrupted] instead.
func Apply(changes []Change) error { return apply(changes, func() {}) }

// apply calls pause at each point where a run can be stopped.
func apply(changes []Change, pause func()) error {
	held := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(stop) { // as under nohup
			signal.Notify(held, stop)
		}
	}
	err := (&update{pause: pause}).run(changes)
	signal.Stop(held)
	if err == nil && len(held) > 0 {
		return Interrupted{<-held}
	}
	return err
}

// update is one Apply.
type update struct {
	pause func()
	// staged are the files, and the outermost new folders, that wait under their staged names.
	staged  []string
	created []string // folders, outermost first
}

func (u *update) run(changes []Change) error {
	// Everything that needs space happens before any file is touched.
	if err := u.stage(changes); err != nil {
		u.discard()
		return err
	}
	if err := u.commit(changes); err != nil {
		u.discard()
		return errors.Join(err, u.undo(changes))
	}
	for _, change := range slices.Backward(changes) {
		if change.New == nil && !change.Leftover {
			_ = os.Remove(filepath.Dir(change.Path)) // succeeds only if that left the folder empty
		}
	}
	return nil
}

func (u *update) stage(changes []Change) error {
	for _, change := range changes {
		if change.Leftover {
			_ = os.RemoveAll(change.Path) // one that stays does no harm
		}
	}
	for _, change := range changes {
		if change.New == nil {
			continue
		}
		missing := missingFolders(filepath.Dir(change.Path))
		top := append(missing, change.Path)[0]
		within, err := filepath.Rel(top, change.Path)
		if err != nil {
			return err
		}
		if !slices.Contains(u.staged, top) {
			u.staged = append(u.staged, top)
		}
		u.created = append(u.created, missing...)
		path := filepath.Join(stagedName(top), within)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, change.New, 0o666); err != nil {
			return err
		}
		u.pause()
	}
	return nil
}

func (u *update) commit(changes []Change) error {
	for _, path := range u.staged {
		if err := move(stagedName(path), path); err != nil {
			return err
		}
		u.pause()
	}
	for _, change := range changes {
		if change.New == nil && !change.Leftover {
			if err := os.Remove(change.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			u.pause()
		}
	}
	return nil
}

// move renames a file or folder. A folder is merged into one that another run
// has made meanwhile, as two clients under one new parent do.
func move(from, to string) error {
	err := os.Rename(from, to)
	if err == nil {
		return nil
	}
	entries, notFolder := os.ReadDir(from)
	if notFolder != nil {
		return err
	}
	for _, entry := range entries {
		if err := move(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return os.Remove(from)
}

func (u *update) discard() {
	for _, path := range u.staged {
		_ = os.RemoveAll(stagedName(path)) // the next run tries again
	}
}

func (u *update) undo(changes []Change) (err error) {
	for _, change := range changes {
		if !change.Leftover {
			err = errors.Join(err, change.revert())
		}
	}
	for _, folder := range slices.Backward(u.created) {
		_ = os.Remove(folder) // it may never have appeared, or hold another run's files
	}
	return err
}

// revert puts back the old file, if the change was made.
func (c Change) revert() error {
	now, _ := os.ReadFile(c.Path) // nil stands for no file, as in a Change
	switch {
	case (now == nil) != (c.New == nil), !slices.Equal(now, c.New):
		return nil
	case c.Old == nil:
		return os.Remove(c.Path)
	}
	staged := stagedName(c.Path)
	defer os.Remove(staged)
	if err := os.WriteFile(staged, c.Old, 0o666); err != nil {
		return err
	}
	return os.Rename(staged, c.Path)
}

// missingFolders returns the folders on a path that do not exist, outermost first.
func missingFolders(path string) []string {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return nil
	}
	return append(missingFolders(filepath.Dir(path)), path)
}
