//go:build go1.23

package plan

import "strings"

// InProps and InActions are parameters of a View. InActions is the last of a Hook's too.
// It is a List of what the user then does, each a Tuple with one of the verbs below as its Name,
// a Sight as its Text, and any value that is typed, chosen or passed as its one item.
const (
	InProps   = "props"
	InActions = "actions"
)

// What a user can do to a view, or a caller to a hook.
const (
	Click  = "click"
	Enter  = "type"
	Choose = "select"
	// Submit is a Click on what sends a form.
	Submit  = "submit"
	Invokes = "call"
)

// Sight is how a test finds one thing in a view. As a string it names that part of the Answer, which is an
// Object with a count and the thing's state. A check that wants Null there says that there is no such thing.
type Sight struct{ By, Role, Name string }

// The ways to find a thing. ByMember finds one of a hook's result, which is the part itself.
const (
	ByRole   = "role"
	ByText   = "text"
	ByLabel  = "label"
	ByTitle  = "title"
	ByMember = "member"
)

// SightOf reads the name of a part. It reports whether that is a Sight's.
func SightOf(part string) (Sight, bool) {
	words := strings.SplitN(part, "\t", 3)
	if len(words) < 3 {
		return Sight{}, false
	}
	return Sight{words[0], words[1], words[2]}, true
}

// IsRendered reports whether a door is a View or a Hook.
func (d *Door) IsRendered() bool { return d.Kind == View || d.Kind == Hook }
