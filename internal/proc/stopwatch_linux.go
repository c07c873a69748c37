package proc

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// processorTime returns what all threads of a process have used.
func processorTime(pid int) (used time.Duration, alive bool) {
	// This is the clock that clock_getcpuclockid(3) names.
	const schedulerClock = 2
	var now unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &now)
	return time.Duration(now.Nano()), err == nil
}

// look returns a process with its descendants, and whether any thread of theirs
// is running, or held up only by the machine's cores or disks.
func look(root int) (family []int, working bool) {
	family = []int{root}
	for i := 0; i < len(family); i++ {
		tasks := filepath.Join("/proc", strconv.Itoa(family[i]), "task")
		// A process or thread may end at any moment, and then has nothing to add.
		threads, _ := os.ReadDir(tasks)
		for _, thread := range threads {
			dir := filepath.Join(tasks, thread.Name())
			working = working || isWorking(dir)
			children, _ := os.ReadFile(filepath.Join(dir, "children"))
			for child := range strings.FieldsSeq(string(children)) {
				if pid, err := strconv.Atoi(child); err == nil {
					family = append(family, pid)
				}
			}
		}
	}
	return family, working
}

func isWorking(thread string) bool {
	stat, _ := os.ReadFile(filepath.Join(thread, "stat"))
	// The state follows the name, which may hold any character.
	state := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D"))
}
