package catalog

import "assay/internal/engine/plan"

// Entry says how a test gets to a door, for the worker and the printer alike.
type Entry struct {
	Kind plan.DoorKind
	// Uses holds what a test imports for that, under the names by which the worker and the printer ask for it.
	Uses map[string]Binding
	// Wrappers are what a view or a hook may need around it, outermost first.
	Wrappers []Wrapper
	// Parents are the tags that a view must stand in, outermost first, and Role is that of the one element that it wraps, if it has no name.
	Parents []string
	Role    string
	// Lent holds the library's exports that the project's helpers hand on, which a test takes from there.
	Lent map[string]Binding
	// Requests are those of a view or a hook that a test can answer through the project's mock server.
	Requests []Request
	// Script is set for a route and a command.
	Script *Script
	// HasMarkup says that the source holds JSX.
	HasMarkup bool
	// HasMatchers says that the project's tests can assert on elements, as with toBeInTheDocument.
	HasMatchers bool
}

// AnswerPrefix begins the ID of a Request.
const AnswerPrefix = "answer:"

// Request is one that the code spells out. It is also the Detail of the dependency that answers it.
type Request struct {
	ID string `json:"id"`
	// Method is in lower case, and Pattern is the address as a handler takes it.
	Method  string  `json:"method"`
	Pattern string  `json:"pattern"`
	Server  Binding `json:"-"`
	// IsReset says that the project's set-up takes a test's handlers away.
	IsReset bool `json:"-"`
}

// WrapperPrefix begins the ID of the dependency that stands for a Wrapper.
const WrapperPrefix = "wrap:"

// Wrapper is a provider, or the project's own function that renders with them all.
type Wrapper struct {
	// Use is its name in Entry.Uses.
	Use string `json:"use"`
	// Needs matches the errors that its absence gives.
	Needs string `json:"needs"`
	Props []Prop `json:"props"`
	// Spread, if set, names the hook in Entry.Uses whose result is the provider's props.
	Spread string `json:"spread"`
	// PropsType is then the type of the props of the component that a test declares around it.
	PropsType Binding `json:"-"`
	// IsHelper marks such a function, and IsAsync one that must be awaited.
	IsHelper bool `json:"isHelper"`
	IsAsync  bool `json:"-"`
	// IsOption marks one that only hands its Props to the helper, as options beside the helper's own.
	IsOption bool `json:"isOption"`
}

// Prop is a wrapper's. It is a new instance of the class that New names in Entry.Uses, or else the Value.
type Prop struct {
	Name  string     `json:"name"`
	New   string     `json:"new"`
	Value plan.Value `json:"value"`
	// Watched holds the ID of the dependency for each of that instance's methods whose calls a test asserts.
	Watched map[string]string `json:"watched"`
}

// Script is how a test gets to a route or a command. The worker runs its templates, and the printer prints them. In those,
// #(name) stands for one of Entry.Uses, $name for the argument of a parameter, and what is between « and » only for TypeScript.
type Script struct {
	// App is an expression for what takes the request. For a command it is the run, in which $arguments stands for the command line.
	App string `json:"app"`
	// Helper, if set, declares a function that App calls by the name HelperName. A test file has it once.
	Helper     string `json:"helper"`
	HelperName string `json:"-"`
	// Method and Address are as in plan.Door, and Headers those of the response that a test asserts.
	Method  string   `json:"method"`
	Address string   `json:"address"`
	Headers []string `json:"headers"`
	Client  Client   `json:"client"`
	// Flags holds that of each of a command's parameters which is an option.
	Flags map[string]string `json:"flags"`
}

// Client is a way to send a request.
type Client string

// The clients.
const (
	// Chained is the one in Entry.Uses under "client", which takes a Node server or its handler.
	Chained Client = "chained"
	// Listening is a test file's own, for the same. It uses fetch.
	Listening Client = "listening"
	// Injected and Requested are the methods inject and request of the application itself.
	Injected  Client = "injected"
	Requested Client = "requested"
)
