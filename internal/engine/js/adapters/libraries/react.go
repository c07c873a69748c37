package libraries

// Views gives the fields that a test reads from an object which holds a symbol under a key, as an element does.
var Views = map[string][]string{"$$typeof": {"type", "props"}, "@instanceof": {"type", "value"}}

// AcceptsText reports whether a string is a value of a library's type.
func AcceptsText(name string) bool { return name == "ReactNode" || name == "React.ReactNode" }
