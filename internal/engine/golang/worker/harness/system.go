package harness

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

const longestOutput = 1 << 16

// makePath creates what a path value describes, in the plan's own folder.
func (x *execution) makePath(v plan.Value) string {
	if x.probe.Folder == "" {
		x.probe.Folder = filepath.Join(probe.Settings["TMPDIR"], "plan")
		if err := os.Mkdir(x.probe.Folder, 0o700); err != nil {
			invalid("%v", err)
		}
	}
	path := filepath.Join(x.probe.Folder, v.Text)
	if len(v.Items) > 0 {
		create(path, v.Items[0])
	}
	x.before = x.listFiles()
	return path
}

func create(path string, content plan.Value) {
	if !probe.Inside(path) {
		invalid("%s is outside the temporary folder", path)
	}
	var err error
	if content.Kind == plan.Record {
		err = os.MkdirAll(path, 0o700)
		for _, f := range content.Fields {
			create(filepath.Join(path, f.Name), f.Value)
		}
	} else if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = os.WriteFile(path, []byte(dataOf(content)), 0o600)
	}
	if err != nil {
		invalid("%v", err)
	}
}

func (x *execution) listFiles() map[string]plan.Value {
	files := map[string]plan.Value{}
	_ = filepath.WalkDir(x.probe.Folder, func(path string, entry fs.DirEntry, err error) error {
		name, found := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(x.probe.Folder)+"/")
		switch {
		case !found:
		case err != nil || !entry.IsDir() && !entry.Type().IsRegular():
			files[name] = opaque
		case entry.IsDir():
			files[name] = plan.Value{Kind: plan.Record}
		default:
			files[name] = opaque
			if data, err := os.ReadFile(path); err == nil {
				files[name] = x.encodeString(string(data))
			}
		}
		return nil
	})
	return files
}

// collectFiles reports what the plan changed in its folder, and removes the folder.
func (x *execution) collectFiles() {
	if x.probe.Folder == "" {
		return
	}
	after := x.listFiles()
	for name := range x.before {
		if _, kept := after[name]; !kept {
			after[name] = null
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if !reflect.DeepEqual(after[name], x.before[name]) {
			x.out.Files = append(x.out.Files, plan.Field{Name: name, Value: after[name]})
		}
	}
	if err := os.RemoveAll(x.probe.Folder); err != nil {
		x.out.Status, x.out.Detail = plan.Invalid, "it leaves files that cannot be removed"
	}
}

func (s *server) captureStdout() (err error) {
	s.stdout, err = os.OpenFile(filepath.Join(probe.Settings["TMPDIR"], "stdout"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	os.Stdout = s.stdout
	return err
}

func (s *server) limitOutput() {
	if size, _ := s.stdout.Seek(0, io.SeekCurrent); size > longestOutput {
		probe.Stop(plan.Flooded, "it printed more than 64 kB")
	}
}

// readOutput returns what was printed since the last call, if a test can assert it.
func (x *execution) readOutput() string {
	if x.stdout == nil {
		return ""
	}
	size, _ := x.stdout.Seek(0, io.SeekCurrent)
	if size == 0 {
		return ""
	}
	data := make([]byte, min(size, int64(x.Limits.Text)+1))
	_, _ = x.stdout.ReadAt(data, 0)
	_, _ = x.stdout.Seek(0, io.SeekStart)
	if text := x.encodeString(string(data)); text.Kind == plan.String {
		return text.Text
	}
	return ""
}
