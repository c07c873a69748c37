package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// openCalls gives the position of each call's flags.
var openCalls = map[uint32]uint32{unix.SYS_OPEN: 1, unix.SYS_OPENAT: 2}

var legacyFileCalls = []fileCall{
	{unix.SYS_CHMOD, none, 0, none, false},
	{unix.SYS_CHOWN, none, 0, none, false},
	{unix.SYS_LCHOWN, none, 0, none, true},
	{unix.SYS_UTIME, none, 0, none, false},
	{unix.SYS_UTIMES, none, 0, none, false},
	{unix.SYS_FUTIMESAT, 0, 1, none, false},
}
