package libraries

import (
	"strings"
)

var (
	// FileSystems are the packages that stand in for node:fs.
	FileSystems = strings.Fields("fs-extra graceful-fs")
	// FileWrites are the functions that they add to it which write.
	FileWrites = strings.Fields(`copy createFile emptyDir ensureDir ensureFile ensureLink ensureSymlink mkdirp mkdirs move
		outputFile outputJson outputJSON remove writeJson writeJSON`)
)
