package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"assay/internal/proc"
)

// Toolchain is the project's go command.
type Toolchain struct {
	program string
	Env     []string
}

// FindToolchain finds a command, or go if it is "".
func FindToolchain(command string) (Toolchain, error) {
	program, err := exec.LookPath(cmp.Or(command, "go"))
	if err != nil {
		return Toolchain{}, errors.New("the go command was not found; install Go, or put it on PATH")
	}
	// Package go/packages runs whichever go command is on assay's own PATH.
	if _, err := exec.LookPath("go"); err != nil {
		if err := os.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(program)); err != nil {
			return Toolchain{}, err
		}
	}
	return Toolchain{program, append(os.Environ(), "GOPACKAGESDRIVER=off")}, nil
}

// failedError is a go command's own account of why it failed.
type failedError string

func (e failedError) Error() string { return string(e) }

// setting returns one of the go command's settings, such as GOROOT.
func (t Toolchain) setting(ctx context.Context, dir, name string) (string, error) {
	var output bytes.Buffer
	status, err := proc.Run(ctx, proc.Cmd{Argv: []string{t.program, "env", name}, Dir: dir, Env: t.Env, Stdout: &output})
	if err != nil || status != 0 {
		return "", fmt.Errorf("go env %s failed: %w", name, cmp.Or(err, fmt.Errorf("exit status %d", status)))
	}
	return strings.TrimSpace(output.String()), nil
}

// HasRaceDetector reports whether the go command can build with -race, which takes
// a C compiler everywhere but on macOS.
func (t Toolchain) HasRaceDetector(ctx context.Context, dir string) bool {
	if runtime.GOOS == "darwin" {
		return true
	}
	command, _ := t.setting(ctx, dir, "CC")
	compiler, _, _ := strings.Cut(command, " ")
	_, err := exec.LookPath(compiler)
	return err == nil
}

func (t Toolchain) run(ctx context.Context, dir string, args ...string) error {
	var output bytes.Buffer
	status, err := proc.Run(ctx, proc.Cmd{Argv: append([]string{t.program}, args...), Dir: dir, Env: t.Env, Stdout: &output, Stderr: &output})
	if err != nil {
		return fmt.Errorf("go %s: %w", args[0], err)
	}
	if status != 0 {
		return failedError(output.String())
	}
	return nil
}
