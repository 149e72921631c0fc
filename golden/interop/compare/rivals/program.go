package rivals

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Program is a built folder of testdata: one way to call a vendor's API, as a
// process. The SDKs are large, and so stay out of this module.
//
// Its arguments are the task, the base URL, the credential, a key or "", and a
// journal's folder or "". It prints a line for each item that it reads, and logs
// to standard error.
type Program string

// Task is what a [Program] does.
type Task string

// The tasks. Only OpenAI's API has the streams.
const (
	Create         Task = "create"
	Get            Task = "get"
	List           Task = "list"
	StreamChat     Task = "chat"
	StreamResponse Task = "response"
)

// ErrUnplayed is the error of a program that did not get to the end of its task.
var ErrUnplayed = errors.New("the program crashed or did not start")

// Do returns the number of items read. The error's text is in the setup's log.
func (p Program) Do(ctx context.Context, s Setup, task Task, key string) (int, error) {
	cmd := exec.CommandContext(ctx, string(p), string(task), s.BaseURL, s.token(), key, s.JournalDir)
	cmd.Env = []string{} // an SDK takes its server and credentials from there
	cmd.Stderr = s.Log
	printed, err := cmd.Output()
	switch {
	case err != nil && ctx.Err() != nil:
		err = ctx.Err()
	case err != nil && cmd.ProcessState.ExitCode() != 1:
		err = fmt.Errorf("%w: %w", ErrUnplayed, err)
	}
	return strings.Count(string(printed), "\n"), err
}
