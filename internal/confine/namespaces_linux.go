//go:build linux && (amd64 || arm64)

package confine

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	sharedMemory = "/dev/shm"
	maxThreads   = 4096
)

// namespaceAttributes asks for no process id namespace: ids would be the same
// in every run, and a test could pin one as if it were stable.
func namespaceAttributes(loopback bool) *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWIPC,
		UidMappings: sameIDs(os.Geteuid(), "/proc/self/uid_map"),
		GidMappings: sameIDs(os.Getegid(), "/proc/self/gid_map"),
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN},
	}
	if loopback {
		attr.Cloneflags |= unix.CLONE_NEWNET
	}
	return attr
}

// sameIDs maps the user's own id to itself. Root keeps every id, or it could
// not read a project that belongs to someone else.
func sameIDs(own int, table string) (ids []syscall.SysProcIDMap) {
	if os.Geteuid() == 0 {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			var first, outside, size int
			if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
				ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
			}
		}
	}
	if ids == nil {
		ids = []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	return ids
}

// enterNamespaces furnishes the trampoline's namespaces, and returns the
// private folders that it mounted.
func enterNamespaces(o orders) (private []string, err error) {
	dir, err := unix.Getwd()
	if err != nil {
		return nil, err
	}
	if err := mountReadOnly(o.Writable); err != nil {
		return nil, err
	}
	// Python's multiprocessing keeps its locks here.
	inUse := slices.ContainsFunc(append([]string{dir}, o.Writable...), func(path string) bool {
		return beneath([]string{sharedMemory}, path)
	})
	if !inUse && unix.Mount("tmpfs", sharedMemory, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "size=64m") == nil {
		private = []string{sharedMemory}
	}
	if o.Loopback {
		if err := raiseLoopback(); err != nil {
			return nil, err
		}
	}
	// Only newer kernels count threads by namespace. Older ones would count the user's whole desktop.
	if o.Landlock >= abiRefer {
		if err := lowerLimit(unix.RLIMIT_NPROC, maxThreads); err != nil {
			return nil, err
		}
	}
	// The working folder still refers to the mount that a writable one now covers.
	return private, unix.Chdir(dir)
}

// mountReadOnly protects modes, owners, times and attributes, which Landlock does not.
func mountReadOnly(writable []string) error {
	all := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY, Propagation: unix.MS_PRIVATE}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &all); err != nil {
		return err
	}
	for _, path := range writable {
		err := unix.Mount(path, path, "", unix.MS_BIND|unix.MS_REC, "")
		if err == nil {
			err = unix.MountSetattr(unix.AT_FDCWD, path, 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})
		}
		if err != nil {
			return &os.PathError{Op: "mount", Path: path, Err: err}
		}
	}
	return nil
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
