//go:build linux && (amd64 || arm64)

package confine

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// filterRules closes what Landlock and the namespaces leave open on this kernel.
func filterRules(o orders) []rule {
	return slices.Concat(processRules(), signalRules(o), socketRules(o), fileRules(o))
}

func processRules() []rule {
	self := uint32(os.Getpid())
	rules := slices.Concat(
		// A child that asks to be detached starts as usual, and stays in the group.
		each(pretend, unix.SYS_SETSID, unix.SYS_SETPGID),
		// io_uring acts without passing this filter.
		each(lack, unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER),
		each(refuse, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
			unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN,
			unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_MOUNT_SETATTR, unix.SYS_IOPRIO_SET),
		[]rule{
			// These type into the user's terminal.
			on(unix.SYS_IOCTL, refuse, argIs(1, unix.TIOCSTI)),
			on(unix.SYS_IOCTL, refuse, argIs(1, unix.TIOCLINUX)),
			on(unix.SYS_IOCTL, refuse, argIs(1, unix.TIOCSPGRP)),
			on(unix.SYS_SETPRIORITY, permit, argIs(0, unix.PRIO_PROCESS), argIs(1, 0)),
			on(unix.SYS_SETPRIORITY, refuse),
		})
	// A process may tune itself and no other.
	for _, call := range []uint32{
		unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR,
	} {
		rules = append(rules, on(call, permit, argIs(0, 0)), on(call, permit, argIs(0, self)), on(call, refuse))
	}
	return rules
}

// signalCalls all take their target as the first argument.
var signalCalls = []uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO}

func signalRules(o orders) []rule {
	if o.Landlock >= abiScopes {
		return nil
	}
	const setSocketOwner = 0x8901 // FIOSETOWN
	return append([]rule{
		// Go signals its own threads all the time.
		on(unix.SYS_TGKILL, permit, argIs(0, uint32(os.Getpid()))),
		on(unix.SYS_PIDFD_SEND_SIGNAL, lack),
		// A descriptor's owner is sent SIGIO.
		on(unix.SYS_FCNTL, refuse, argIs(1, unix.F_SETOWN)),
		on(unix.SYS_FCNTL, refuse, argIs(1, unix.F_SETOWN_EX)),
		on(unix.SYS_IOCTL, refuse, argIs(1, setSocketOwner)),
		on(unix.SYS_IOCTL, refuse, argIs(1, unix.SIOCSPGRP)),
	}, each(refer, signalCalls...)...)
}

func socketRules(o orders) []rule {
	const typeMask = 0xf
	local := argIs(0, unix.AF_UNIX)
	// Runtimes list network interfaces through netlink.
	rules := []rule{on(unix.SYS_SOCKET, permit, argIs(0, unix.AF_NETLINK), argIs(2, unix.NETLINK_ROUTE))}
	if o.Loopback {
		rules = append(rules, on(unix.SYS_SOCKET, permit, argIs(0, unix.AF_INET)), on(unix.SYS_SOCKET, permit, argIs(0, unix.AF_INET6)))
	}
	for _, call := range []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR} {
		if o.Landlock >= abiUnixSockets {
			rules = append(rules, on(call, permit, local))
		} else {
			// A datagram names its address without the connect that the referee sees.
			rules = append(rules,
				on(call, permit, local, argBits(1, typeMask, unix.SOCK_STREAM)),
				on(call, permit, local, argBits(1, typeMask, unix.SOCK_SEQPACKET)))
		}
		rules = append(rules, on(call, refuse))
	}
	if o.Landlock < abiUnixSockets {
		rules = append(rules, on(unix.SYS_CONNECT, refer))
	}
	return rules
}

// fileRules stand in for the read-only mounts and the private IPC of namespaces.
func fileRules(o orders) []rule {
	if o.Namespaces {
		return nil
	}
	const setExtendedFlags = 0x401c5820 // FS_IOC_FSSETXATTR
	rules := slices.Concat(
		each(refuse, unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL,
			unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK),
		each(lack, unix.SYS_SETXATTRAT, unix.SYS_REMOVEXATTRAT, unix.SYS_FILE_SETATTR),
		[]rule{on(unix.SYS_IOCTL, refuse, argIs(1, unix.FS_IOC_SETFLAGS)), on(unix.SYS_IOCTL, refuse, argIs(1, setExtendedFlags))})
	for _, call := range fileCalls {
		rules = append(rules, on(call.number, refer))
	}
	if o.Landlock < abiTruncate {
		// Opening for reading with O_TRUNC empties a file.
		rules = append(rules, on(unix.SYS_OPENAT2, lack))
		for call, flags := range openCalls {
			const mask = unix.O_ACCMODE | unix.O_TRUNC
			rules = append(rules, on(call, refuse, argBits(flags, mask, unix.O_TRUNC)), on(call, refuse, argBits(flags, mask, mask)))
		}
	}
	return rules
}

// fileCall is a system call that changes a file without opening it for writing.
// Its fields are argument positions, or none.
type fileCall struct {
	number          uint32
	fd, path, flags int
	onLink          bool // it changes a link and not the link's target
}

const none = -1

var fileCalls = append([]fileCall{
	{unix.SYS_FCHMOD, 0, none, none, false},
	{unix.SYS_FCHMODAT, 0, 1, none, false},
	{unix.SYS_FCHMODAT2, 0, 1, 3, false},
	{unix.SYS_FCHOWN, 0, none, none, false},
	{unix.SYS_FCHOWNAT, 0, 1, 4, false},
	{unix.SYS_UTIMENSAT, 0, 1, 3, false},
	{unix.SYS_TRUNCATE, none, 0, none, false},
	{unix.SYS_SETXATTR, none, 0, none, false},
	{unix.SYS_LSETXATTR, none, 0, none, true},
	{unix.SYS_FSETXATTR, 0, none, none, false},
	{unix.SYS_REMOVEXATTR, none, 0, none, false},
	{unix.SYS_LREMOVEXATTR, none, 0, none, true},
	{unix.SYS_FREMOVEXATTR, 0, none, none, false},
}, legacyFileCalls...)
