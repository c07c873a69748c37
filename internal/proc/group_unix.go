//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// guardScript kills its own group when its input ends. Only assay holds the
// other end, so that happens however assay dies.
const guardScript = `trap '' HUP INT QUIT TERM USR1 USR2 ALRM TSTP TTIN TTOU; read -r line; kill -s KILL 0`

// group is a process group led by a guard. The guard starts before the program,
// so the program is never unguarded, and is reaped last, so the id is not reused.
type group struct {
	id       int
	guard    *exec.Cmd
	lifeline io.Closer
}

func startInGroup(cmd *exec.Cmd) (*group, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript, "assay-guard") // It must outlast any context.
	guard.Dir, guard.Env = "/", []string{}
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting its guard: %w", err)
	}
	g := &group{id: guard.Process.Pid, guard: guard, lifeline: lifeline}
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, g.id
	if err := cmd.Start(); err != nil {
		g.kill()
		g.release()
		return nil, err
	}
	return g, nil
}

func (g *group) kill() { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

func (g *group) release() {
	_ = g.lifeline.Close()
	_ = g.guard.Wait()
}

// drain copies what a non-blocking pipe holds. It stops at the largest size of
// a pipe, since a process that left the group may write for ever.
func drain(to io.Writer, pipe *os.File) {
	raw, err := pipe.SyscallConn()
	if err != nil || pipe.SetReadDeadline(time.Time{}) != nil {
		return
	}
	buf := make([]byte, 32<<10)
	_ = raw.Read(func(fd uintptr) bool {
		for left := 1 << 20; left > 0; {
			n, _ := syscall.Read(int(fd), buf)
			if n <= 0 {
				break
			}
			if _, err := to.Write(buf[:n]); err != nil {
				break
			}
			left -= n
		}
		return true
	})
}
