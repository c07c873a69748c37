package probe

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"
)

// Effect is an attempt to touch the world outside the worker.
type Effect struct {
	Kind string `json:"kind"`
	Via  string `json:"via"`
	On   string `json:"on,omitempty"`
}

// loading is true in a worker until its first plan.
var loading bool

// Settings holds the worker's own environment, which the user's code never sees.
var Settings = map[string]string{}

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
	Settings["TMPDIR"] = os.TempDir()
	Settings["PWD"], _ = os.Getwd()
	_ = time.Local.String() // reads TZ while it is still there
	os.Clearenv()
	// Under go test a package starts in its own folder. Only what it reads
	// while loading depends on that, and such code reports its own failure.
	_ = os.Chdir(dir)
}

// Note records an effect without stopping the code.
func Note(kind, via, on string) {
	if r := current; r != nil && len(r.Effects) < 8 {
		r.Effects = append(r.Effects, Effect{kind, via, on})
	}
}

// Refuse records an effect and stops the code before it has it.
func Refuse(kind, via, on string) {
	switch {
	case loading && !isReading(kind):
		fail(fmt.Sprintf("the package calls %s(%q) while it loads, which a test must not do; move the call out of init and of package-level variables", via, on))
	case loading, len(Settings) == 0:
	case kind == "exit":
		Stop("exited", "it calls "+via)
	default:
		Note(kind, via, on)
		Stop("effect", "")
	}
}

func isReading(kind string) bool { return kind == "read" || kind == "environment" }

// fail ends the worker with a first message that says why it cannot load.
func fail(reason string) {
	_, _ = fmt.Fprintf(os.NewFile(4, "answers"), "{\"error\":%q}\n", strings.ToValidUTF8(reason, "?"))
	os.Exit(0)
}

// Inside reports whether a path lies in the plan's own folder.
func Inside(path string) bool {
	r := current
	return r != nil && r.Folder != "" && strings.HasPrefix(filepath.Clean(path)+string(filepath.Separator), r.Folder+string(filepath.Separator))
}

// Guard wraps a function that has an effect. A call is let through only if the
// function takes paths, as its first arguments, and all lie in the plan's folder.
func Guard[F any](kind, via string, paths int, function F) F {
	if len(Settings) == 0 {
		return function
	}
	inner := reflect.ValueOf(function)
	guarded, _ := reflect.MakeFunc(inner.Type(), func(args []reflect.Value) []reflect.Value {
		if loading && isReading(kind) && (paths == 0 || !inProject(args[0].String())) {
			return denied(inner.Type())
		}
		if paths == 0 {
			Refuse(kind, via, subject(kind, args))
		}
		for _, arg := range args[:paths] {
			if !Inside(arg.String()) {
				Refuse(kind, via, arg.String())
			}
		}
		if inner.Type().IsVariadic() {
			return inner.CallSlice(args)
		}
		return inner.Call(args)
	}).Interface().(F)
	return guarded
}

func inProject(path string) bool {
	path, err := filepath.Abs(path)
	return err == nil && strings.HasPrefix(path, Settings["ASSAY_PROJECT_DIR"]+string(filepath.Separator))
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

// Outside passes on the address of a variable such as os.Args, outside plans.
func Outside[T any](via string, variable *T) *T {
	if current != nil {
		Refuse("environment", via, "")
	}
	return variable
}

// subject picks the argument that names what an effect is aimed at.
func subject(kind string, args []reflect.Value) string {
	found := ""
	for _, arg := range args {
		if arg.Kind() == reflect.String && (found == "" || kind == "network") {
			found = arg.String()
		}
	}
	return found
}

// Client passes on an http.Client, unless it has a transport that really dials.
// It uses reflection so that only programs that need net/http link it.
func Client[C any](client C) C {
	if v := reflect.Indirect(reflect.ValueOf(client)); v.IsValid() {
		if t := v.FieldByName("Transport"); !t.IsNil() && t.Elem().Type().String() == "*http.Transport" {
			Refuse("network", "http.Transport", "")
		}
	}
	return client
}
