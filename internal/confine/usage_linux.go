package confine

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const sampleEvery = 50 * time.Millisecond

func measure(group int) (used usage) {
	dir, err := os.Open("/proc")
	if err != nil {
		return used
	}
	names, _ := dir.Readdirnames(-1)
	_ = dir.Close()
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && inGroup(pid, group) {
			used.add(pid)
		}
	}
	return used
}

// inGroup leaves out the group's leader, which is assay's guard.
func inGroup(pid, group int) bool {
	actual, err := unix.Getpgid(pid)
	return err == nil && actual == group && pid != group
}

// add counts a process, but not the mapped files that the kernel can drop.
func (u *usage) add(pid int) {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	for line := range strings.Lines(string(status)) {
		name, value, _ := strings.Cut(line, ":")
		if name == "RssAnon" { // A zombie has no such line.
			u.processes++
		}
		if name == "RssAnon" || name == "RssShmem" || name == "VmSwap" {
			kib, _ := strconv.ParseInt(strings.Trim(value, " \t\nkB"), 10, 64)
			u.bytes += kib << 10
		}
	}
}
