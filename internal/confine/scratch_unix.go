//go:build unix

package confine

import (
	"io/fs"
	"syscall"
)

// blockSize is the unit in which stat counts, whatever the file system's own.
const blockSize = 512

// allocated is the space that a file takes, which for a sparse one is less than its size.
func allocated(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Blocks * blockSize
	}
	return info.Size()
}
