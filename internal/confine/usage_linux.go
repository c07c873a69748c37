package confine

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const sampleEvery = 50 * time.Millisecond

// census lists the processes by group. Taking it costs far more than reading a
// few of them, so all watchers share one, and it is taken less often.
var census struct {
	sync.Mutex
	taken   time.Time
	members map[int][]int
}

const censusEvery = 4 * sampleEvery

func membersOf(group int) []int {
	census.Lock()
	defer census.Unlock()
	if time.Since(census.taken) < censusEvery {
		return census.members[group]
	}
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	names, _ := dir.Readdirnames(-1)
	_ = dir.Close()
	census.taken, census.members = time.Now(), map[int][]int{}
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if pgid, err := unix.Getpgid(pid); err == nil {
				census.members[pgid] = append(census.members[pgid], pid)
			}
		}
	}
	return census.members[group]
}

func measure(group int) (used usage) {
	for _, pid := range membersOf(group) {
		if inGroup(pid, group) {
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

// namelessBytes sums the files that the group holds open and has removed, as
// temporary files often are.
func namelessBytes(group int) (total int64) {
	seen := map[uint64]bool{}
	for _, pid := range membersOf(group) {
		dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
		descriptors, _ := os.ReadDir(dir)
		for _, fd := range descriptors {
			var stat unix.Stat_t
			if unix.Stat(dir+fd.Name(), &stat) == nil && stat.Nlink == 0 && !seen[stat.Ino] {
				seen[stat.Ino] = true
				total += stat.Blocks * blockSize
			}
		}
	}
	return total
}

// workOf returns a count that changes as a group uses the processor.
func workOf(group int) (ticks int64, isKnown bool) {
	// These fields follow the program's name: its own times, and those of the children that it has waited for.
	const first, count = 11, 4
	for _, pid := range membersOf(group) {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // It may have ended.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		for _, field := range fields[min(first, len(fields)):min(first+count, len(fields))] {
			n, _ := strconv.ParseInt(field, 10, 64)
			ticks += n
		}
	}
	return ticks, ticks > 0
}
