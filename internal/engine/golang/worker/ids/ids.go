// Package ids names dependencies, for the model, the printer and the worker alike.
package ids

// These begin the IDs of dependencies.
const (
	// EnvPrefix: an environment variable, which the test sets.
	EnvPrefix = "env:"
	// UnsetPrefix: one that was read before any test could set it. The test skips itself where it is set.
	UnsetPrefix = "unset:"
	// AbsentPrefix: a fixed path. The test skips itself where that exists.
	AbsentPrefix = "absent:"
	// KeptPrefix: a variable that the test only saves and restores.
	KeptPrefix = "kept:"
	// LoadedPrefix, before a variable's ID, reports the use of what loading made from files or the environment.
	LoadedPrefix = "loaded:"
	// MissingPrefix, before a description, reports the use of what no test has a value for.
	MissingPrefix = "missing:"
	// LackingPrefix is the same for what only some values lack. It counts only if the call then crashes.
	LackingPrefix = "lacking:"
)

// These are the IDs of dependencies.
const (
	// Clock is the clock, which a synctest bubble fixes.
	Clock = "clock"
	// Wait is the goroutines that a call leaves, and Sleep those that sleep
	// first. The test waits for them in its bubble.
	Wait  = "goroutines"
	Sleep = "timers"
	// Stop is the objects whose goroutines would go on running. The test stops them as it ends.
	Stop = "stop"
	// Zone is time.Local.
	Zone = "zone"
	// Platform is the operating system and the processor. The test skips itself on others.
	Platform = "platform"
	// Folder is the working folder. Its mock names the one entry in it, or is empty.
	Folder = "folder"
	// Logging is the set-up of the default loggers, which the test restores.
	Logging = "logging"
	// Transport is the network, as net/http reaches it.
	Transport = "http.DefaultTransport"
	// Server is the test's own, to which the inputs must point a client that has a transport of its own.
	Server = "server"
)
