//go:build go1.23

package plan

// Routine is what one function of the project could do, on any machine. A
// language lists every function that the unit's callables may lead to, in any
// file. Closures, callbacks and deferred work belong to the function around them.
//
// A run shows only the way that this machine took. From the routines the engine
// works out which effects another machine's variables, files, date or platform
// could lead the same call to.
type Routine struct {
	// Callables are the IDs of those that begin with this routine.
	Callables []string `json:"callables,omitempty"`
	Reads     []Read   `json:"reads,omitempty"`
	Acts      []Act    `json:"acts,omitempty"`
	Links     []Link   `json:"links,omitempty"`
}

// Read is a use of a value that the arguments do not fix, and that may steer the
// code: a variable, a file, the clock, the platform, a setting, or something
// that a module made of those as it loaded.
type Read struct {
	// Name is how a message refers to it, such as "HOOK".
	Name string `json:"name"`
	// At are probes of which one fires whenever the read happens. With none, it
	// counts whenever the routine is entered.
	At []int `json:"at,omitempty"`
	// Pins are the IDs of the dependencies whose mocks, together, fix the value.
	// With none, no test can fix it.
	Pins []string `json:"pins,omitempty"`
}

// Act is a call that writes, deletes, connects or starts a process. Its Through,
// if set, is the dependency whose mock makes it harmless.
type Act struct {
	Effect
	// Tried are probes that fire only if the call is made. The worker has then
	// judged it by its real operands.
	Tried []int `json:"tried,omitempty"`
}

// Link is a call of another routine, or a mention that may lead to one.
type Link struct {
	// To is an index into Unit.Routines.
	To int `json:"to"`
	// At is as for a Read.
	At []int `json:"at,omitempty"`
	// Through, if set, is the ID of a dependency whose mock replaces the call.
	Through string `json:"through,omitempty"`
}
