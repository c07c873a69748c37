// Package react adapts components and hooks, which tests render with Testing Library.
package react

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

const (
	library   = "@testing-library/react"
	userEvent = "@testing-library/user-event"
)

// Adapter is the adapter.
var Adapter = doors.Adapter{Prepare: prepare, Find: find}

var (
	hookCall      = regexp.MustCompile(`\buse[A-Z]\w*\s*[(<]`)
	componentName = regexp.MustCompile(`^[A-Z]\w*[a-z]`)
)

func hasMarkup(n *syntax.Node) (has bool) {
	n.Walk(func(part *syntax.Node) bool {
		has = has || part.Is("jsx_element", "jsx_self_closing_element")
		return !has
	})
	return has
}

func kindOf(name string, body *syntax.Node) plan.DoorKind {
	switch {
	case body == nil:
	case source.IsHookName(name) && hookCall.MatchString(body.Field("body").Text()):
		return plan.Hook
	case componentName.MatchString(name) && (hasMarkup(body) || hookCall.MatchString(body.Text())):
		return plan.View
	}
	return ""
}

func prepare(site *doors.Site) doors.Needs {
	mayRender := hasMarkup(site.File.Root) || hookCall.MatchString(site.File.Text)
	if !mayRender || !site.Project.HasPackage("react") || obstacle(site) != "" {
		return doors.Needs{}
	}
	for _, s := range sendings(site) {
		if s.sender.Node.Field("return_type") != nil {
			site.Types.Senders = append(site.Types.Senders, s.sender)
		}
	}
	needs := doors.Needs{Runner: true, Imports: []string{`import "` + library + `"`}}
	if !site.File.ESM {
		needs.Imports = []string{`require("` + library + `")`}
	}
	if !hasDocument(site) {
		needs.Directive = directive(site)
	}
	return needs
}

var documentSetting = regexp.MustCompile(`(?i)(environment\w*|--env)["']?[\s:=]+["'\[]*[\w/@-]*(jsdom|happy-dom)|global-registrator|react-scripts test`)

// hasDocument reports whether the project gives the test file a DOM.
func hasDocument(site *doors.Site) bool {
	texts := append(site.SetUpTexts(), site.Project.Script("test"))
	for _, path := range []string{site.Project.FrameworkConfig, site.TestPath, site.Project.Root + "/package.json"} {
		data, _ := site.Read(path) // Any of them may be missing.
		texts = append(texts, string(data))
	}
	return slices.ContainsFunc(texts, documentSetting.MatchString)
}

// directive returns the comment that gives one test file a DOM, or "" if the project has none to give.
func directive(site *doors.Site) string {
	for _, dom := range site.Hosting.Documents {
		if site.Project.HasPackage(dom.Package) {
			return dom.Directive
		}
	}
	return ""
}

// obstacle says why nothing can be rendered in the test file, or returns "".
func obstacle(site *doors.Site) string {
	existing, _ := site.Read(site.TestPath) // A missing file is an empty one.
	switch documents := site.Hosting.Documents; {
	case len(documents) == 0:
		return "assay renders components and hooks only under vitest and jest"
	case !site.Project.HasPackage(library):
		return "rendering it takes Testing Library: " + site.Project.InstallCommand(library)
	case hasDocument(site):
		return ""
	case directive(site) == "":
		return "rendering it takes a DOM: " + site.Project.InstallCommand(documents[0].Package)
	case len(strings.TrimSpace(string(existing))) > 0:
		return "its test file has no DOM; begin that file with " + directive(site)
	}
	return ""
}

func find(site *doors.Site, targets []doors.Target) []doors.Target {
	if !site.Project.HasPackage("react") {
		return targets
	}
	targets = withWholeHooks(site, targets)
	for i := range targets {
		t := &targets[i]
		binding := catalog.CallOf(t.Callable).Binding
		// The objects that forwardRef and memo return hold the function.
		isWrapped := len(binding.Path) == 1 && slices.Contains([]string{"render", "type"}, binding.Path[0])
		kind := kindOf(binding.Local, t.Body.Node)
		if kind == "" || t.Callable.Form != plan.Function || len(binding.Path) > 0 && !isWrapped {
			continue
		}
		if isWrapped {
			delete(site.Catalog.Callables, t.Callable.ID)
			binding.Path, t.Symbol = nil, binding.Local
			t.Callable = site.Types.Function(t.Symbol, binding, t.Body)
		}
		if t.Skip = obstacle(site); t.Skip != "" {
			continue
		}
		door := doorFor(site, *t, kind)
		if children := catalog.FieldType(door.Params[0].Type, "children"); kind == plan.View && children != nil && children.Kind == plan.Func {
			t.Skip = "its children are a function, and assay cannot make up the markup that uses what it hands over; test it by hand"
			continue
		}
		site.Open(t, door)
	}
	return targets
}

// withWholeHooks puts each hook in place of the functions that it returns, which a factory's tests would take one by one.
func withWholeHooks(site *doors.Site, targets []doors.Target) []doors.Target {
	for i, t := range targets {
		name, _, isMember := strings.Cut(t.Symbol, ".")
		if body := site.Types.Bodies[name]; isMember && kindOf(name, body.Node) == plan.Hook {
			targets[i] = doors.Target{Symbol: name, Callable: site.Catalog.Callables[name], Body: body, Position: t.Position}
		}
	}
	return slices.CompactFunc(targets, func(a, b doors.Target) bool { return a.Symbol == b.Symbol })
}

// noActions is the type of a parameter that only a tour's moves fill.
var noActions = &plan.Type{Kind: plan.List, Closed: true, Samples: []plan.Value{{Kind: plan.List}}}

func doorFor(site *doors.Site, t doors.Target, kind plan.DoorKind) *plan.Callable {
	c, call := *t.Callable, catalog.CallOf(t.Callable)
	entry := &catalog.Entry{Kind: kind, HasMarkup: hasMarkup(site.File.Root), Uses: map[string]catalog.Binding{
		"library": {Package: library, Export: source.Whole, Local: "testing"},
		"element": doors.Export("react", "createElement"), "base": doors.Export("react", "Component"),
	}}
	if site.Project.HasPackage(userEvent) {
		entry.Uses["user"] = catalog.Binding{Package: userEvent, Export: source.Default, Local: "userEvent"}
	}
	if isImportedOnlyForMarkup(site.File) {
		entry.Uses["runtime"] = catalog.Binding{Package: "react", Export: site.File.Imports["React"].Name, Local: "React"}
	}
	entry.HasMatchers = slices.ContainsFunc(site.SetUpTexts(), func(text string) bool { return strings.Contains(text, "@testing-library/jest-dom") })
	addWrappers(site, t, entry)
	addRequests(site, entry)
	if kind == plan.Hook {
		withMutation(site, t, &c)
	}
	c.Params = slices.Clone(c.Params)
	if kind == plan.View {
		c.Params = []plan.Param{{Name: plan.InProps, Type: propsOf(site, t, entry)}}
	}
	c.Params = append(c.Params, plan.Param{Name: plan.InActions, Type: noActions})
	call.Entry = entry
	c.Door, c.Detail, c.Void = &plan.Door{Kind: kind}, call, false
	return &c
}

// isImportedOnlyForMarkup reports whether a file's compiler wants React in scope.
func isImportedOnlyForMarkup(file *source.File) bool {
	return file.Imports["React"].Specifier == "react" && !strings.Contains(file.Text, "React.")
}
