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

	"assay/internal/engine/golang/worker/probe"
)

// These begin, or are, the IDs of dependencies, as package model has them.
const (
	keptPrefix  = "kept:"
	unsetPrefix = "unset:"
	// loadedPrefix marks the use of a variable that loading made from files or the environment.
	loadedPrefix = "loaded:"
	// missingPrefix marks the use of a field for which no test has a value.
	missingPrefix = "missing:"

	platformID = "platform"
	zoneID     = "zone"
	loggingID  = "logging"
	waitID     = "goroutines"
	sleepID    = "timers"
)

// isTemporary reports whether a test takes a dependency's mock away as it ends.
func isTemporary(id string) bool {
	isCondition := id == platformID || strings.HasPrefix(id, unsetPrefix) || strings.HasPrefix(id, probe.AbsentPrefix)
	return !isCondition && id != probe.ClockID && id != waitID && id != sleepID
}

func (x *execution) mock(id string, v value) {
	name, isEnv := strings.CutPrefix(id, probe.EnvPrefix)
	switch {
	case isEnv:
		if v.Kind != kindNull && os.Setenv(name, x.build(v, stringType).String()) != nil {
			invalid("%s cannot hold that value", name)
		}
	case id == probe.ClockID:
		x.probe.Clock.Start = parseTime(v.Text)
	case id == zoneID:
		x.replace(reflect.ValueOf(&time.Local).Elem(), reflect.ValueOf(time.UTC))
	case id == probe.FolderID:
		x.enterFolder(v)
	case strings.HasPrefix(id, keptPrefix):
		x.keep(id)
	case id == loggingID, !isTemporary(id):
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
func (x *execution) enterFolder(entry value) {
	if entry.Kind != kindString {
		invalid("a %s cannot name a file", entry.Kind)
	}
	content := value{Kind: kindRecord}
	if path.Ext(entry.Text) != "" {
		content = value{Kind: kindString}
	}
	x.makePath(value{Text: entry.Text, Items: []value{content}})
	x.probe.Entry = entry.Text
	// Unlike os.Chdir, this does not look like the code's own doing.
	if err := syscall.Chdir(x.probe.Folder); err != nil {
		invalid("%v", err)
	}
	x.undo = append(x.undo, func() { _ = syscall.Chdir(probe.Settings["PWD"]) })
}

// dependencies returns those of the noted uses that the plan's test must mock.
func (x *execution) dependencies() []string {
	var ids []string
	for _, id := range x.probe.Used {
		variable, isLoaded := strings.CutPrefix(id, loadedPrefix)
		what, isMissing := strings.CutPrefix(id, missingPrefix)
		switch {
		case isMissing:
			x.out.Status, x.out.Detail = "invalid", "it needs "+what+", for which there is no stand-in; make that an interface"
			ids = append(ids, id)
		case isLoaded && probe.Leak != "" && !slices.Contains(x.probe.Mocks, variable):
			x.out.Effects = append(x.out.Effects, probe.Effect{Kind: "read", Via: "os.Open", On: probe.Leak, Through: variable})
		case isLoaded && probe.Leak != "":
			ids = append(ids, variable)
		case isLoaded, id == probe.ClockID && !x.Bubble, x.isNeedless(id):
		default:
			ids = append(ids, id)
		}
	}
	return ids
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
	leadsThere := func(e probe.Effect) bool {
		return strings.HasPrefix(filepath.Clean(e.On)+separator, filepath.Clean(text)+separator)
	}
	return text == "" || !slices.ContainsFunc(x.probe.Effects, leadsThere)
}
