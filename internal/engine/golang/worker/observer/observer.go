// Package observer records what rewritten source does under the project's own
// tests, which may be parallel. Importing it is all that it takes.
//
// Like package probe it is compiled into the user's module, so it imports only the
// standard library and the worker's packages, and needs nothing newer than Go 1.23.
package observer

import (
	"encoding/json"
	"os"
	"sync/atomic"

	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/golang/worker/record"
)

// failed is the exit code of a test program that fails.
const failed = 1

type observer struct {
	record.Request
	file          *os.File
	hit, infected []atomic.Bool
	steps         atomic.Int64
}

func init() {
	o := &observer{}
	if json.Unmarshal([]byte(os.Getenv(record.Variable)), &o.Request) != nil {
		return // A test has started its own program again, with another environment.
	}
	var err error
	o.file, err = os.OpenFile(o.File, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		panic(err)
	}
	o.hit, o.infected = make([]atomic.Bool, o.Probes), make([]atomic.Bool, o.Mutants+1)
	probe.Observing = o
	if o.Calls {
		probe.Called = newCalls(o.write).add
	}
}

func (o *observer) write(line record.Line) {
	text, _ := json.Marshal(line) // It holds only text and whole numbers.
	// The tests must go on as they would have, whatever becomes of the record.
	_, _ = o.file.Write(append(text, '\n'))
}

func isFirst(done *atomic.Bool) bool { return !done.Load() && !done.Swap(true) }

func (o *observer) Hit(id int) {
	if isFirst(&o.hit[id]) {
		fired := id // Only this copy is allocated.
		o.write(record.Line{Hit: &fired})
	}
}

func (o *observer) Tick() {
	steps := o.steps.Add(1)
	if steps == o.Steps {
		os.Exit(failed)
	}
	if steps&(steps-1) == 0 {
		o.write(record.Line{Steps: steps})
	}
}

func (o *observer) On(mutant int, changes bool) bool {
	if changes && isFirst(&o.infected[mutant]) {
		o.write(record.Line{Infected: mutant})
	}
	return mutant == o.Mutant
}
