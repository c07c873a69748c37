package worker

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

const (
	nowDeclaration = "\nfunc Now() Time {"
	// timeFile lets package probe answer for time.Now. Libraries may load before probe
	// does, so until then it applies the shift by itself.
	timeFile = `package time

import "syscall"

var AssayNow_ func() Time

var assayShift = func() Duration {
	seconds, _ := syscall.Getenv("ASSAY_CLOCK_SHIFT")
	shift, _ := ParseDuration(seconds + "s")
	return shift
}()

func Now() Time {
	if AssayNow_ != nil {
		return AssayNow_()
	}
	return AssayRealNow_().Add(assayShift).Round(0)
}
`
	probeFile = `package probe

import "time"

func init() { RealNow, time.AssayNow_ = time.AssayRealNow_, LibraryNow }
`
)

// hookClock gives libraries, which cannot be rewritten, the worker's clock. Most
// of the standard library must then be compiled again, once for each version of
// Go, so it is done only for code that needs it.
func (b *Build) hookClock(ctx context.Context) error {
	root, err := b.tools.setting(ctx, b.packageDir(), "GOROOT")
	if err != nil {
		return err
	}
	// No overlay may replace a file in the module cache, where a downloaded toolchain
	// lies. By another path it may, and the build cache does not tell the two apart.
	linked := filepath.Join(b.scratch, "goroot")
	if err := os.Symlink(root, linked); err != nil {
		return err
	}
	b.tools.program = filepath.Join(root, "bin", "go")
	b.tools.Env = slices.Concat(b.tools.Env, []string{"GOROOT=" + linked, "GOTOOLCHAIN=local"})

	path := filepath.Join(linked, "src", "time", "time.go")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Contains(text, []byte(nowDeclaration)) {
		return errors.New("this version of Go declares time.Now in a way that assay does not know; please report this")
	}
	b.files[path] = bytes.Replace(text, []byte(nowDeclaration), []byte("\nfunc AssayRealNow_() Time {"), 1)
	b.files[filepath.Join(filepath.Dir(path), "assay.go")] = []byte(timeFile)
	b.files[filepath.Join(b.workerDir, "probe", "hook.go")] = []byte(probeFile)
	return nil
}
