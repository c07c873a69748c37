//go:build linux && (amd64 || arm64)

package confine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// referee runs in assay and judges the calls that a filter cannot, because the
// answer depends on a path or on who is in the group. The caller waits meanwhile.
//
// Another thread could swap a path after it is judged. So the referee only
// covers what neither Landlock nor a namespace holds on this kernel.
type referee struct {
	orders
	group int
}

// request is the kernel's seccomp_notif.
type request struct {
	id     uint64
	thread uint32
	_      uint32
	call   uint32
	_      uint32
	_      uint64
	args   [6]uint64
}

// response is the kernel's seccomp_notif_resp.
type response struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// serve answers until the group has ended. Without it every referred call fails.
func serve(listener int, done <-chan struct{}, judge func(request) error) {
	defer func() { _ = unix.Close(listener) }()
	for {
		ready := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		_, _ = unix.Poll(ready, 1000)
		select {
		case <-done:
			return
		default:
		}
		if ready[0].Revents&unix.POLLIN != 0 {
			answer(listener, judge)
		} else if ready[0].Revents != 0 {
			return
		}
	}
}

func answer(listener int, judge func(request) error) {
	var req request
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&req))); errno != 0 {
		return // The caller was interrupted or killed.
	}
	resp := response{id: req.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	if err := judge(req); err != nil {
		errno := unix.EPERM
		errors.As(err, &errno)
		resp.errno, resp.flags = -int32(errno), 0
	}
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&resp)))
}

// judge returns nil to let the call proceed, or the error with which it fails.
func (r referee) judge(req request) error {
	if req.call == unix.SYS_CONNECT {
		return r.judgeConnect(req)
	}
	if slices.Contains(signalCalls, req.call) {
		return r.judgeSignal(int(int32(req.args[0])))
	}
	for _, call := range fileCalls {
		if call.number == req.call {
			return r.judgeFile(req, call)
		}
	}
	return unix.EPERM
}

func (r referee) judgeSignal(target int) error {
	if target == 0 || target == -r.group || target > 0 && inGroup(target, r.group) {
		return nil
	}
	if _, err := unix.Getpgid(target); target > 0 && err != nil {
		return err
	}
	return unix.EPERM
}

func (r referee) judgeConnect(req request) error {
	address, err := req.read(req.args[1], min(uint64(uint32(req.args[2])), unix.SizeofSockaddrUnix))
	if err != nil {
		return err
	}
	// Other families exist only inside a private network.
	if len(address) <= 2 || binary.NativeEndian.Uint16(address) != unix.AF_UNIX {
		return nil
	}
	if path := cString(address[2:]); path != "" {
		return r.judgePath(req, namedFile{dirFd: unix.AT_FDCWD, path: path})
	}
	if r.Landlock >= abiScopes { // Landlock holds abstract addresses.
		return nil
	}
	return unix.EPERM
}

func (r referee) judgeFile(req request, call fileCall) error {
	named, err := req.file(call)
	if err != nil {
		return err
	}
	return r.judgePath(req, named)
}

// judgePath accepts a file in scratch space.
func (r referee) judgePath(req request, named namedFile) error {
	path, err := req.resolve(named)
	if err == nil && !beneath(r.Writable, path) {
		return unix.EPERM
	}
	return err
}

// namedFile is a file as a system call names it.
type namedFile struct {
	dirFd int
	path  string
	flags int // O_NOFOLLOW, if the call acts on a link itself
}

func (req request) file(call fileCall) (namedFile, error) {
	named := namedFile{dirFd: unix.AT_FDCWD}
	if call.fd != none {
		named.dirFd = int(int32(req.args[call.fd]))
	}
	if call.path != none && req.args[call.path] != 0 {
		text, err := req.read(req.args[call.path], unix.PathMax)
		if err != nil {
			return named, err
		}
		named.path = cString(text)
	}
	onLink := call.onLink || call.flags != none && req.args[call.flags]&unix.AT_SYMLINK_NOFOLLOW != 0
	if named.path != "" && onLink {
		named.flags = unix.O_NOFOLLOW
	}
	return named, nil
}

// resolve lets the kernel find a file as the caller would, and returns its real path.
func (req request) resolve(named namedFile) (string, error) {
	caller, path := fmt.Sprintf("/proc/%d/", req.thread), named.path
	switch {
	case strings.HasPrefix(path, "/proc/self/"): // glibc's way to change a file without following a link
		path = caller + strings.TrimPrefix(path, "/proc/self/")
	case strings.HasPrefix(path, "/"):
		path = caller + "root" + path
	case named.dirFd == unix.AT_FDCWD:
		path = caller + "cwd/" + path
	case path == "":
		path = fmt.Sprintf("%sfd/%d", caller, named.dirFd)
	default:
		path = fmt.Sprintf("%sfd/%d/%s", caller, named.dirFd, path)
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|named.flags, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = unix.Close(fd) }()
	return os.Readlink(fmt.Sprintf("/proc/self/fd/%d", fd))
}

// read returns up to size bytes of the caller's memory.
func (req request) read(address, size uint64) ([]byte, error) {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", req.thread))
	if err != nil {
		return nil, unix.EPERM
	}
	defer func() { _ = memory.Close() }()
	buf := make([]byte, size)
	n, _ := memory.ReadAt(buf, int64(address)) // A string may end just before an unmapped page.
	if n == 0 {
		return nil, unix.EFAULT
	}
	return buf[:n], nil
}

func cString(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}
