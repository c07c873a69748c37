package libraries

import "regexp"

var hookCall = regexp.MustCompile(`\buse(State|Effect|Ref|Memo|Callback|Context|Reducer|LayoutEffect|Id)\s*[(<]`)

// Views gives the fields that a test reads from an object which holds a symbol under a key, as an element does.
var Views = map[string][]string{"$$typeof": {"type", "props"}}

// Obstacle says why a function cannot be tested without a library's help, or returns "".
func Obstacle(body string) string {
	if !hookCall.MatchString(body) {
		return ""
	}
	return "it calls React hooks, and assay has no renderer for them. Test it by hand"
}

// AcceptsText reports whether a string is a value of a library's type.
func AcceptsText(name string) bool { return name == "ReactNode" || name == "React.ReactNode" }
