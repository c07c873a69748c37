//go:build linux && (amd64 || arm64)

package confine

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// keeper holds a Shield where there are no namespaces. It is asked about every
// call that writes by name, and refuses those that lead beneath its paths.
// Landlock could not do this: it only allows, and so could not leave the rest
// of the home folder open around a project.
type keeper []string

// entryCalls make, move or remove a name. A call with two paths is listed twice.
var entryCalls = append([]fileCall{
	{unix.SYS_MKDIRAT, 0, 1, none, true},
	{unix.SYS_MKNODAT, 0, 1, none, true},
	{unix.SYS_UNLINKAT, 0, 1, none, true},
	{unix.SYS_SYMLINKAT, 1, 2, none, true},
	{unix.SYS_LINKAT, 0, 1, none, true},
	{unix.SYS_LINKAT, 2, 3, none, true},
	{unix.SYS_RENAMEAT, 0, 1, none, true},
	{unix.SYS_RENAMEAT, 2, 3, none, true},
	{unix.SYS_RENAMEAT2, 0, 1, none, true},
	{unix.SYS_RENAMEAT2, 2, 3, none, true},
}, legacyEntryCalls...)

var keptCalls = slices.Concat(fileCalls, entryCalls, openings)

func writeRules() []rule {
	// These two carry their flags where a filter cannot see them.
	rules := each(lack, unix.SYS_OPENAT2, unix.SYS_IO_URING_SETUP)
	for call, flags := range openCalls {
		const writing = unix.O_ACCMODE | unix.O_CREAT | unix.O_TRUNC
		rules = append(rules, on(call, permit, argBits(flags, writing, unix.O_RDONLY)))
	}
	for _, call := range keptCalls {
		rules = append(rules, on(call.number, refer))
	}
	return rules
}

// judge lets through whatever it cannot resolve: the call will fail by itself.
func (k keeper) judge(req request) error {
	for _, call := range keptCalls {
		if call.number != req.call {
			continue
		}
		named, err := req.file(call)
		if err != nil {
			continue
		}
		path, err := req.resolve(named)
		if err == nil && isMkdir(req.call) {
			continue // Programs make sure of a folder this way, and expect to hear that it exists.
		}
		if errors.Is(err, unix.ENOENT) {
			path, err = req.resolve(named.folder())
		}
		if err == nil && beneath(k, path) {
			return unix.EROFS
		}
	}
	return nil
}

// folder is where a file that does not exist yet would be made.
func (f namedFile) folder() namedFile {
	path := strings.TrimRight(f.path, "/")
	return namedFile{dirFd: f.dirFd, path: path[:strings.LastIndexByte(path, '/')+1] + "."}
}
