package coverage

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest report, in bytes, that Read accepts.
const MaxSize = 256 << 20

// record is one file of a report, under the name that the report gives it.
type record struct {
	name string
	*File
}

// parsed is a report whose names are not yet mapped.
type parsed struct {
	records []record
	// sources are the folders that Cobertura's names start from.
	sources []string
	// importPaths says that the names are Go import paths.
	importPaths bool
}

// Options say where the files that a report names are.
type Options struct {
	// Root is the folder that the tests ran from. The default is the report's.
	Root string
	// Rename, if set, maps each absolute name in the report first, such as from
	// a scratch copy of the project to the original.
	Rename func(string) string
}

// Read reads an lcov, Istanbul JSON, Cobertura XML, coverage.py JSON or Go
// report, whatever it is named. Its error names the file and the cause.
func Read(path string, options Options) (*Report, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the coverage report: %w", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a file; name the report itself, such as coverage/lcov.info", path)
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB for a coverage report; write one for each package", path, MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the coverage report: %w", err)
	}
	p, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; run the tests with coverage again", path, err)
	}
	report := &Report{Path: path, Modified: info.ModTime(), Files: map[string]*File{}}
	newMapper(path, options).place(p, report)
	return report, nil
}

var lcovStart = regexp.MustCompile(`^(?:#.*\s+)*(?:TN|SF):`)

func parse(data []byte) (*parsed, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimRight(data, "\x1a")
	if bytes.IndexByte(data, '\n') < 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	switch head := bytes.TrimSpace(data); {
	case len(head) == 0:
		return nil, ErrEmpty
	case head[0] == '{':
		return parseJSON(data)
	case head[0] == '<':
		return parseCobertura(data)
	case bytes.HasPrefix(head, []byte("mode:")):
		return parseGoProfile(data)
	case lcovStart.Match(head):
		return parseLcov(data)
	case bytes.HasPrefix(head, []byte("SQLite")):
		return nil, errors.New("this is coverage.py's own database, which 'coverage json' turns into a report")
	}
	return nil, errUnknownFormat
}

// ErrEmpty is the cause when a report lists no file.
var ErrEmpty = errors.New("the coverage report is empty")

var errUnknownFormat = errors.New("not lcov, Istanbul JSON, Cobertura XML, coverage.py JSON or a Go profile")

// usualPlaces are where runners leave reports, the most detailed formats first.
var usualPlaces = []string{
	"coverage/coverage-final.json", "coverage/lcov.info", "coverage/cobertura-coverage.xml",
	"coverage/coverage.json", "coverage/coverage.xml", "coverage/coverage.out",
	"coverage-final.json", "coverage.json", "coverage.lcov", "lcov.info", "coverage.xml", "cobertura.xml",
	"coverage.out", "cover.out", "c.out", "coverage.txt", "coverage.cov", "profile.cov", "cover.profile",
}

// Places lists the paths under dir at which a runner may leave a report.
func Places(dir string) []string {
	paths := make([]string, len(usualPlaces))
	for i, place := range usualPlaces {
		paths[i] = filepath.Join(dir, place)
	}
	return paths
}
