package harness

import (
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"time"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

// isTemporary reports whether a test takes a dependency's mock away as it ends.
func isTemporary(id string) bool {
	isCondition := id == ids.Platform || strings.HasPrefix(id, ids.UnsetPrefix) || strings.HasPrefix(id, ids.AbsentPrefix)
	isCondition = isCondition || strings.HasPrefix(id, ids.LackingPrefix)
	return !isCondition && id != ids.Clock && id != ids.Wait && id != ids.Sleep && id != ids.Stop
}

func (x *execution) mock(id string, v plan.Value) {
	name, isEnv := strings.CutPrefix(id, ids.EnvPrefix)
	switch {
	case isEnv:
		if v.Kind != plan.Null && os.Setenv(name, x.build(v, stringType).String()) != nil {
			invalid("%s cannot hold that value", name)
		}
	case id == ids.Clock:
		x.probe.Clock.Start = parseTime(v.Text)
	case id == ids.Zone:
		x.replace(reflect.ValueOf(&time.Local).Elem(), reflect.ValueOf(time.UTC))
	case id == ids.Server:
		x.replace(reflect.ValueOf(&probe.Server).Elem(), x.build(v, anyType))
	case id == ids.Folder:
		x.enterFolder(v)
	case strings.HasPrefix(id, ids.KeptPrefix):
		x.keep(id)
	case id == ids.Logging, !isTemporary(id), strings.HasPrefix(id, ids.StatementPrefix):
		// Every plan ends with the loggers restored, and the rest are looked up where they matter.
	default:
		target := x.variable(id)
		x.replace(target, x.build(v, target.Type()))
	}
}

func (x *execution) variable(id string) reflect.Value {
	at := slices.IndexFunc(x.Vars, func(v Variable) bool { return v.ID == id })
	if at < 0 {
		invalid("there is no dependency %s", id)
	}
	return reflect.ValueOf(x.Vars[at].Pointer).Elem()
}

// enterFolder makes the plan's folder the working one. The value names what is in it, if anything.
func (x *execution) enterFolder(entry plan.Value) {
	if entry.Kind != plan.String {
		invalid("a %s cannot name a file", entry.Kind)
	}
	content := plan.Value{Kind: plan.Record}
	if path.Ext(entry.Text) != "" {
		content = plan.Value{Kind: plan.String}
	}
	x.makePath(plan.Value{Text: entry.Text, Items: []plan.Value{content}})
	x.probe.Entry = entry.Text
	// Unlike os.Chdir, this does not look like the code's own doing.
	if err := syscall.Chdir(x.probe.Folder); err != nil {
		invalid("%v", err)
	}
	x.undo = append(x.undo, func() { _ = syscall.Chdir(probe.Settings["PWD"]) })
}

// dependencies returns those of the noted uses that the plan's test must mock.
func (x *execution) dependencies() []string {
	var needed []string
	for _, id := range x.probe.Used {
		if lacked, isLacking := strings.CutPrefix(id, ids.LackingPrefix); isLacking {
			if !x.crashed() {
				continue
			}
			id = ids.MissingPrefix + lacked
		}
		variable, isLoaded := strings.CutPrefix(id, ids.LoadedPrefix)
		what, isMissing := strings.CutPrefix(id, ids.MissingPrefix)
		switch {
		case isMissing:
			x.out.Status, x.out.Detail = plan.Invalid, "it needs "+what+", for which assay has no stand-in"
			needed = append(needed, id)
		case isLoaded && probe.Leak != "" && !slices.Contains(x.probe.Mocks, variable):
			x.out.Effects = append(x.out.Effects, plan.Effect{Kind: "read", Via: "os.Open", On: probe.Leak, Through: variable})
		case isLoaded && probe.Leak != "":
			needed = append(needed, variable)
		case isLoaded, id == ids.Clock && !x.Bubble, x.isNeedless(id):
		default:
			needed = append(needed, id)
		}
	}
	return needed
}

func (x *execution) crashed() bool {
	return slices.ContainsFunc(x.out.Steps, func(step plan.StepResult) bool { return step.Thrown != nil && step.Thrown.Cause == plan.Fault })
}

// isNeedless reports whether a dependency is a string that a test need only set
// if it leads to a file outside the test's folder, and it does not.
func (x *execution) isNeedless(id string) bool {
	at := slices.IndexFunc(x.Vars, func(v Variable) bool { return v.ID == id })
	if at < 0 || !x.Vars[at].OnlyAsPath || slices.Contains(x.probe.Mocks, id) {
		return false
	}
	text := reflect.ValueOf(x.Vars[at].Pointer).Elem().String()
	separator := string(filepath.Separator)
	leadsThere := func(e plan.Effect) bool {
		return strings.HasPrefix(filepath.Clean(e.On)+separator, filepath.Clean(text)+separator)
	}
	return text == "" || !slices.ContainsFunc(x.probe.Effects, leadsThere)
}
