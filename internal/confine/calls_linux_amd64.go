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

// openings open a file by name, perhaps for writing.
var openings = []fileCall{
	{unix.SYS_OPENAT, 0, 1, none, false},
	{unix.SYS_OPEN, none, 0, none, false},
	{unix.SYS_CREAT, none, 0, none, false},
}

var legacyEntryCalls = []fileCall{
	{unix.SYS_MKDIR, none, 0, none, true},
	{unix.SYS_MKNOD, none, 0, none, true},
	{unix.SYS_RMDIR, none, 0, none, true},
	{unix.SYS_UNLINK, none, 0, none, true},
	{unix.SYS_SYMLINK, none, 1, none, true},
	{unix.SYS_LINK, none, 0, none, true},
	{unix.SYS_LINK, none, 1, none, true},
	{unix.SYS_RENAME, none, 0, none, true},
	{unix.SYS_RENAME, none, 1, none, true},
}

func isMkdir(call uint32) bool { return call == unix.SYS_MKDIRAT || call == unix.SYS_MKDIR }
