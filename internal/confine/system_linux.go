//go:build linux && (amd64 || arm64)

package confine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"assay/internal/proc"
)

const noNamespaces = "user namespaces are not allowed here, so there is no private loopback"

// kernel is what the running kernel offers.
type kernel struct {
	landlock   int // the ABI version
	namespaces bool
}

// detect finds the strongest set of restrictions that really applies. Asking
// is not enough: some systems grant a user namespace and then refuse its mounts.
var detect = sync.OnceValues(func() (kernel, error) {
	abi, err := landlockABI()
	if err != nil {
		return kernel{}, fmt.Errorf("this kernel offers no Landlock (%w)", err)
	}
	k := kernel{landlock: abi, namespaces: true}
	if k.try() == nil {
		return k, nil
	}
	k.namespaces = false
	return k, k.try()
})

func (k kernel) try() error {
	start := func(ctx context.Context, c proc.Cmd) (*proc.Process, error) {
		return k.launch(ctx, Policy{Loopback: k.namespaces}, c)
	}
	code, err := proc.Starter(start).Run(context.Background(), proc.Cmd{Dir: "/"})
	if code > 0 {
		return fmt.Errorf("a trial of confinement ended with status %d", code)
	}
	return err
}

func probe() Support {
	k, err := detect()
	if err != nil {
		return unavailable(err.Error(), "use Linux 5.13 or later with landlock in its lsm= boot option, and let any container use Landlock and seccomp")
	}
	return k.support()
}

func (k kernel) support() Support {
	s := Support{Available: true, Loopback: k.namespaces, Mechanism: fmt.Sprintf("Landlock ABI %d, seccomp", k.landlock)}
	notes := []string{"reading files is not restricted"}
	var checked []string
	if k.namespaces {
		s.Mechanism += ", namespaces"
	} else {
		notes = append(notes, noNamespaces, "/dev/shm, which Python's multiprocessing needs, is read-only")
		checked = append(checked, "file modes, owners and times")
		if k.landlock < abiTruncate {
			checked = append(checked, "truncation")
		}
	}
	if k.landlock < abiUnixSockets {
		checked = append(checked, "Unix sockets")
	}
	if len(checked) > 0 {
		notes = append(notes, "assay itself checks paths for "+strings.Join(checked, " and for ")+", which stops accidents but not a deliberate race")
	}
	if k.landlock < abiRefer {
		notes = append(notes, "a file cannot be moved between folders, even in scratch space, before Linux 5.19")
	}
	s.Detail = strings.Join(notes, "; ")
	return s
}

func launch(ctx context.Context, p Policy, c proc.Cmd) (*proc.Process, error) {
	if p.Unconfined {
		process, _, err := bounce(ctx, orders{}, c)
		return process, err
	}
	k, err := detect()
	if err != nil {
		return nil, err
	}
	return k.launch(ctx, p, c)
}

func (k kernel) launch(ctx context.Context, p Policy, c proc.Cmd) (*proc.Process, error) {
	if p.Loopback && !k.namespaces {
		return nil, fmt.Errorf("%w: %s; allow unprivileged user namespaces, or pass --unconfined for code that you trust", ErrUnavailable, noNamespaces)
	}
	o := orders{Landlock: k.landlock, Namespaces: k.namespaces, Loopback: p.Loopback, Writable: p.Writable}
	if k.namespaces {
		c.Sys = namespaceAttributes(p.Loopback)
	}
	process, listener, err := bounce(ctx, o, c)
	if err == nil && listener >= 0 {
		go serve(listener, process.Done(), referee{orders: o, group: process.Group()}.judge)
	}
	return process, err
}

// restrict runs in the trampoline. Each step removes a right that the one before needs.
func restrict(o orders) error {
	if o.Free {
		return shield(o)
	}
	// If the machine runs out of memory between two samples, this group goes first.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	if o.Landlock == 0 {
		return nil
	}
	if o.Namespaces {
		shared, err := enterNamespaces(o)
		if err != nil {
			return fmt.Errorf("setting up namespaces: %w", err)
		}
		o.Writable = append(o.Writable, shared...)
	}
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	if err := applyLandlock(o); err != nil {
		return fmt.Errorf("applying Landlock: %w", err)
	}
	if err := applySeccomp(o, filterRules(o), lack); err != nil {
		return fmt.Errorf("applying seccomp: %w", err)
	}
	return nil
}

// dropPrivileges leaves root only its way past file modes, so that the code
// behaves as it will when root runs the printed tests. Landlock still binds it.
func dropPrivileges() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held, kept [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		kept[0].Permitted = held[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
		kept[0].Effective = kept[0].Permitted
	}
	return errors.Join(unix.Capset(&header, &kept[0]), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
}
