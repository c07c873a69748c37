//go:build unix

package mirror

import (
	"errors"
	"os"
	"syscall"
)

// hold marks dir as in use. A process id alone would not do, since containers
// can share a temporary folder without seeing each other's processes.
func hold(dir string) (release func()) {
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(fd, syscall.LOCK_SH|syscall.LOCK_NB)
	return func() { _ = syscall.Close(fd) }
}

// abandoned reports whether dir is this user's, its maker is dead and nobody holds it.
func abandoned(dir string, pid int) bool {
	if !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return false
	}
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	defer func() { _ = syscall.Close(fd) }()
	var stat syscall.Stat_t
	return syscall.Fstat(fd, &stat) == nil && int(stat.Uid) == os.Geteuid() &&
		syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB) == nil
}
