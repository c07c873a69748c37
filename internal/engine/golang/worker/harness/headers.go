package harness

import (
	"maps"
	"reflect"
	"slices"

	"assay/internal/engine/plan"
)

// Headers are those of a response that a test asserts, each by its name.
type Headers map[string][]string

var headersType = reflect.TypeFor[Headers]()

// HeadersSet leaves out the headers that net/http adds by itself. It is given the Get method of
// them all, and the type that net/http would guess for the body: a worker does not link that package.
func HeadersSet(all map[string][]string, get func(string) string, sniffed string) Headers {
	set := maps.Clone(all)
	// A test cannot tell these from headers that are not set.
	maps.DeleteFunc(set, func(name string, _ []string) bool { return get(name) == "" })
	delete(set, "Date")
	if slices.Equal(set["Content-Type"], []string{"text/plain; charset=utf-8"}) {
		delete(set, "X-Content-Type-Options") // http.Error sets the two together.
	}
	if slices.Equal(set["Content-Type"], []string{sniffed}) {
		delete(set, "Content-Type")
	}
	return set
}

// encodeHeaders gives an object with a field for each header: its one value, or a list of them.
func (x *execution) encodeHeaders(headers Headers) plan.Value {
	encoded := plan.Value{Kind: plan.Object}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		values := headers[name]
		value := x.encodeString(values[0])
		if len(values) > 1 {
			value = x.encodeWhole(reflect.ValueOf(values))
		}
		encoded.Fields = append(encoded.Fields, plan.Field{Name: name, Value: value})
	}
	if len(encoded.Fields) == 0 {
		return opaque
	}
	return encoded
}
