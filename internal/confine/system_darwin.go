package confine

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"assay/internal/proc"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// profile is completed with one rule for each writable path. The last rule that matches wins.
const profile = `(version 1)
(allow default)
(deny file-write*)
(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(deny network*)
(deny appleevent-send)
(deny lsopen)
(deny signal)
(allow signal (target same-sandbox))
`

var probe = sync.OnceValue(func() Support {
	output := proc.NewTail(400)
	code, err := proc.Run(context.Background(), proc.Cmd{Argv: sandboxed(nil, []string{"/usr/bin/true"}), Stderr: output})
	if err == nil && code != 0 {
		err = fmt.Errorf("exit status %d: %s", code, strings.TrimSpace(output.String()))
	}
	if err != nil {
		return unavailable("sandbox-exec failed: "+err.Error(), "run assay outside any other sandbox")
	}
	return Support{
		Available: true, Mechanism: "sandbox-exec",
		Detail: "untested on macOS; no private loopback; not held: requests to system services, and a child that leaves its process group",
	}
})

func launch(ctx context.Context, p Policy, c proc.Cmd) (*proc.Process, error) {
	if !p.Unconfined {
		if p.Loopback {
			return nil, fmt.Errorf("%w: macOS has no private loopback; run assay on Linux, or pass --unconfined for code that you trust", ErrUnavailable)
		}
		c.Argv = sandboxed(p.Writable, c.Argv)
	}
	process, _, err := bounce(ctx, orders{}, c)
	return process, err
}

// sandboxed passes paths as parameters, so that none is read as part of the profile.
func sandboxed(writable, argv []string) []string {
	args, rules := []string{sandboxExec}, []string{profile}
	for i, path := range writable {
		args = append(args, "-D", fmt.Sprintf("W%d=%s", i, path))
		rules = append(rules, fmt.Sprintf(`(allow file-write* network* (subpath (param "W%d")))`, i))
	}
	return append(append(args, "-p", strings.Join(rules, "\n"), "--"), argv...)
}

// restrict has nothing to add to sandbox-exec.
func restrict(orders) error { return nil }
