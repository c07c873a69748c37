//go:build linux && (amd64 || arm64)

package confine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"assay/internal/mirror"
	"assay/internal/proc"
)

// shielding is a way to hold a Shield.
type shielding int

// The ways, from the one that a program notices least.
const (
	byMounts     shielding = iota // in a mount namespace, which takes root
	byUserMounts                  // the same inside a user namespace
	byReferee                     // assay judges each write, and refuses some
	unshielded
)

// bestShielding tries each way for real, as systems refuse them at different steps.
var bestShielding = sync.OnceValue(func() shielding {
	for way := range unshielded {
		if way.try("exit 0") {
			return way
		}
	}
	return unshielded
})

var canLayer = sync.OnceValue(func() bool { return bestShielding().try(": >written") })

// try reports whether a script succeeds in a shielded folder.
func (way shielding) try(script string) bool {
	dir, remove, err := mirror.Scratch("trial")
	if err != nil {
		return false
	}
	defer remove()
	shielded := filepath.Join(dir, "shielded")
	if os.Mkdir(shielded, 0o700) != nil {
		return false
	}
	start := way.starter(Shield{Paths: []string{shielded}, Scratch: dir})
	code, _ := start.Run(context.Background(), proc.Cmd{Argv: []string{"/bin/sh", "-c", script}, Dir: shielded})
	return code == 0
}

func (way shielding) starter(s Shield) proc.Starter {
	return func(ctx context.Context, c proc.Cmd) (*proc.Process, error) { return s.startWith(ctx, c, way.launch) }
}

func launchShielded(ctx context.Context, s Shield, c proc.Cmd) (*proc.Process, error) {
	return bestShielding().launch(ctx, s, c)
}

func (way shielding) launch(ctx context.Context, s Shield, c proc.Cmd) (*proc.Process, error) {
	switch way {
	case unshielded:
		return proc.Start(ctx, c)
	case byReferee:
		process, listener, err := bounce(ctx, orders{Free: true, Refereed: true}, c)
		if err == nil {
			go serve(listener, process.Done(), keeper(s.Paths).judge)
		}
		return process, err
	case byMounts:
		c.Sys = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNS}
	case byUserMounts:
		c.Sys = namespaceAttributes(false)
		c.Sys.Cloneflags &^= unix.CLONE_NEWIPC
		// An overlay copies files with the rights of whoever mounted it.
		c.Sys.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN}
	}
	// Two overlays cannot share their folders, so each program gets its own.
	layers, err := os.MkdirTemp(s.Scratch, "layers")
	if err != nil {
		return nil, err
	}
	// The list may be longer than an argument can be.
	if err := os.WriteFile(filepath.Join(layers, pathList), []byte(strings.Join(s.Paths, "\x00")), 0o600); err != nil {
		return nil, err
	}
	process, _, err := bounce(ctx, orders{Free: true, Layers: layers}, c)
	return process, err
}

// shield runs in the trampoline.
func shield(o orders) error {
	if o.Refereed {
		return errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), applySeccomp(o, writeRules(), permit))
	}
	if err := mountLayers(o.Layers); err != nil {
		return err
	}
	// The program must have no more rights than the user has.
	return unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)
}
