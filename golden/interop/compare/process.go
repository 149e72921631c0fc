package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"
)

// The units of a process's figures.
const (
	seconds    = "s"
	cpuSeconds = "cpu-s"
	mebibytes  = "MiB"
)

const meterVariable = "TENAZ_COMPARE_METER"

// output runs a command in dir, and returns what it printed.
func output(ctx context.Context, dir string, command ...string) (string, error) {
	return outputOf(exec.CommandContext(ctx, command[0], command[1:]...), dir)
}

func outputOf(cmd *exec.Cmd, dir string) (string, error) {
	var complaints strings.Builder
	cmd.Dir, cmd.Stderr = dir, &complaints
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, printed, &complaints)
	}
	return string(printed), nil
}

// metered runs a command in dir, and returns its time and peak memory. Linux
// starts a child's peak at its parent's, so a fresh copy of this program stands
// between.
func metered(ctx context.Context, dir string, command ...string) (figures, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	meter := exec.CommandContext(ctx, self, command...)
	meter.Env = append(os.Environ(), meterVariable+"=1")
	printed, err := outputOf(meter, dir)
	if err != nil {
		return nil, err
	}
	var run figures
	return run, json.Unmarshal([]byte(printed), &run)
}

// actAsMeter runs the arguments as a command, prints its figures and exits, if
// this process was started by metered.
func actAsMeter() {
	if os.Getenv(meterVariable) == "" {
		return
	}
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	start := time.Now()
	err := cmd.Run()
	if state := cmd.ProcessState; err == nil {
		err = json.NewEncoder(os.Stdout).Encode(figures{
			seconds:    time.Since(start).Seconds(),
			cpuSeconds: (state.UserTime() + state.SystemTime()).Seconds(),
			mebibytes:  float64(peakBytes(state)) / (1 << 20),
		})
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}
