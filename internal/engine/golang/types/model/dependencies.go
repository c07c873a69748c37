package model

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// bubbleStart is the time at which every synctest bubble begins.
var bubbleStart = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Bubble reports whether tests can use testing/synctest.
func (m *Model) Bubble() bool { return m.Program.Allows("go1.25") }

func aroundBubbleStart() []plan.Value {
	var samples []plan.Value
	for _, d := range []time.Duration{-time.Hour, time.Hour, 0, -time.Minute, -time.Second, -48 * time.Hour, 48 * time.Hour, -400 * 24 * time.Hour} {
		samples = append(samples, plan.Value{Kind: plan.Time, Text: bubbleStart.Add(d).Format(time.RFC3339)})
	}
	return samples
}

func literal(v plan.Value) *plan.Type { return &plan.Type{Kind: plan.Literal, Value: &v} }

// condition returns a dependency whose mock has no value to choose.
func condition(id, name string) *plan.Dependency {
	return &plan.Dependency{ID: id, Name: name, Type: literal(plan.Value{Kind: plan.Null})}
}

// Dependencies returns the function for plan.Unit.Dependency.
func (m *Model) Dependencies() func(id string) *plan.Dependency {
	known := map[string]*plan.Dependency{}
	for _, v := range m.variables {
		known[v.ID] = v.dependency
	}
	for _, d := range m.surroundings() {
		known[d.ID] = d
	}
	return func(id string) *plan.Dependency {
		if name, isEnv := strings.CutPrefix(id, ids.EnvPrefix); isEnv && known[id] == nil && name != "" {
			t := m.text(name).described
			if m.facts.hints.looksUpEnv {
				t = union(t, nullType)
			}
			known[id] = &plan.Dependency{ID: id, Name: name, Type: t}
		}
		if statement, ok := ids.StatementOf(id); ok && known[id] == nil {
			known[id] = m.statement(statement)
		}
		return known[id]
	}
}

// surroundings lists the dependencies that are neither variables of a package nor of the environment.
func (m *Model) surroundings() []*plan.Dependency {
	list := []*plan.Dependency{
		condition(ids.Zone, "the time zone"), condition(ids.Platform, "the platform"), condition(ids.Logging, "the default logger"),
		condition(ids.Stop, "what it starts"),
		{ID: ids.Folder, Name: "the working folder's content", Type: m.folderEntries()},
	}
	if m.live != nil {
		list = append(list, &plan.Dependency{ID: ids.Server, Name: "HTTP", Type: m.live, HTTP: true, Live: true})
	}
	if m.Bubble() {
		start := plan.Value{Kind: plan.Time, Text: bubbleStart.Format(time.RFC3339)}
		list = append(list, &plan.Dependency{ID: ids.Clock, Name: "the clock", Type: literal(start)},
			condition(ids.Wait, "goroutines"), condition(ids.Sleep, "timers"))
	}
	for _, name := range m.Unset {
		list = append(list, condition(ids.UnsetPrefix+name, name))
	}
	for _, fixed := range m.graph.Paths {
		// Where the file exists, a test that skips itself could not be verified.
		if _, err := os.Lstat(fixed); filepath.IsAbs(fixed) && os.IsNotExist(err) {
			list = append(list, condition(ids.AbsentPrefix+fixed, fixed))
		}
	}
	return list
}

// folderEntries offers an empty folder, and one with each relative path that the code asks about.
func (m *Model) folderEntries() *plan.Type {
	entries := []string{""}
	for _, fixed := range m.graph.Paths {
		entry := path.Clean(fixed)
		isName := filepath.IsLocal(entry) && entry != "." && !strings.ContainsAny(entry, "*?[")
		if isName && len(entries) < limits.WorkingEntries && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	var options []*plan.Type
	for _, entry := range entries {
		options = append(options, literal(plan.Str(entry)))
	}
	return union(options...)
}
