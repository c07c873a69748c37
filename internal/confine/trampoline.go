//go:build unix

package confine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"assay/internal/proc"
)

const (
	// trampolineFlag, as the first argument, makes a binary act as the trampoline.
	trampolineFlag = "--assay-confine-trampoline"
	maxFileBytes   = 1 << 30
)

// orders tell the trampoline what to impose. The zero value imposes only resource limits.
type orders struct {
	Control    int // a socket to assay, which a successful exec closes
	Landlock   int // the ABI version to use
	Namespaces bool
	Loopback   bool
	Writable   []string

	// Free is set for a Shield, which imposes no limits. Either Layers is its
	// folder for overlays, or it is Refereed.
	Free     bool
	Layers   string
	Refereed bool
}

func init() {
	if len(os.Args) < 3 || os.Args[1] != trampolineFlag {
		return
	}
	// Restrictions bind the calling thread, and exec discards all the others.
	runtime.LockOSThread()
	var o orders
	if json.Unmarshal([]byte(os.Args[2]), &o) != nil {
		os.Exit(2)
	}
	if err := become(o, os.Args[3:]); err != nil {
		_, _ = unix.Write(o.Control, []byte(err.Error()))
		syscall.Exit(127)
	}
	syscall.Exit(0)
}

// become replaces this process with argv. With no argv it only tries the restrictions.
func become(o orders, argv []string) error {
	unix.CloseOnExec(o.Control)
	if !o.Free {
		if err := errors.Join(lowerLimit(unix.RLIMIT_FSIZE, maxFileBytes), lowerLimit(unix.RLIMIT_CORE, 0)); err != nil {
			return err
		}
	}
	if err := restrict(o); err != nil {
		return err
	}
	if len(argv) == 0 {
		return nil
	}
	return syscall.Exec(argv[0], argv, os.Environ())
}

func lowerLimit(resource int, value uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	limit.Cur, limit.Max = lower(limit.Cur, value), lower(limit.Max, value)
	return unix.Setrlimit(resource, &limit)
}

// lower is generic because the BSDs give limits a signed type.
func lower[T int64 | uint64](a T, b uint64) T { return min(a, T(b)) }

// bounce starts c through the trampoline, and returns once the program itself
// runs. passed is the descriptor that the trampoline sent back, or -1.
func bounce(ctx context.Context, o orders, c proc.Cmd) (process *proc.Process, passed int, err error) {
	name := "confinement"
	if len(c.Argv) > 0 {
		name = c.Argv[0]
	}
	self, err := executable()
	if err != nil {
		return nil, -1, err
	}
	ours, theirs, err := controlPair()
	if err != nil {
		return nil, -1, err
	}
	defer func() { _ = ours.Close() }()
	o.Control = 3 + len(c.ExtraFiles)
	encoded, _ := json.Marshal(o) // Plain fields cannot fail.
	c.Argv = append([]string{self, trampolineFlag, string(encoded)}, c.Argv...)
	c.ExtraFiles = append(slices.Clone(c.ExtraFiles), theirs)
	process, err = proc.Start(ctx, c)
	_ = theirs.Close()
	if err != nil {
		return nil, -1, fmt.Errorf("cannot start %s: %w", name, withoutName(err))
	}
	if passed, err = receive(ours); err != nil {
		process.Kill()
		_ = process.Wait()
		return nil, -1, fmt.Errorf("cannot start %s: %w", name, err)
	}
	return process, passed, nil
}

// withoutName drops the layer of an error from proc.Start that names the trampoline.
func withoutName(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}

func executable() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil // Valid even after an upgrade replaces the file.
	}
	return os.Executable()
}

func controlPair() (ours *net.UnixConn, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	file, theirs := os.NewFile(uintptr(fds[0]), "control"), os.NewFile(uintptr(fds[1]), "control")
	defer func() { _ = file.Close() }()
	conn, err := net.FileConn(file)
	ours, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return ours, theirs, nil
}

// receive reads the control socket to its end. A descriptor comes with one byte
// of padding, and all other text is the trampoline's error.
func receive(control *net.UnixConn) (passed int, err error) {
	first, rights := make([]byte, 1), make([]byte, unix.CmsgSpace(4))
	n, rightsLen, _, _, err := control.ReadMsgUnix(first, rights)
	if err != nil && !errors.Is(err, io.EOF) {
		return -1, err
	}
	passed = -1
	if messages, _ := unix.ParseSocketControlMessage(rights[:rightsLen]); len(messages) == 1 {
		if fds, _ := unix.ParseUnixRights(&messages[0]); len(fds) == 1 {
			passed, n = fds[0], 0
		}
	}
	rest, err := io.ReadAll(control)
	if text := string(first[:max(n, 0)]) + string(rest); text != "" {
		err = errors.New(text)
	}
	if err != nil && passed >= 0 {
		_ = unix.Close(passed)
	}
	return passed, err
}
