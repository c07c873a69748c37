package printer

import (
	"go/types"
	"path"
	"runtime"
	"slices"
	"strings"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/golang/worker/stops"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// mocks writes a plan's mocks. Those that may skip the test come first, to see the machine as it is.
func (w *writer) mocks() {
	rest := slices.DeleteFunc(slices.Clone(w.c.Plan.Mocks), func(m plan.Field) bool { return w.precondition(m.Name) })
	// Other mocks may hold the address of the server.
	if at := slices.IndexFunc(rest, func(m plan.Field) bool { return m.Name == ids.Server }); at > 0 {
		rest = slices.Concat(rest[at:at+1], rest[:at], rest[at+1:])
	}
	for _, m := range rest {
		w.mock(m.Name, m.Value)
	}
}

// precondition skips the test on a machine where it cannot fix a dependency, and
// reports whether the dependency is of that kind.
func (w *writer) precondition(id string) bool {
	name, isUnset := strings.CutPrefix(id, ids.UnsetPrefix)
	fixed, isAbsent := strings.CutPrefix(id, ids.AbsentPrefix)
	var condition code.Text
	var reason string
	switch {
	case isUnset:
		condition = code.Cat("_, isSet := ", code.Qualify("os", "LookupEnv("), quote(name), "); isSet")
		reason = name + " is set, so the call may have real effects"
	case isAbsent:
		condition = code.Cat("_, err := ", code.Qualify("os", "Lstat("), quote(fixed), "); !", code.Qualify("os", "IsNotExist(err)"))
		reason = fixed + " exists, so the call may have real effects"
	case id == ids.Platform:
		condition = code.Cat(code.Qualify("runtime", "GOOS"), " != ", quote(runtime.GOOS))
		reason = "the call may do something else on other systems"
		if w.model.ReadsProcessor() {
			condition = code.Cat(condition, " || ", code.Qualify("runtime", "GOARCH"), " != ", quote(runtime.GOARCH))
		}
	default:
		return false
	}
	if !w.brief {
		w.line("if %s {\n%s.Skip(%s)\n}", condition, w.t, quote(reason))
	}
	return true
}

func (w *writer) mock(id string, v plan.Value) {
	name, isEnv := strings.CutPrefix(id, ids.EnvPrefix)
	switch variable := w.model.Variable(id); {
	case id == ids.Clock, id == ids.Wait, id == ids.Sleep:
		w.bubble = true
	case w.brief && (id == ids.Logging || strings.HasPrefix(id, ids.KeptPrefix)):
	case id == ids.Zone:
		w.save("Local", code.Qualify("time", "Local"))
		w.line("%s = %s", code.Qualify("time", "Local"), code.Qualify("time", "UTC"))
	case id == ids.Folder:
		w.enterFolder(v.Text)
	case id == ids.Logging:
		w.line("%s(%s)", code.Support("keepLogging"), w.t)
	case isEnv && v.Kind == plan.Null:
		w.line(`%s.Setenv(%s, "")`, w.t, quote(name))
		w.mustSucceed(code.Cat(code.Qualify("os", "Unsetenv("), quote(name), ")"))
	case isEnv:
		w.line("%s.Setenv(%s, %s)", w.t, quote(name), w.value(v, types.Typ[types.String], camel(name), bare))
	case w.c.Served && id == ids.Transport && len(w.c.Plan.MocksAmong([]string{ids.Server})) == 0, id == ids.Server:
		w.serve(v)
	case variable == nil:
	case strings.HasPrefix(id, ids.KeptPrefix):
		w.keep(variable)
	default:
		w.save(variable.Name, variable.Expression)
		w.line("%s = %s", variable.Expression, w.value(v, variable.Type, suite.Lower(variable.Name), bare))
	}
}

// wait lets what the calls left behind run while the mocks are still in place.
func (w *writer) wait() {
	mocksAny := func(among ...string) bool { return len(w.c.Plan.MocksAmong(among)) > 0 }
	if mocksAny(ids.Sleep) {
		w.line("%s(24 * %s)", code.Qualify("time", "Sleep"), code.Qualify("time", "Hour"))
	}
	if mocksAny(ids.Sleep, ids.Wait) {
		w.line("%s()", code.Qualify("testing/synctest", "Wait"))
	}
}

func (p *Printer) stopRule(callable string) stops.Rule {
	if callable == "" {
		return stops.Rule{}
	}
	return model.CallOf(p.model.Callables[callable]).Stop
}

// stoppedByCleanup leaves to a cleanup a last step that only stops what the case started. A failure then does not skip it.
func (p *Printer) stoppedByCleanup(c *plan.Case) *plan.Case {
	last := len(c.Plan.Steps) - 1
	dependsOnIt := func(check plan.Check) bool {
		return check.Step == last || check.Kind == plan.Called || check.Kind == plan.Leaves
	}
	if last == c.Plan.Focus || len(c.Plan.Mocks) > 0 || slices.ContainsFunc(c.Checks, dependsOnIt) {
		return c
	}
	before := stops.Due(c.Plan.Steps[:last], p.stopRule)
	if len(before) != 1 || len(stops.Due(c.Plan.Steps, p.stopRule)) > 0 {
		return c
	}
	shorter := *c
	shorter.Plan.Steps, shorter.Plan.Mocks = c.Plan.Steps[:last], []plan.Field{{Name: ids.Stop}}
	return &shorter
}

// dueStops returns what the test must stop as it ends.
func (w *writer) dueStops() []stops.Stop {
	p := w.c.Plan
	if len(p.MocksAmong([]string{ids.Stop})) == 0 {
		return nil
	}
	due := stops.Due(p.Steps, w.stopRule)
	_, panics := suite.Wanted(w.c, plan.Throws, p.Focus)
	return slices.DeleteFunc(due, func(stop stops.Stop) bool { return w.gaveNothing(stop.Object) || panics && stop.Object == p.Focus })
}

func (w *writer) stop(due stops.Stop) {
	cleanup, object := w.model.Cleanup(due.Method), w.vars[due.Object].text
	call := model.CallOf(cleanup)
	if len(call.Results) == 0 && call.Template.Is("$0."+cleanup.Name+"()") {
		w.line("%s.Cleanup(%s.%s)", w.t, object, cleanup.Name)
		return
	}
	w.line("%s.Cleanup(func() { %s })", w.t, discard(cleanup, code.Fill(call.Template, []code.Text{object}, code.Text{})))
}

// enterFolder makes the temporary folder the working one, with an entry in it if one is named.
func (w *writer) enterFolder(entry string) {
	if w.model.Program.Allows("go1.24") {
		w.line("%s.Chdir(%s)", w.t, w.folder())
	} else {
		w.line("%s(%s, %s)", code.Support("chdir"), w.t, w.folder())
	}
	switch {
	case path.Ext(entry) != "":
		w.create(entry, plan.Str(""))
	case entry != "":
		w.create(entry, plan.Value{Kind: plan.Record})
	}
}

// save has a variable restored as the test ends, and returns the name of its old value.
func (w *writer) save(name string, expression code.Text) string {
	if w.brief {
		return ""
	}
	saved := w.name("old" + suite.Upper(name))
	w.line("%s := %s", saved, expression)
	w.line("%s.Cleanup(func() { %s = %s })", w.t, expression, saved)
	return saved
}

// keep leaves a variable as the test found it, whatever the code does to it.
func (w *writer) keep(v *model.Variable) {
	switch {
	case model.Is(v.Type, "sync.Map"):
		w.line("%s(%s, &%s)", code.Support("keepEntries"), w.t, v.Expression)
	case model.IsAtomic(v.Type):
		saved := w.name("old" + suite.Upper(v.Name))
		w.line("%s := %s.Load()", saved, v.Expression)
		w.line("%s.Cleanup(func() { %s.Store(%s) })", w.t, v.Expression, saved)
	default:
		w.copyInto(v, w.save(v.Name, v.Expression))
	}
}

// copyInto gives a variable a copy of its saved map or slice, which the code may change in place.
func (w *writer) copyInto(v *model.Variable, saved string) {
	hasClone := w.model.Program.Allows("go1.21")
	switch v.Type.Underlying().(type) {
	case *types.Map:
		if hasClone {
			w.line("%s = %s(%s)", v.Expression, code.Qualify("maps", "Clone"), saved)
		} else {
			w.line("%s = %s{}", v.Expression, code.Type(v.Type))
			w.line("for %s, %s := range %s {\n%s[%[1]s] = %[2]s\n}", w.name("key"), w.name("value"), saved, v.Expression)
		}
	case *types.Slice:
		if hasClone {
			w.line("%s = %s(%s)", v.Expression, code.Qualify("slices", "Clone"), saved)
		} else {
			w.line("%s = append(%s[:0:0], %[2]s...)", v.Expression, saved)
		}
	}
}

// camel makes an identifier of a name such as API_KEY.
func camel(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	for i := 1; i < len(words); i++ {
		words[i] = suite.Upper(words[i])
	}
	if len(words) == 0 {
		return "value"
	}
	return strings.Join(words, "")
}
