package probe

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
)

// mostEffects is enough for the search to find one that it can avoid.
const mostEffects = 8

// Refused is the status of code that a guard stopped. Its outcome has the effect instead.
const Refused plan.Status = "effect"

// Note records an effect without stopping the code.
func Note(effect plan.Effect) {
	if r := current; r != nil && len(r.Effects) < mostEffects {
		r.Effects = append(r.Effects, effect)
	}
}

// refuse records an effect and stops the code before it has it.
func refuse(effect plan.Effect) {
	switch {
	case loading:
		fail(fmt.Sprintf("the package calls %s(%q) while it loads, which a test must not do; move the call out of init and of package-level variables",
			effect.Via, effect.On))
	case len(Settings) == 0:
	case effect.Kind == "exit":
		Stop(plan.Exited, "it calls "+effect.Via)
	default:
		Note(effect)
		Stop(Refused, "")
	}
}

// pathEffect describes the use of a path outside the plan's folder, and how a test could make it harmless.
func pathEffect(kind, via, path string) plan.Effect {
	effect := plan.Effect{Kind: kind, Via: via, On: path}
	switch {
	case filepath.IsLocal(path):
		effect.Through = ids.Folder
	case kind == "read":
		effect.Through = ids.AbsentPrefix + path
	}
	return effect
}

// Inside reports whether a path lies in the plan's own folder, or in one that a helper made.
func Inside(path string) bool {
	r := current
	if r == nil {
		return false
	}
	if filepath.IsLocal(path) && r.Test.entered || within(r.Test.Folder, filepath.Clean(path)) {
		return true
	}
	if filepath.IsLocal(path) && Mocks(ids.Folder) {
		Use(ids.Folder)
		r.AskedForEntry = r.AskedForEntry || filepath.Clean(path) == r.Entry
		return true
	}
	return within(r.Folder, filepath.Clean(path))
}

// Guard wraps a function that has an effect. A call is let through only if the
// function takes paths, as its first arguments, and all lie in the plan's folder.
func Guard[F any](kind, via string, paths int, function F) F {
	if len(Settings) == 0 {
		return function
	}
	g := guard{kind, via, paths, reflect.ValueOf(function)}
	guarded, _ := reflect.MakeFunc(g.inner.Type(), g.call).Interface().(F)
	return guarded
}

type guard struct {
	kind, via string
	paths     int
	inner     reflect.Value
}

func (g guard) call(args []reflect.Value) []reflect.Value {
	switch {
	case loading && g.kind == "state":
		return g.forward(args)
	case loading && g.kind == "environment":
		return denied(g.inner.Type())
	case loading && g.kind == "read":
		path := readable(g.via, args[0].String())
		if path == "" {
			return denied(g.inner.Type())
		}
		return g.redirect(args, path)
	case g.paths == 0:
		refuse(plan.Effect{Kind: g.kind, Via: g.via, On: subject(g.kind, args)})
	case g.kind == "read" && Mocks(ids.AbsentPrefix+args[0].String()):
		Use(ids.AbsentPrefix + args[0].String())
		return g.redirect(args, nowhere())
	}
	if g.kind == "read" {
		test := StandIn(nil)
		if fixture := test.fixture(g.via, args[0].String()); fixture != "" {
			defer test.lookAway()()
			return g.redirect(args, fixture)
		}
	}
	for _, arg := range args[:g.paths] {
		if !Inside(arg.String()) {
			refuse(pathEffect(g.kind, g.via, arg.String()))
		}
	}
	if r := current; r != nil && r.Late {
		// By now the test has removed its folder, and left it.
		refuse(plan.Effect{Kind: g.kind, Via: g.via, On: "after the call has returned"})
	}
	return g.forward(args)
}

// nowhere is a path at which nothing is.
func nowhere() string { return filepath.Join(Settings["TMPDIR"], "nowhere") }

func (g guard) forward(args []reflect.Value) []reflect.Value {
	if g.inner.Type().IsVariadic() {
		return g.inner.CallSlice(args)
	}
	return g.inner.Call(args)
}

// redirect makes the call with another path. An error still names the first.
func (g guard) redirect(args []reflect.Value, path string) []reflect.Value {
	results := g.forward(append([]reflect.Value{reflect.ValueOf(path)}, args[1:]...))
	for _, result := range results {
		if err, ok := result.Interface().(*fs.PathError); ok {
			err.Path = args[0].String()
		}
	}
	return results
}

// Tried fires a probe, and passes on a function that is about to be called.
func Tried[F any](id int, function F) F {
	Hit(id)
	return function
}

// Caller stands for runtime.Caller. The machines that a worker imitates have the project in another folder.
func Caller(skip int) (pc uintptr, file string, line int, ok bool) {
	pc, file, line, ok = runtime.Caller(skip + 1)
	if project := Settings["ASSAY_PROJECT_DIR"]; shift != 0 && within(project, file) {
		file = project + "_elsewhere" + file[len(project):]
	}
	return pc, file, line, ok
}

// NumCPU stands for runtime.NumCPU. The machines that a worker imitates have very few processors or very many,
// so that no test asserts what depends on their number.
func NumCPU() int {
	const usual, many = 4, 256
	switch {
	case len(Settings) == 0:
		return runtime.NumCPU()
	case Settings["ASSAY_CONFIGURED"] != "":
		return many
	case shift != 0:
		return 1
	}
	return usual
}

// SetFinalizer stands for runtime.SetFinalizer. A worker sets none, as it would run in some later plan.
func SetFinalizer(object, finalizer any) {
	if len(Settings) == 0 {
		runtime.SetFinalizer(object, finalizer)
	}
}

// Outside passes on the address of a variable such as os.Args, outside plans.
func Outside[T any](via string, variable *T) *T {
	if current != nil {
		refuse(plan.Effect{Kind: "environment", Via: via})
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

// Server is the http.RoundTripper that stands for a test's own server. It is nil unless the plan has one.
var Server any

// Client passes on an http.Client. One whose transport really dials gets the plan's server in its place.
// It uses reflection so that only programs that need net/http link it.
func Client[C any](client C) C {
	if v := reflect.Indirect(reflect.ValueOf(client)); v.IsValid() {
		if t := v.FieldByName("Transport"); !t.IsNil() && t.Elem().Type().String() == "*http.Transport" {
			if current == nil || Server == nil {
				refuse(plan.Effect{Kind: "network", Via: "http.Transport", Through: ids.Server})
				return client
			}
			served := reflect.New(v.Type())
			served.Elem().Set(v)
			served.Elem().FieldByName("Transport").Set(reflect.ValueOf(Server))
			client, _ = served.Interface().(C)
		}
	}
	return client
}

// Sends stops a request that a real transport would take past the test's own server.
func Sends(address string) {
	if rest, found := strings.CutPrefix(address, plan.ServerURL); !found || rest != "" && !strings.ContainsAny(rest[:1], "/?") {
		refuse(plan.Effect{Kind: "network", Via: "http.Transport", On: address})
	}
}
