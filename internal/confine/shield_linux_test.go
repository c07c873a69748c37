//go:build linux && (amd64 || arm64)

package confine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/proc"
	"assay/internal/testkit"
)

var shieldedChanges = []string{
	"echo x >> link/a", ": > link/a", "echo x > link/new", "rm link/a", "rm -r link/sub && mkdir link/sub", "mkdir link/new",
	"mv link/a link/b", "mv link/a moved", "touch loose && mv loose link/a", "ln -s a link/new", "chmod 600 link/a",
	"touch -d 2001-01-01 link/a", "cd link/sub && echo x > ../new", "echo x >> big",
}

func TestShieldKeepsItsPathsAndNothingElse(t *testing.T) {
	// The ways before the best one are those that this machine refuses.
	if bestShielding() == unshielded {
		t.Fatal("this machine can hold no shield")
	}
	for way := bestShielding(); way < unshielded; way++ {
		if way == byUserMounts && !thisKernel(t).namespaces {
			continue
		}
		t.Run(fmt.Sprint("way ", way), func(t *testing.T) {
			const odd = "pack, age:s"
			dir := testkit.Dir(t, map[string]string{odd + "/a": "a", odd + "/sub/b": "b", "big": "big"})
			must(t, os.Symlink(odd, filepath.Join(dir, "link")))
			start := way.starter(Shield{Paths: []string{dir + "/link", dir + "/big", dir + "/gone", os.DevNull}, Scratch: scratch(t)})
			listing := proc.Cmd{Argv: []string{"ls", "-lR", "--full-time", odd, "big"}, Dir: dir}
			before, layered := succeed(t, proc.Start, listing), way.try(": >written")

			for _, change := range shieldedChanges {
				var out strings.Builder
				code, err := start.Run(t.Context(), proc.Cmd{Argv: []string{"sh", "-c", change}, Dir: dir, Stderr: &out})
				if err != nil || (code == 0) != layered {
					t.Errorf("%s: exit %d, %v, though layered is %t: %s", change, code, err, layered, &out)
				}
				if after := succeed(t, proc.Start, listing); after != before {
					t.Fatalf("%s reached the original:\n%s\nwas:\n%s", change, after, before)
				}
			}

			t.Setenv("MADE_UP", "inherited")
			free := `mkdir -p link/sub made && cat link/a > made/beside && rm link && echo " $MADE_UP $(ulimit -f)" >> made/beside`
			succeed(t, start, proc.Cmd{Argv: []string{"sh", "-c", free}, Dir: dir})
			want := "a inherited " + succeed(t, proc.Start, proc.Cmd{Argv: []string{"sh", "-c", "ulimit -f"}})
			if got := testkit.Read(t, dir, "made/beside"); got != want {
				t.Errorf("beside the shield the program wrote %q, want %q", got, want)
			}
		})
	}
}
