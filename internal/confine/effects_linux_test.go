//go:build linux && (amd64 || arm64)

package confine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/proc"
	"assay/internal/testkit"
)

// starter confines as if the kernel were k, which must be no newer than the real one.
func (k kernel) starter(p Policy) proc.Starter {
	return func(ctx context.Context, c proc.Cmd) (*proc.Process, error) { return p.startWith(ctx, c, k.launch) }
}

func (k kernel) String() string { return fmt.Sprintf("ABI %d namespaces %t", k.landlock, k.namespaces) }

func thisKernel(t testing.TB) kernel {
	t.Helper()
	k, err := detect()
	must(t, err)
	return k
}

// kernels lists the real kernel, and each older kind that it can stand in for.
func kernels(t *testing.T) (all []kernel) {
	t.Helper()
	actual := thisKernel(t)
	for _, abi := range []int{1, abiTCP, abiScopes, actual.landlock} {
		if abi > actual.landlock || len(all) > 0 && all[len(all)-1].landlock == abi {
			continue
		}
		all = append(all, kernel{landlock: abi})
		if actual.namespaces {
			all = append(all, kernel{landlock: abi, namespaces: true})
		}
	}
	return all
}

func listen(t *testing.T, network, address string) net.Addr {
	t.Helper()
	listener, err := net.Listen(network, address)
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr()
}

func echoDatagrams(t *testing.T, network, address string) net.Addr {
	t.Helper()
	conn, err := net.ListenPacket(network, address)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		if _, from, err := conn.ReadFrom(make([]byte, 1)); err == nil && from != nil {
			_, _ = conn.WriteTo([]byte("x"), from)
		}
	}()
	return conn.LocalAddr()
}

// furnished makes a folder with something for each attempt to aim at.
func furnished(t *testing.T) string {
	t.Helper()
	dir := scratch(t)
	testkit.Write(t, dir, map[string]string{"file": "text", "doomed": "", "moved": ""})
	listen(t, "unix", filepath.Join(dir, "stream"))
	listen(t, "unix", "@"+dir)
	echoDatagrams(t, "unixgram", filepath.Join(dir, "datagram"))
	return dir
}

type outcomes struct{ Outside, Inside map[string]bool }

func tryEffects(t *testing.T, p Policy, starter func(Policy) proc.Starter) (worked outcomes) {
	t.Helper()
	// The bystander has no more privilege than the script, so only confinement can protect it.
	bystander, err := kernel{landlock: 1}.starter(Policy{Home: scratch(t)})(t.Context(), proc.Cmd{Argv: []string{"sleep", "300"}})
	must(t, err)
	defer bystander.Kill()
	p.Home, p.Writable = scratch(t), []string{furnished(t)}
	targets, err := json.Marshal(map[string]any{
		"dir": furnished(t), "writable": p.Writable[0], "pid": bystander.Pid(),
		"tcp": listen(t, "tcp", "127.0.0.1:0").(*net.TCPAddr).Port,
		"udp": echoDatagrams(t, "udp", "127.0.0.1:0").(*net.UDPAddr).Port,
	})
	must(t, err)
	out := succeed(t, starter(p), proc.Cmd{Argv: []string{"python3", "-c", archive(t, "effects")["effects.py"], string(targets)}, Dir: p.Home})
	must(t, json.Unmarshal([]byte(out), &worked))
	return worked
}

func TestEffectsWorkOnlyInScratchSpace(t *testing.T) {
	control := tryEffects(t, Policy{Unconfined: true}, func(p Policy) proc.Starter { return p.Start })
	if len(control.Outside) == 0 || len(control.Inside) == 0 {
		t.Fatal("the script made no attempts")
	}
	for name, worked := range control.Outside {
		if !worked {
			t.Errorf("%s fails even unconfined, so it proves nothing", name)
		}
	}
	for _, k := range kernels(t) {
		for _, loopback := range []bool{false, true} {
			if loopback && !k.namespaces {
				continue
			}
			t.Run(fmt.Sprintf("%v loopback %t", k, loopback), func(t *testing.T) {
				got := tryEffects(t, Policy{Loopback: loopback}, k.starter)
				for name := range control.Outside {
					if got.Outside[name] {
						t.Errorf("%s reached outside", name)
					}
				}
				for name := range control.Inside {
					want := name != "own server" || loopback
					if name == "chmod through hard link" { // A link cannot cross mounts.
						want = k.landlock >= abiRefer && !k.namespaces
					}
					if got.Inside[name] != want {
						t.Errorf("%s in scratch space: worked = %t, want %t", name, got.Inside[name], want)
					}
				}
			})
		}
	}
}

func TestWhatAKernelLacksIsSaid(t *testing.T) {
	old := kernel{landlock: 1}
	support := old.support()
	for _, want := range []string{"no private loopback", "file modes", "truncation", "Unix sockets", "moved between folders"} {
		if !strings.Contains(support.Detail, want) {
			t.Errorf("Detail lacks %q: %s", want, support.Detail)
		}
	}
	_, err := old.starter(Policy{Home: scratch(t), Loopback: true})(t.Context(), proc.Cmd{Argv: []string{"true"}})
	if support.Loopback || !errors.Is(err, ErrUnavailable) {
		t.Errorf("a loopback without namespaces gave %v", err)
	}
}

func TestWithoutLandlockOnlyUnconfinedStarts(t *testing.T) {
	actual := detect
	t.Cleanup(func() { detect = actual })
	detect = func() (kernel, error) { return kernel{}, errors.New("no Landlock") }
	p := Policy{Home: scratch(t)}
	c := proc.Cmd{Argv: []string{"touch", "ran"}, Dir: p.Home}
	_, err := p.Start(t.Context(), c)
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "no Landlock") || !strings.Contains(err.Error(), "--unconfined") {
		t.Errorf("Start() = %v, want the cause and the remedy", err)
	}
	p.Unconfined = true
	succeed(t, p.Start, c)
	_, err = os.Stat(filepath.Join(p.Home, "ran"))
	must(t, err)
}

func TestSharedMemoryIsPrivateOrRefused(t *testing.T) {
	p := Policy{Home: scratch(t)}
	path := filepath.Join(sharedMemory, filepath.Base(p.Home))
	t.Cleanup(func() { _ = os.Remove(path) })
	code, err := proc.Starter(p.Start).Run(t.Context(), proc.Cmd{Argv: []string{"touch", path}})
	if err != nil || (code == 0) != thisKernel(t).namespaces {
		t.Errorf("writing shared memory: exit %d, %v", code, err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Errorf("%s is visible outside", path)
	}
}
