package harness

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

// longestSleep is how long a test may really sleep.
const longestSleep = 50 * time.Millisecond

// execution is the state of one plan.
type execution struct {
	*server
	req   plan.Run
	probe probe.Run
	out   plan.Outcome
	// vars holds each step's first result, addressable.
	vars []reflect.Value
	// results holds all those of each step that sets the plan up.
	results map[int][]reflect.Value
	calls   []madeCall
	before  map[string]plan.Value
	inFocus bool
	// peeking says that the worker itself is calling the code, and peeked that a fake was reached.
	peeking, peeked bool
	// mocking is the dependency whose replacement is being built.
	mocking string
	// room is how many more parts the value being encoded may have.
	room int
	// undo holds what takes the mocks away, in the order of their making.
	undo []func()
	// goroutine names the plan's own, and goroutines counts it with those that were there before.
	goroutine  string
	goroutines int
	// calledAside says that another goroutine has called a fake.
	calledAside bool
}

// answer runs a plan, and once more if it finished some loading, which later plans will find done.
func (s *server) answer(req plan.Run) *plan.Outcome {
	out, loadedMore := s.run(req)
	if loadedMore {
		out, _ = s.run(req)
	}
	return out
}

func (s *server) run(req plan.Run) (_ *plan.Outcome, loadedMore bool) {
	x := &execution{server: s, req: req, results: map[int][]reflect.Value{}, goroutines: runtime.NumGoroutine() + 1}
	x.probe = probe.Run{Mutant: req.Mutant, Trace: req.Trace, Script: probe.Script{Replies: req.Mocks, Columns: s.Columns}}
	for _, m := range req.Mocks {
		x.probe.Mocks = append(x.probe.Mocks, m.Name)
	}
	if s.stdout != nil {
		x.probe.Watch = s.limitOutput
	}
	done := make(chan struct{})
	probe.Begin(&x.probe)
	go func() {
		defer close(done)
		x.goroutine = goroutineName()
		x.steps()
	}()
	s.await(done, &x.probe)
	x.takeHits()
	x.out.Infected = probe.End()
	loadedMore = x.restore()
	x.finish()
	return &x.out, loadedMore
}

func (x *execution) takeHits() {
	hits := probe.TakeHits()
	switch {
	case x.req.Mutant != 0:
	case x.inFocus:
		x.out.Hits = hits
	default:
		x.out.Around = append(x.out.Around, hits...)
	}
	x.inFocus = false
}

func (x *execution) finish() {
	run := &x.probe
	if run.Status != probe.Refused {
		x.out.Status, x.out.Detail = run.Status, run.Detail
	}
	x.out.Effects = run.Effects
	x.out.Used = x.dependencies()
	if !x.Bubble && run.Clock.Slept > longestSleep {
		x.out.Effects = append(x.out.Effects, plan.Effect{Kind: "environment", Via: "time.Sleep", On: run.Clock.Slept.String()})
	}
	if run.Overread || probe.Leak != "" && len(x.out.Effects) > 0 {
		// The search would take what was compared with the file's content for inputs.
		run.Compares = nil
	}
	slices.Sort(x.out.Around)
	x.out.Around = slices.Compact(x.out.Around)
	for _, c := range run.Compares {
		x.out.Compares = append(x.out.Compares, plan.Compare{Site: c.Site, Op: c.Op, Left: x.operand(c.Left), Right: x.operand(c.Right)})
	}
	x.collectFiles()
	if run.Test.RemoveFolders() != nil {
		x.out.Status, x.out.Detail = plan.Invalid, "a test helper leaves files that cannot be removed"
	}
}

// invalid ends a plan that cannot be run as it is written.
func invalid(format string, args ...any) {
	probe.Stop(plan.Invalid, fmt.Sprintf(format, args...))
}

func (x *execution) steps() {
	defer func() {
		if r := recover(); r != nil && x.probe.Status == "" {
			x.probe.Status, x.probe.Detail = plan.Invalid, fmt.Sprint("a value could not be built or read: ", r)
		}
		if x.probe.Status == "" && x.probe.Test.Failed() {
			x.probe.Status, x.probe.Detail = plan.Invalid, "an assertion in a test helper failed"
		}
	}()
	defer x.probe.Test.CleanUp()
	for _, m := range x.req.Mocks {
		x.mocking = m.Name
		x.mock(m.Name, m.Value)
	}
	x.mocking = ""
	for i, st := range x.req.Steps {
		x.out.Steps = append(x.out.Steps, plan.StepResult{})
		x.vars = append(x.vars, reflect.Value{})
		if st.Call == "" {
			x.vars[i] = addressable(x.build(st.Args[0], anyType))
		} else if !x.step(i, st) {
			break
		}
	}
	x.wait()
	x.encodeCalls()
	x.encodeStatements()
	x.stopStarted()
	x.probe.Test.CleanUp()
	x.judgeLateWork()
	if x.probe.Entry != "" && !x.probe.AskedForEntry {
		invalid("it has no use for %s", x.probe.Entry)
	}
}

// step runs one call, and reports whether the plan goes on.
func (x *execution) step(i int, st plan.Step) bool {
	given := st.Args
	if st.Receiver != nil {
		given = append([]plan.Value{*st.Receiver}, given...)
		if from := st.Receiver.Index(); from >= x.req.Focus && isAbsent(x.vars[from]) {
			return true // the focus gave an error or nil, so there is nothing to read
		}
		if i > x.req.Focus && x.isBystander(st) {
			invalid("it reads an object that the call never got")
		}
	}
	function, args := x.prepare(st.Call, given)
	if i < x.req.Focus || x.Calls[st.Call].Prop {
		x.results[i] = x.setUp(st.Call, function, args)
		x.vars[i] = first(x.results[i])
		return true
	}
	result := &x.out.Steps[i]
	var before, globals []plan.Value
	if i == x.req.Focus {
		before, globals = x.snapshot(given, args), x.readGlobals(st.Call)
		x.readOutput()
		x.takeHits()
		x.inFocus = true
	}
	results, panicked := x.call(function, args)
	if panicked == nil {
		result.Value = x.encodeResults(results)
	}
	if i == x.req.Focus {
		x.takeHits()
		x.out.Printed = x.readOutput()
		for j, after := range x.snapshot(given, args) {
			if !reflect.DeepEqual(before[j], after) && (result.Value == nil || result.Value.Kind != plan.Answer) {
				result.Changed = append(result.Changed, plan.Field{Name: x.Calls[st.Call].Params[j], Value: after})
			}
		}
		result.Changed = append(result.Changed, x.changedGlobals(st.Call, globals)...)
	}
	if panicked != nil && panicked.Value.Text == "close of closed channel" && x.repeats(i) {
		invalid("it closes an object twice, which Go's types need not allow")
	}
	if result.Thrown = panicked; panicked != nil {
		return false
	}
	if len(results) > 0 && failure(results) == nil {
		x.vars[i] = addressable(results[0])
	}
	return true
}

// repeats reports whether an earlier step calls the same method of the same object.
func (x *execution) repeats(i int) bool {
	step := x.req.Steps[i]
	return step.Receiver != nil && slices.ContainsFunc(x.req.Steps[:i], func(earlier plan.Step) bool {
		return earlier.Call == step.Call && earlier.Receiver.Index() == step.Receiver.Index()
	})
}

// isBystander reports whether a step reads an object, such as a recorder, that nothing could hand to the focus.
func (x *execution) isBystander(reader plan.Step) bool {
	steps, focus, i := x.req.Steps, x.req.Focus, reader.Receiver.Index()
	isProp := x.Calls[steps[i].Call].Prop || x.Calls[reader.Call].OfResult > 0
	if i >= focus || !isProp || len(steps[i].Needs()) > 0 {
		return false
	}
	return !slices.ContainsFunc(steps[:focus+1], func(step plan.Step) bool { return slices.Contains(step.Needs(), i) })
}

func (x *execution) prepare(id string, given []plan.Value) (reflect.Value, []reflect.Value) {
	function := reflect.ValueOf(x.Calls[id].Func)
	if !function.IsValid() || len(given) > function.Type().NumIn() {
		invalid("there is no callable %s with %d parameters", id, len(given))
	}
	args := make([]reflect.Value, function.Type().NumIn())
	for i := range args {
		switch t, other := function.Type().In(i), x.Calls[id].OfResult; {
		case i >= len(given):
			args[i] = reflect.Zero(t)
		case i == 0 && other > 0:
			args[i] = adapt(x.results[given[0].Index()][other], t)
		default:
			args[i] = x.build(given[i], t)
		}
	}
	x.probe.Test.InHelper = x.Calls[id].Helper
	return function, args
}

// setUp makes a call that has to succeed, and returns its results.
func (x *execution) setUp(id string, function reflect.Value, args []reflect.Value) []reflect.Value {
	results, panicked := x.call(function, args)
	if panicked != nil {
		invalid("%s panicked: %s", id, panicked.Value.Text)
	}
	if err := failure(results); err != nil {
		invalid("%s failed: %v", id, err)
	}
	return results
}

// first returns the first of some results, addressable, if there are any.
func first(results []reflect.Value) reflect.Value {
	if len(results) == 0 {
		return reflect.Value{}
	}
	return addressable(results[0])
}

// snapshot encodes the literal arguments that a call could change in place.
func (x *execution) snapshot(given []plan.Value, args []reflect.Value) []plan.Value {
	values := make([]plan.Value, len(given))
	for i, v := range given {
		switch k := args[i].Kind(); {
		case v.Kind == plan.Var, v.Kind == plan.Make, v.Kind == plan.Omit, strings.HasPrefix(v.Name, variadicPrefix):
		case k == reflect.Slice, k == reflect.Map, k == reflect.Pointer:
			values[i] = x.encodeWhole(args[i])
		}
	}
	return values
}

func (x *execution) call(function reflect.Value, args []reflect.Value) (results []reflect.Value, panicked *plan.Thrown) {
	defer func() {
		x.probe.Test.InHelper = false
		if r := recover(); r != nil {
			panicked = x.explain(r)
		}
	}()
	pointers, _ := function.Call(args)[0].Interface().([]any)
	for _, p := range pointers {
		results = append(results, reflect.ValueOf(p).Elem())
	}
	return results, nil
}

// explain tells the module's own panics from faults. It runs while the
// panicking frames are still on the stack.
func (x *execution) explain(r any) *plan.Thrown {
	t := &plan.Thrown{Value: x.encodeString(fmt.Sprint(r)), Cause: plan.Fault}
	var stack [64]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	var origin runtime.Frame
	must := false
	for more := true; more && t.Line == 0; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if origin.File == "" && !strings.HasPrefix(frame.Function, "runtime.") {
			origin = frame
		}
		if t.Site == "" && slices.Contains(x.Support, frame.File) {
			invalid("%s, which only the test brings in, panicked: %s", frame.Function, t.Value.Text)
		}
		if t.Site == "" && x.inModule(frame.File) {
			t.Site = fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
		must = must || t.Site == "" && strings.Contains(frame.Function, ".Must")
		if frame.File == x.File {
			t.Line = frame.Line
		}
	}
	_, isFault := r.(runtime.Error)
	if isFault && strings.Contains(t.Value.Text, "nil pointer") && x.askedGetter() {
		// Whoever builds the real collaborator fills in its parts.
		invalid("it needs more of a collaborator than a fake has")
	}
	switch {
	case !isFault && (must || x.inModule(origin.File)):
		t.Cause = plan.Explicit
	default:
		t.Value = plan.Value{Kind: plan.Error, Name: "panic", Text: t.Value.Text}
		if host, _, isPath := strings.Cut(origin.Function, "/"); isPath && strings.Contains(host, ".") && !x.inModule(origin.File) {
			// The fault lies in another module.
			t.Site = origin.File
		}
	}
	return t
}

func (x *execution) inModule(file string) bool {
	rest, found := strings.CutPrefix(file, x.Root+"/")
	return found && !strings.HasPrefix(rest, "vendor/") && !strings.Contains(rest, "assayworker")
}

// failure returns the error that ends a list of results, if there is one.
func failure(results []reflect.Value) error {
	if n := len(results); n > 0 && results[n-1].Type() == errorType {
		err, _ := results[n-1].Interface().(error)
		return err
	}
	return nil
}
