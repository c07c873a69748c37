package probe

// Observer is told what the code does under the project's own tests, from any number of goroutines.
type Observer interface {
	Hit(id int)
	Tick()
	// On reports whether a mutant is switched on. changes says that it would change a value here.
	On(mutant int, changes bool) bool
}

// These are set before the user's package loads, and never in a worker. As no plan
// is under way then, the guards, the clock and the mocks are off.
var (
	Observing Observer
	// Called, if set, is given the scope of each function that is entered, its receiver or nil, and its arguments.
	Called func(scope int, receiver any, args ...any)
)
