// Package record is what assay and a run of the project's own tests tell each other.
package record

import "assay/internal/engine/plan"

// Variable is the environment variable that holds a Request, as JSON.
const Variable = "ASSAY_OBSERVE"

// Request is what one run is to do.
type Request struct {
	// File gets a Line for each piece of news, at once, as a test program may end at any time.
	File            string
	Probes, Mutants int
	// Mutant is the one to switch on, or 0.
	Mutant int
	// Calls asks for the calls that arrive.
	Calls bool
	// Steps, if set, is the number of loop turns and calls at which the run fails.
	Steps int64
}

// Line is one piece of news.
type Line struct {
	Hit *int `json:",omitempty"`
	// Infected is a mutant that changed a value, or would have.
	Infected int `json:",omitempty"`
	// Steps is given each time that their number has doubled.
	Steps int64 `json:",omitempty"`
	Call  *Call `json:",omitempty"`
}

// Call is one that arrived at the function of a scope. What is no plain data is Opaque.
type Call struct {
	Scope    int
	Receiver plan.Value
	Args     []plan.Value
	// History stands for the earlier calls on a receiver that is no plain data.
	History uint64
}
