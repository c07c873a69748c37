package react

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// provider is a package's, with what an error says when it is missing.
type provider struct {
	packages []string
	name     string
	needs    string
	// client is the class of which its prop of that name takes an instance, if it has one.
	client string
	// hook makes all its props, if it has one.
	hook string
}

const formContext = `getFieldState|formState|'control'|'register'`

var providers = []provider{
	{packages: []string{"react-helmet-async"}, name: "HelmetProvider", needs: `Helmet|reading 'add'`},
	{packages: []string{"@tanstack/react-query"}, name: "QueryClientProvider", needs: "QueryClient", client: "QueryClient"},
	{packages: []string{"react-router-dom", "react-router"}, name: "MemoryRouter", needs: `[rR]outer|basename`},
	{packages: []string{"react-hook-form"}, name: "FormProvider", needs: formContext, hook: "useForm"},
}

var (
	readsLocation = regexp.MustCompile(`\buseLocation\(`)
	routeParams   = regexp.MustCompile(`\{\s*(\w+)\s*\}\s*=\s*useParams\b|(?s:\bparams\s*=\s*useParams\b.*?\bparams\.(\w+))`)
)

// addWrappers offers the libraries' providers, the project's own, and its helper that renders with them all.
func addWrappers(site *doors.Site, t doors.Target, entry *catalog.Entry) {
	add := func(b catalog.Binding, w catalog.Wrapper) {
		w.Use, entry.Uses[b.Local] = b.Local, b
		entry.Wrappers = append(entry.Wrappers, w)
	}
	files := append([]*source.File{site.File}, site.Foreign...)
	if helper := renderHelper(site); helper.Node != nil && entry.Kind == plan.View {
		entry.Lent = helper.lent()
		isAsync := source.Held(helper.Node).Child("async") != nil
		// A link or a title needs only its own library's provider, and not the whole application.
		needs := `^(?![^]*(?:basename|Helmet|reading 'add'|` + formContext + "|must be used within `))"
		add(helper.binding, catalog.Wrapper{Needs: needs, IsHelper: true, IsAsync: isAsync, Props: helper.route(t.Body.Node.Text())})
		if helper.takes("user") {
			// A page for signing in sends away the user whom the helper has signed in.
			signedOut := []catalog.Prop{{Name: "user", Value: plan.Value{Kind: plan.Null}}}
			entry.Wrappers = append(entry.Wrappers, catalog.Wrapper{Use: "signed out", Needs: "sends its user to another page", Props: signedOut, IsOption: true})
		}
	}
	for _, p := range providers {
		at := slices.IndexFunc(p.packages, func(pkg string) bool {
			return slices.ContainsFunc(files, func(file *source.File) bool { return doors.Imports(file, pkg) })
		})
		if at < 0 {
			continue
		}
		w := catalog.Wrapper{Needs: p.needs, Spread: p.hook}
		if p.hook != "" {
			if entry.Kind == plan.Hook || !entry.HasMarkup {
				// Its test has no markup in which to declare a component.
				continue
			}
			entry.Uses[p.hook], w.PropsType = doors.Export(p.packages[at], p.hook), doors.Export("react", "PropsWithChildren")
		}
		if p.client != "" {
			w.Props, entry.Uses[p.client] = []catalog.Prop{{Name: "client", New: p.client}}, doors.Export(p.packages[at], p.client)
			if entry.Kind == plan.Hook {
				w.Props[0].Watched = refreshes(site, t, entry.Uses[p.client])
			}
		}
		if p.name == "MemoryRouter" && readsLocation.MatchString(t.Body.Node.Text()) {
			w.Props = []catalog.Prop{{Name: "initialEntries", Value: plan.Value{Kind: plan.List, Items: []plan.Value{plan.Str("/notes")}}}}
		}
		add(doors.Export(p.packages[at], p.name), w)
	}
	root, isOpen := "", []catalog.Prop{{Name: "open", Value: plan.Boolean(true)}}
	for _, file := range files {
		for _, name := range slices.Sorted(maps.Keys(file.ExportedNames())) {
			value, b := source.Held(file.Values[name]), catalog.Exported(file, name)
			switch {
			case name == t.Symbol || value == nil || b == nil:
			case strings.HasSuffix(name, "Provider") && syntax.IsFunction(value) && strings.Contains(file.Text, "createContext"):
				add(*b, catalog.Wrapper{Needs: name + "|[cC]ontext|[pP]rovider|of (null|undefined)|as it is (null|undefined)"})
			case file == site.File && strings.HasPrefix(t.Symbol, name) && strings.HasSuffix(value.Text(), ".Root"):
				// It is a part of a compound component, which shows its parts once it is open.
				add(*b, catalog.Wrapper{Needs: "must be used within", Props: isOpen})
				root = name
			case file == site.File && root != "" && strings.HasPrefix(name, root) && componentName.MatchString(name):
				part := catalog.Wrapper{Needs: "must be used within `\\w*" + strings.TrimPrefix(name, root) + "`"}
				if strings.HasSuffix(value.Text(), ".Sub") {
					part.Props = isOpen
				}
				add(*b, part)
			}
		}
	}
}

type helper struct {
	source.Decl
	binding catalog.Binding
}

// lent returns what the helper's file hands on of Testing Library, if it hands on all of it.
func (h helper) lent() map[string]catalog.Binding {
	if !slices.Contains(h.File.Stars, library) {
		return nil
	}
	lent := map[string]catalog.Binding{}
	add := func(name, export string) {
		b := h.binding
		b.Export, b.Local = export, export
		lent[name] = b
	}
	for _, name := range []string{"render", "screen", "waitFor", "fireEvent", "cleanup"} {
		if _, isOwn := h.File.Exports[name]; !isOwn {
			add(name, name)
		}
	}
	for _, export := range slices.Sorted(maps.Keys(h.File.Exports)) {
		switch imported := h.File.Imports[h.File.Exports[export].Local]; {
		case imported.Specifier == library && imported.Name == "render":
			add("render", export)
		case imported.Specifier == userEvent:
			add("userEvent", export)
		}
	}
	return lent
}

// takes reports whether the helper has an option of some name.
func (h helper) takes(option string) bool {
	parameters := source.Parameters(source.Held(h.Node))
	return len(parameters) > 1 && source.Binds(parameters[1].Pattern, option)
}

// route returns the options that give a component the parameter of its route, if it reads one.
func (h helper) route(component string) []catalog.Prop {
	read := routeParams.FindStringSubmatch(component)
	if read == nil || !h.takes("path") || !h.takes("url") {
		return nil
	}
	return []catalog.Prop{{Name: "path", Value: plan.Str("/:" + read[1] + read[2])}, {Name: "url", Value: plan.Str("/42")}}
}

var helperName = regexp.MustCompile(`(?i)^(custom)?render`)

// renderHelper returns the function with which the project's tests render an element inside providers, if there is one.
func renderHelper(site *doors.Site) helper {
	relatives := site.Types.Relatives
	for _, candidate := range relatives.Files() {
		if !strings.Contains(candidate.Text, library) || !relatives.IsHelper(candidate) || site.Project.Collects(candidate.Path) {
			continue
		}
		file, err := site.Program.Load(candidate.Path)
		if err != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(file.ExportedNames())) {
			function := source.Held(file.Values[name])
			wraps := strings.Contains(function.Text(), "wrapper") || strings.Contains(function.Text(), "Provider")
			if b := catalog.Exported(file, name); helperName.MatchString(name) && !strings.Contains(name, "Hook") && syntax.IsFunction(function) && wraps {
				b.Local = b.Export
				return helper{source.Decl{File: file, Node: file.Values[name]}, *b}
			}
		}
	}
	return helper{}
}
