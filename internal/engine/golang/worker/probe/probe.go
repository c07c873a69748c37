// Package probe is what rewritten source calls: it records branches and
// comparisons, switches mutants, and stops endless loops and effects.
//
// It is compiled into the user's module, so it imports only the standard library,
// plan and ids, and needs nothing newer than Go 1.23. Outside a worker every function
// behaves as the code that it replaced. A worker runs on one processor, which
// is why the state needs no locks.
package probe

import (
	"runtime"
	"slices"

	"assay/internal/engine/plan"
)

const (
	stepLimit  = 300_000
	depthLimit = 5_000
	// graceSteps lets the deferred calls of stopped code release its locks.
	graceSteps = 2_000
	checkEvery = 1 << 10
)

// Run is the record of one plan.
type Run struct {
	Mutant int
	Trace  bool
	// Folder is the one place where the code may use files, if it is set.
	Folder string
	// Entry is what the plan puts in that folder as it makes it the working one, and AskedForEntry says that the code named it.
	Entry         string
	AskedForEntry bool
	// Mocks are the IDs of the dependencies that the plan mocks.
	Mocks []string
	// Ending says that the last step is over, and Late that the test would be over too.
	Ending, Late bool
	// Watch, if set, is called now and then while the code runs.
	Watch func()

	// Status and Detail say why the code was stopped.
	Status   plan.Status
	Detail   string
	Compares []Compare
	Effects  []plan.Effect
	Used     []string
	Clock    Clock
	Test     Test
	Script   Script

	// Spawned says that the project's code started a goroutine, and Polls that one would never end.
	Spawned, Polls bool
	// Overread says that a library read a file which no test may, before anything could stop it.
	Overread bool

	steps, limit, marks, naps int
	bySite                    map[int][]int
}

// Events returns a number that grows whenever the project's code runs.
func (r *Run) Events() int { return r.steps + r.marks }

// Mocks reports whether the plan under way mocks a dependency.
func Mocks(id string) bool {
	r := current
	return r != nil && slices.Contains(r.Mocks, id)
}

// Go notes that the code is about to start a goroutine.
func Go() {
	if r := current; r != nil {
		r.Spawned = true
	}
}

var (
	current        *Run
	hits, infected marks
)

// marks is a set of small numbers, in order of arrival.
type marks struct {
	seen []bool
	list []int
}

func (m *marks) add(n int) {
	if n >= len(m.seen) {
		m.seen = append(m.seen, make([]bool, n+64)...)
	}
	if !m.seen[n] {
		m.seen[n] = true
		m.list = append(m.list, n)
	}
}

func (m *marks) take() []int {
	list := m.list
	m.list = nil
	for _, n := range list {
		m.seen[n] = false
	}
	return list
}

// Begin makes r the record that probes write to.
func Begin(r *Run) {
	r.limit = stepLimit
	hits.take()
	infected.take()
	current = r
}

// End stops recording, and returns the mutants that would have changed a value.
func End() []int {
	current.Clock.stop()
	current = nil
	return infected.take()
}

// TakeHits returns the probes that fired since the last call.
func TakeHits() []int { return hits.take() }

// Hit fires a probe.
func Hit(id int) {
	if r := current; r != nil {
		r.marks++
		hits.add(id)
	} else if Observing != nil {
		Observing.Hit(id)
	}
}

// Cond fires the probe id if holds is true, and the next one if it is false.
func Cond(id int, holds bool) bool {
	if holds {
		Hit(id)
	} else {
		Hit(id + 1)
	}
	return holds
}

// Use notes that the code touched a dependency.
func Use(id string) {
	r := current
	if r == nil {
		return
	}
	r.marks++
	if !slices.Contains(r.Used, id) {
		r.Used = append(r.Used, id)
	}
}

// Tick counts one turn of a loop, or one call.
func Tick() {
	if r := current; r != nil {
		if r.steps++; r.steps%checkEvery == 0 {
			r.check()
		}
	} else if Observing != nil {
		Observing.Tick()
	}
}

func (r *Run) check() {
	if r.steps > r.limit {
		Stop(plan.Looped, "it was still looping after 300,000 steps")
	}
	var frame [1]uintptr
	if r.Status == "" && runtime.Callers(depthLimit, frame[:]) > 0 {
		Stop(plan.Looped, "it recursed more than 5,000 calls deep")
	}
	if r.Watch != nil && r.Status == "" {
		r.Watch()
	}
}

// Stop ends the calling goroutine, which the code's own recover cannot
// prevent. The first reason given is the one that the plan reports.
func Stop(status plan.Status, detail string) {
	if r := current; r != nil {
		if r.Status == "" {
			r.Status, r.Detail = status, detail
		}
		r.limit = r.steps + graceSteps
	}
	runtime.Goexit()
}

// Size passes on the size of an allocation, unless it is too large for a test.
func Size[T Integer](n T) T {
	if current != nil && n > 0 && uint64(n) > 1<<24 {
		Stop(plan.Invalid, "it allocates more than a test should")
	}
	return n
}
