// Package manifest reads the files that configure a project: package.json, the
// settings of its test runner, pyproject.toml, go.mod and their like. It runs
// none of them, and leaves their mistakes for their own tools to report.
package manifest

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"assay/internal/disk"
)

// View is the disk with some files replaced, as by an editor's buffers or an
// older revision. Keys are absolute paths, and nil text hides a file. The nil
// View is the disk itself.
type View map[string][]byte

// Read returns a file's bytes as they are. One that the view hides has none.
func (v View) Read(path string) ([]byte, error) {
	if text, replaced := v[path]; replaced {
		return text, nil
	}
	return os.ReadFile(path)
}

// maxText bounds what is read of one file.
const maxText = 4 << 20

// Text returns a file's text with LF line ends and no byte-order mark, and
// whether there is such a file.
func (v View) Text(path string) (string, bool) { return v.Head(path, maxText) }

// Head is Text for the first bytes of a file.
func (v View) Head(path string, limit int) (string, bool) {
	data, replaced := v[path]
	if !replaced {
		data = readStart(path, limit)
	}
	text := string(data[:min(len(data), limit)])
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), data != nil
}

func readStart(path string, limit int) []byte {
	// Opening a pipe would wait for its writer.
	if !disk.IsFile(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, int64(limit)))
	return data
}

// Path returns the absolute path that a file in dir means by one that it names.
func Path(dir, named string) string {
	named = filepath.FromSlash(strings.ReplaceAll(named, `\`, "/"))
	if filepath.IsAbs(named) {
		return filepath.Clean(named)
	}
	return filepath.Join(dir, named)
}
