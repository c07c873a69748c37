package adapter

// Router is what assay knows of a library that routes HTTP requests to handlers.
// In its templates, "@." stands before a name from the library.
type Router struct {
	// Path is its import path, less any major version.
	Path string
	// Context is the name of the type that its handlers take. It is empty if they are net/http's.
	Context string
	// New makes a router. Routers gives, for each type on which routes are registered, how to get one from the router $0.
	New     string
	Routers map[string]string
	// Mount registers the handler $2 on the router $0 for the pattern $1. METHOD and Method stand for the request's, as in PUT and Put.
	Mount string
	// Wildcard is the format of a part of a pattern that varies, and Pattern that of the whole, given the method and the path.
	Wildcard, Pattern string
	// Reads gives the part of a request that each function reads, by the first text among its arguments.
	// Decodes does so for those that fill in a struct. Functions go by load.Symbol.
	Reads, Decodes map[string]string
	// Supply has the router $0 give the value $2 to handlers under the key $1. Supplied lists the functions that read such a value.
	Supply   string
	Supplied []string
	// Acts lists those of its functions that do reach a file or the network. An analysis by names would blame most others too.
	Acts []string
}

// InForm is a part that lies in the query of a GET request, and in the form of any other.
const InForm = "form or query"
