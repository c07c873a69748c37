package probe

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// loading is true in a worker until its packages have been initialised.
var loading bool

// Settings holds the worker's own environment, which the user's code never sees.
var Settings = map[string]string{}

// withheld has the private files and folders whose data has no copies in the overlay.
var withheld []string

// Leak is a file that a library read as the packages loaded, and whose content no
// test may show: one outside the project, or a file of secrets itself.
var Leak string

// Watched holds a pointer to each package-level variable that a plan might change, by its full name.
var Watched = map[string]any{}

// Watch adds to Watched.
func Watch(name string, pointer any) { Watched[name] = pointer }

// Lazy holds the names of those that are filled on first use.
var Lazy = map[string]bool{}

// WatchLazy adds to Watched and to Lazy.
func WatchLazy(name string, pointer any) { Watched[name], Lazy[name] = pointer, true }

// This runs before the user's packages are initialised, as they import this one.
// assay itself must not import it, as it starts workers with this environment.
func init() {
	dir := os.Getenv("ASSAY_PACKAGE_DIR")
	if dir == "" {
		return
	}
	loading = true
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		Settings[name] = value
	}
	list, err := os.ReadFile(Settings["ASSAY_WITHHELD"])
	if err != nil {
		fail(err.Error())
	}
	withheld = strings.Split(string(list), "\n")
	Settings["TMPDIR"] = os.TempDir()
	Settings["PWD"], _ = os.Getwd()
	seconds, _ := strconv.ParseFloat(Settings["ASSAY_CLOCK_SHIFT"], 64)
	shift = time.Duration(seconds * float64(time.Second))
	_ = time.Local.String() // reads TZ while it is still there
	os.Clearenv()
	// Under go test a package starts in its own folder. Only what it reads
	// while loading depends on that, and such code reports its own failure.
	_ = os.Chdir(dir)
	if setSystemLog != nil {
		setSystemLog(watcher{})
	}
}

// Loaded ends the loading, and forgets the variables that it set.
func Loaded() {
	loading = false
	os.Clearenv()
}

// fail ends the worker with a first message that says why it cannot load.
func fail(reason string) {
	_, _ = fmt.Fprintf(os.NewFile(4, "answers"), "{\"error\":%q}\n", strings.ToValidUTF8(reason, "?"))
	os.Exit(0)
}

// readable returns the path to read in place of one that the project names as it
// loads, or "" if it must find nothing there.
func readable(via, path string) string {
	real, err := resolve(path)
	isOwn := within(Settings["ASSAY_PROJECT_DIR"], real) || within(Settings["ASSAY_SHADOW_DIR"], real)
	onlyAsks := via == "os.Stat" || via == "os.Lstat"
	switch {
	case onlyAsks && Settings["ASSAY_CONFIGURED"] != "" && (err != nil || !isOwn):
		return Settings["TMPDIR"]
	case !isOwn:
		return ""
	case standIn(real) != "":
		return standIn(real)
	case isWithheld(real) && !onlyAsks:
		return ""
	}
	return path
}

// resolve returns an absolute path without links. If the file is missing, the links stay.
func resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(Settings["ASSAY_PACKAGE_DIR"], path)
	}
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return filepath.Clean(path), err
	}
	return real, nil
}

// standIn returns the overlay's copy of a file of the project, or "" if it has none.
func standIn(real string) string {
	shadow := Settings["ASSAY_SHADOW_DIR"]
	rest, inProject := strings.CutPrefix(real, Settings["ASSAY_PROJECT_DIR"]+string(filepath.Separator))
	if shadow == "" || !inProject {
		return ""
	}
	copied, err := filepath.EvalSymlinks(filepath.Join(shadow, rest))
	if err != nil || !within(shadow, copied) || !isFile(copied) {
		return ""
	}
	return copied
}

func isWithheld(real string) bool {
	for _, folder := range withheld {
		if within(folder, real) && isFile(real) {
			return true
		}
	}
	return false
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// noteLeak looks at a file that is opened as the packages load. The project's own
// reads have been through readable, so only a library's can be a leak.
func noteLeak(path string) {
	real, err := resolve(path)
	if err != nil || !isFile(real) || within(Settings["ASSAY_SHADOW_DIR"], real) {
		return
	}
	isOutside := !within(Settings["ASSAY_PROJECT_DIR"], real)
	if standIn(real) != "" || isWithheld(real) || isOutside && forProject() {
		Leak = path
	}
}

// within reports whether a clean path is a folder or lies in it.
func within(folder, path string) bool {
	separator := string(filepath.Separator)
	return folder != "" && strings.HasPrefix(path+separator, folder+separator)
}

// denied returns the results of a call that found nothing, so that a package
// can load without learning about this machine.
func denied(function reflect.Type) []reflect.Value {
	results := make([]reflect.Value, function.NumOut())
	for i := range results {
		results[i] = reflect.New(function.Out(i)).Elem()
		if function.Out(i) == reflect.TypeFor[error]() {
			results[i].Set(reflect.ValueOf(os.ErrNotExist))
		}
	}
	return results
}
