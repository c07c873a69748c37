// Package effects knows what the functions of the runtimes, and of well-known
// packages, do to the world outside and learn from it.
package effects

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/js/adapters/libraries"
	"assay/internal/workspace/resolve"
)

// API is a path of properties from a module, or from the global object if Module is empty.
type API struct {
	Module string
	Path   []string
}

// In returns the API of a module's export, or of the whole module.
func In(specifier, export string) API {
	module := resolve.Canonical(specifier)
	api := API{Module: module}
	// These modules are the global objects of the same names.
	switch module {
	case "process", "console":
		api = API{Path: []string{module}}
	case "bun":
		api = API{Path: []string{"Bun"}}
	}
	if export == "*" || export == "default" {
		return api
	}
	return api.Member(export)
}

// Member returns the API of a property.
func (a API) Member(name string) API {
	isGlobalObject := a.Module == "" && len(a.Path) == 0 && slices.Contains(globalObjects, name)
	if isGlobalObject {
		return a
	}
	return API{a.Module, append(slices.Clip(a.Path), name)}
}

// At returns the API at a path of properties.
func (a API) At(path []string) API {
	for _, name := range path {
		a = a.Member(name)
	}
	return a
}

func (a API) String() string {
	return strings.Trim(a.Module+"."+strings.Join(a.Path, "."), ".")
}

func (a API) last() string {
	if len(a.Path) == 0 {
		return ""
	}
	return a.Path[len(a.Path)-1]
}

// pack returns the name of the package that holds the module.
func (a API) pack() string { return resolve.PackageName(a.Module) }

func (a API) isIn(packages []string) bool {
	scope, _, _ := strings.Cut(a.Module, "/")
	return slices.Contains(packages, a.pack()) || slices.Contains(packages, scope)
}

// IsClient reports whether the API is in a package whose functions, and the
// objects that those make, exist to reach a service, a disk or a process.
func (a API) IsClient() bool { return a.clientKind() != "" }

func (a API) clientKind() string {
	switch {
	case a.isIn(libraries.NetworkClients):
		return "network"
	case a.isIn(libraries.ProcessClients):
		return "process"
	case a.isIn(libraries.DiskClients):
		return "write"
	}
	return ""
}

// Act returns the kind of effect that a call has, as in plan.Effect, or "".
func (a API) Act() string {
	name := strings.TrimSuffix(a.last(), "Sync")
	switch {
	case a.Module == "":
		return globalActs[a.String()]
	case a.isIn(fileModules) && slices.Contains(fileWrites, name):
		return "write"
	case a.isIn(processModules) && slices.Contains(processStarts, name):
		return "process"
	case a.isIn(networkModules) && slices.Contains(connections, name):
		return "network"
	case isPredicate.MatchString(name):
		return ""
	}
	return a.clientKind()
}

// OnlyWrites reports whether a call changes files, and returns nothing that its caller goes on with.
func (a API) OnlyWrites() bool {
	return a.isIn(fileModules) && a.Act() == "write" && !slices.Contains(fileOpeners, strings.TrimSuffix(a.last(), "Sync"))
}

// ConnectsWhenMade reports whether `new` on the API is an effect, which for most clients it is not.
func (a API) ConnectsWhenMade() bool {
	return a.Act() != "" && (!a.IsClient() || a.isIn(libraries.EagerClients))
}

// Source is where a value comes from, when that is not the arguments.
type Source int

// The sources.
const (
	// Nowhere is for a value that is the same on every machine.
	Nowhere Source = iota
	// Variable is process.env, or a part of it.
	Variable
	// Replaceable is for the clock, randomness, files and replies, which a test
	// mocks wherever a call turns out to use them.
	Replaceable
	// Machine is for everything else.
	Machine
)

// Source tells where the API's value, or its result, comes from. What is not
// known to be the same everywhere is taken to differ.
func (a API) Source() Source {
	if a.Module == "" {
		return a.globalSource()
	}
	switch {
	case a.isIn(fileModules) || a.Act() != "" && !a.IsClient():
		return Replaceable
	case a.pack() == "path" && (a.last() == "resolve" || a.last() == "sep"):
		return Machine
	case a.isIn(pureModules), a.isErrorClass(), a.isEnumMember():
		return Nowhere
	}
	return Machine
}

func (a API) isErrorClass() bool { return errorClass.MatchString(a.last()) }

// isEnumMember tells HttpStatus.NOT_FOUND from a setting, such as Config.DEBUG, by the name of its holder.
func (a API) isEnumMember() bool { return enumMember.MatchString(strings.Join(a.Path, ".")) }

var (
	errorClass = regexp.MustCompile(`^[A-Z]\w*(Error|Exception)$`)
	enumMember = regexp.MustCompile(`^[A-Z][a-z]\w*(Status|Code|Codes|Kind|Type)\.[A-Z][A-Z_\d]*$`)
)

func (a API) globalSource() Source {
	if len(a.Path) == 0 {
		return Machine
	}
	head := strings.Join(a.Path[:min(2, len(a.Path))], ".")
	switch {
	case head == "process.env" || head == "Bun.env":
		return Variable
	case slices.Contains(replaceableGlobals, head):
		return Replaceable
	case slices.Contains(pureGlobals, a.Path[0]) || slices.Contains(pureGlobals, head) || strings.HasSuffix(a.Path[0], "Error"):
		return Nowhere
	}
	return Machine
}

// IsInert reports whether the API only works on memory, or reads the clock or draws a number, which a test fixes.
// So is a look at the working folder, as no result that shows it is asserted.
func (a API) IsInert() bool {
	isClockOrChance := a.Module == "" && len(a.Path) > 0 && (a.Path[0] == "Date" || a.Path[0] == "Math")
	isFolder := strings.Trim(a.Module+"."+strings.Join(a.Path, "."), ".") == "process.cwd"
	return isClockOrChance || isFolder || a.Act() == "" && a.Source() == Nowhere
}

// IsLocalized reports whether a method of a date, a number or a string depends on the time zone or the locale.
func IsLocalized(method string) bool {
	return strings.HasPrefix(method, "toLocale") || slices.Contains(localizedMethods, method)
}

// TouchesWorld reports whether a worker would stop a call, so that a mock of it is of use.
func (a API) TouchesWorld() bool { return a.Act() != "" || a.isIn(fileModules) }

// IsModule reports whether the API is a whole module whose functions have effects.
func (a API) IsModule() bool {
	return len(a.Path) == 0 && (a.isIn(fileModules) || a.isIn(processModules) || a.isIn(networkModules))
}
