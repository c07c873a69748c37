package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// openCalls gives the position of each call's flags.
var openCalls = map[uint32]uint32{unix.SYS_OPENAT: 2}

var legacyFileCalls []fileCall

// openings open a file by name, perhaps for writing.
var openings = []fileCall{{unix.SYS_OPENAT, 0, 1, none, false}}

var legacyEntryCalls []fileCall

func isMkdir(call uint32) bool { return call == unix.SYS_MKDIRAT }
