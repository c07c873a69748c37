package naming

import (
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/choose"
	"assay/internal/engine/door"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// longestSight is the length beyond which a text would make a title hard to read.
const longestSight = 44

// seen words the chief thing that a case of a view or a hook asserts.
func (n *Namer) seen(c *choose.Case) string {
	var deeds []string
	for _, check := range c.Checks {
		sent := ""
		if len(check.Calls) > 0 {
			sent = request(check.Name, check.Calls[0].Arguments())
		}
		isView := n.unit.Callables[c.Plan.Steps[c.Plan.Focus].Call].Door.Kind == plan.View
		switch request := n.unit.RequestOf(c.Plan, check); {
		case len(check.Calls) == 0, strings.HasPrefix(request, "GET "):
		case request != "":
			deeds = slices.Insert(deeds, 0, "sends "+request)
		case isView && strings.HasPrefix(sent, "sends GET ") && len(c.Checks) > 1:
		case sent != "":
			deeds = slices.Insert(deeds, 0, sent)
		default:
			deeds = append(deeds, "calls "+lastName(check.Name))
		}
	}
	if len(deeds) > 0 {
		return deeds[0]
	}
	if c.Tour != nil && len(c.Contrasts) == 0 && c.Tour.Loaded(c.Entry) != "" {
		return "loads the " + c.Tour.Loaded(c.Entry)
	}
	at := slices.IndexFunc(c.Checks, func(check plan.Check) bool {
		sight, _ := plan.SightOf(check.Name)
		return check.Kind == plan.Answers && sight.By != plan.ByTitle && (choose.IsWorded(check) || sight.By == plan.ByMember)
	})
	isHeading := func(check plan.Check) bool { sight, _ := plan.SightOf(check.Name); return sight.Role == "heading" }
	if heading := slices.IndexFunc(c.Checks, isHeading); heading >= 0 && len(c.Contrasts) == 0 {
		at = heading
	}
	check := c.Checks[max(at, 0)]
	sight, isSight := plan.SightOf(check.Name)
	switch {
	case !isSight:
		return n.outcome(c, check, c)
	case sight.By == plan.ByMember:
		return n.held(c, sight.Name, check.Want)
	case sight.By == plan.ByTitle:
		return "sets the title of the page"
	case check.Want.Kind == plan.Null && strings.HasSuffix(sight.Role, "dialog"):
		return "closes " + thing(sight)
	case check.Want.Kind == plan.Null:
		return "does not show " + thing(sight)
	case len(c.Contrasts) == 0:
		return "shows " + n.overview(c, sight)
	}
	if door.Part(c.Contrasts[len(c.Contrasts)-1].Undone, check.Name).Kind == "" {
		return "shows " + thing(sight)
	}
	for _, state := range check.Want.Fields {
		if class, isClass := strings.CutPrefix(state.Name, plan.ClassState); isClass {
			return "adds the class " + class
		}
		if verbs, isKnown := stateVerbs[state.Name]; isKnown && state.Value.Text == "false" {
			return verbs[1] + " " + thing(sight)
		} else if isKnown {
			return verbs[0] + " " + thing(sight)
		}
	}
	return "shows " + thing(sight)
}

var stateVerbs = map[string][2]string{
	"disabled": {"disables", "enables"}, "checked": {"checks", "unchecks"}, "expanded": {"expands", "collapses"}, "value": {"fills in", "fills in"},
	"href": {"changes", "changes"}, "selected": {"selects", "deselects"}, "pressed": {"presses", "releases"},
}

func thing(sight plan.Sight) string {
	isShort := len(sight.Name) <= longestSight
	switch {
	case sight.By == plan.ByText && isShort:
		return strconv.Quote(sight.Name)
	case sight.By == plan.ByText:
		return "its text"
	case sight.By == plan.ByLabel, sight.Role == "textbox":
		sight.Role = "field"
	case sight.Role == "img":
		sight.Role = "image"
	}
	if sight.Name == "" || !isShort {
		return "the " + sight.Role
	}
	return "the " + strconv.Quote(sight.Name) + " " + sight.Role
}

// overview words what a view shows at first: the props that turn up in it, or else its first thing.
func (n *Namer) overview(c *choose.Case, first plan.Sight) string {
	var shown []string
	for _, prop := range c.Plan.Steps[c.Plan.Focus].Args[0].Fields {
		isShown := prop.Value.Any(func(v plan.Value) bool {
			return v.Kind == plan.String && slices.ContainsFunc(c.Checks, func(check plan.Check) bool {
				sight, _ := plan.SightOf(check.Name)
				content, _ := plan.Lookup(check.Want.Fields, "content")
				held, _ := plan.Lookup(check.Want.Fields, "holds")
				return sight.Name == v.Text || content.Text == v.Text || held.Text == v.Text
			})
		})
		if isShown {
			shown = append(shown, prop.Name)
		}
	}
	alike := slices.DeleteFunc(slices.Clone(c.Checks), func(check plan.Check) bool {
		sight, _ := plan.SightOf(check.Name)
		return sight.By != plan.ByRole || sight.Role != first.Role
	})
	if slices.ContainsFunc(c.Checks, func(check plan.Check) bool { _, has := plan.Lookup(check.Want.Fields, "class"); return has }) && len(shown) == 1 {
		return "its " + shown[0] + " with the class that it is given"
	}
	switch {
	case len(shown) == 0 && slices.ContainsFunc(c.Entry.Outcome.Controls, func(control plan.Value) bool { return control.Name == plan.Submit }):
		return "its form"
	case len(shown) == 0 && len(alike) > 1:
		return "its " + english.Plural(strings.TrimSuffix(first.Role, "header"))
	case len(shown) == 0:
		return thing(first)
	case len(shown) == 1:
		return "its " + shown[0]
	}
	return "its " + shown[0] + " and " + shown[1]
}

// held words a member of a hook's result.
func (n *Namer) held(c *choose.Case, member string, v plan.Value) string {
	text, isShort := n.short(v, maxLiteral)
	if !isShort {
		text = n.describe(v)
	}
	_, err := strconv.Atoi(member)
	switch {
	case member == "" || err == nil:
		return returns + " " + text
	case len(c.Contrasts) == 0 && c.Awaited[c.Plan.Focus]:
		return "loads " + text + " as its " + member
	case len(c.Contrasts) == 0:
		return "starts with " + member + " as " + text
	}
	return "sets " + member + " to " + text
}
