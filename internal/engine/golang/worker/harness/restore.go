package harness

import (
	"io"
	"log"
	"log/slog"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

// watched is a package-level variable, as it was after loading.
type watched struct {
	name string
	snapshot
}

// remember takes the state that every plan starts from.
func (s *server) remember() {
	s.watched = nil
	for _, name := range slices.Sorted(maps.Keys(probe.Watched)) {
		taken := s.snapshotOf(name, variableNamed(name))
		if probe.Lazy[name] && variableNamed(name).IsZero() {
			taken.cells[0].isOnce = true
		}
		s.watched = append(s.watched, watched{name, taken})
	}
	s.logging = currentLogging()
}

func variableNamed(name string) reflect.Value { return reflect.ValueOf(probe.Watched[name]).Elem() }

func (s *server) snapshotOf(name string, v reflect.Value) snapshot {
	return takeSnapshot(v, append([]string{packageOf(name)}, s.Packages...))
}

// keep does what a test does to leave a variable, or a field of it, as it was:
// it gives the code a copy, and puts the original back at the end.
func (x *execution) keep(id string) {
	at := slices.IndexFunc(x.Kept, func(k Kept) bool { return k.ID == id })
	if at < 0 {
		invalid("there is no dependency %s", id)
	}
	kept := x.Kept[at]
	target := variableNamed(kept.Variable)
	if kept.Field != "" {
		holder := reflect.Indirect(target)
		if !holder.IsValid() {
			invalid("%s is nil", kept.Variable)
		}
		target = unlocked(holder.FieldByName(kept.Field))
	}
	if target.Type() == syncMapType {
		x.undo = append(x.undo, syncMapCell(place{v: target}).restore)
	} else {
		x.replace(target, clone(target))
	}
	// A plan that leaves the copy alone has no use for it.
	copied := x.snapshotOf(kept.Variable, target)
	x.undo = append(x.undo, func() {
		if len(copied.changes()) > 0 {
			x.need(id)
		}
	})
}

// replace sets a variable for the length of the plan.
func (x *execution) replace(target, with reflect.Value) {
	saved := addressable(target)
	x.undo = append(x.undo, func() { target.Set(saved) })
	target.Set(with)
}

// need notes a dependency once the probes have stopped recording.
func (x *execution) need(id string) {
	if !slices.Contains(x.probe.Used, id) {
		x.probe.Used = append(x.probe.Used, id)
	}
}

func (x *execution) noteState(via string) {
	x.probe.Effects = append(x.probe.Effects, plan.Effect{Kind: "state", Via: via})
}

// restore undoes the plan's mocks as its test would, and then whatever is still
// changed, which the test must keep or cannot. It reports whether the plan has
// instead finished some loading, which later plans will find done.
func (x *execution) restore() (loadedMore bool) {
	for _, undo := range slices.Backward(x.undo) {
		undo()
	}
	x.restoreRuntime()
	changes := make([][]cell, len(x.watched))
	for i, w := range x.watched {
		changes[i] = w.changes()
		loadedMore = loadedMore || slices.ContainsFunc(changes[i], func(c cell) bool { return c.isOnce })
	}
	// What a sync.Once makes of a mock would be there for every later test.
	if loadedMore && !x.usesMocks() && x.req.Mutant == 0 && len(x.probe.Effects) == 0 {
		x.remember()
		return true
	}
	for i, w := range x.watched {
		for _, c := range changes[i] {
			c.restore()
		}
		x.account(w.name, changes[i])
	}
	return false
}

// usesMocks reports whether the code met a made-up value in place of its surroundings.
func (x *execution) usesMocks() bool {
	return slices.ContainsFunc(x.probe.Used, func(id string) bool { return isTemporary(id) && slices.Contains(x.probe.Mocks, id) })
}

// account asks for what would undo the changes to a variable, or reports that nothing does.
func (x *execution) account(name string, changes []cell) {
	for _, c := range changes {
		id := x.keeper(name, c.field)
		if id == "" || slices.Contains(x.probe.Mocks, id) {
			x.noteState(path.Base(name))
			return
		}
		x.need(id)
	}
}

// keeper returns the dependency that keeps a variable's field, or else the whole variable, or "".
func (s *server) keeper(name, field string) string {
	whole := ""
	for _, kept := range s.Kept {
		switch {
		case kept.Variable != name:
		case kept.Field == field:
			return kept.ID
		case kept.Field == "":
			whole = kept.ID
		}
	}
	return whole
}

func (x *execution) restoreRuntime() {
	if now := currentLogging(); !same(reflect.ValueOf(&now).Elem(), reflect.ValueOf(&x.logging).Elem()) {
		x.need(ids.Logging)
		x.logging.restore()
	}
	configured := probe.Settings["ASSAY_CONFIGURED"]
	for _, entry := range os.Environ() {
		name, text, _ := strings.Cut(entry, "=")
		isOurs := slices.Contains(x.probe.Mocks, ids.EnvPrefix+name) || configured != "" && text == configured
		if !isOurs {
			x.noteState("os.Setenv")
			break
		}
	}
	os.Clearenv()
}

// logging is the set-up of the standard library's default loggers.
type logging struct {
	flags      int
	prefix     string
	output     io.Writer
	structured *slog.Logger
}

func currentLogging() logging {
	return logging{log.Flags(), log.Prefix(), log.Writer(), slog.Default()}
}

func (l logging) restore() {
	slog.SetDefault(l.structured)
	log.SetFlags(l.flags)
	log.SetPrefix(l.prefix)
	log.SetOutput(l.output)
}
