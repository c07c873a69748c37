// Package libraries holds what is known of libraries by name alone.
package libraries

// Templates are the methods by which LangChain makes a template of a text.
var Templates = []string{"from_template", "fromTemplate"}
