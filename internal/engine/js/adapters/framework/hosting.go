package framework

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/worker"
	"assay/internal/mirror"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

// Hosting is how a framework's runner hosts a worker.
type Hosting struct {
	// Test declares a test with no time limit, which hands its means of loading to $assay.serve.
	// It must suit every module system and file type. See Runner in worker/runtime/src/hosted.ts.
	Test string
	// Loaders are parts of the paths of the runner's code that loads modules.
	Loaders []string
	// ChecksTypes says that a type error may keep a file from loading.
	ChecksTypes bool
	// Adjust, if set, fits the copy and the runner's command to a worker. preload is a script that must run first.
	Adjust func(copied *mirror.Mirror, spec *worker.Spec, preload string) error
	// IsPlain says that the runner does nothing to a test but strip its types, so that a bundle loads the same.
	IsPlain bool
	// Documents are the DOMs that it can give one test file, likeliest first.
	Documents []Document
}

// Document is a package with a DOM, and the comment that asks for it.
type Document struct{ Package, Directive string }

// NoTimeLimit is the longest delay that a timer takes.
const NoTimeLimit = "2147483647"

// Inert lists what a framework is known to let a module load as it is. Anything else may change that.
type Inert struct {
	// Module is the framework's package, which its config may import.
	Module string
	// Options matches a setting's dotted key or a flag's name, followed by = and one of its values.
	Options *regexp.Regexp
	// Absent matches the names of the files that it takes up unasked, in the project's root.
	Absent *regexp.Regexp
}

// Covers reports whether a project runs a command's tests with nothing else.
func (i Inert) Covers(p *project.Project, c manifest.Command) bool {
	switch {
	case len(p.SetUp()) > 0, c.Launcher != "" && c.Launcher != "tsx":
		return false
	case slices.ContainsFunc(c.Shells, manifest.Shell.HasWork):
		return false
	case slices.ContainsFunc(c.Env, i.isTelling), slices.ContainsFunc(c.NodeFlags, i.isTelling):
		return false
	case slices.ContainsFunc(c.Flags, func(f manifest.Flag) bool { return i.isTelling(f.Name + "=" + f.Value) }):
		return false
	}
	for key, values := range p.Settings {
		if len(values) == 0 {
			values = []string{""}
		}
		if slices.ContainsFunc(values, func(value string) bool { return i.isTelling(key + "=" + value) }) {
			return false
		}
	}
	return !i.importsMore(p.FrameworkConfig) && !i.hasFiles(p.Root) && !i.hasFiles(p.Workspace)
}

// inertAnywhere are the variables and the options of Node's that a bundle's worker reproduces or can ignore.
var inertAnywhere = regexp.MustCompile(`^(NODE_ENV|CI|TZ|FORCE_COLOR|NO_COLOR)=|^(NODE_OPTIONS=)?--(experimental-vm-modules|no-warnings|enable-source-maps)=?$`)

func (i Inert) isTelling(option string) bool {
	return !inertAnywhere.MatchString(option) && !i.Options.MatchString(option)
}

// importsMore reports whether a config is built with code whose settings cannot be read.
func (i Inert) importsMore(config string) bool {
	text, err := os.ReadFile(config)
	if err != nil || project.LanguageOf(config) == "" {
		return false
	}
	return slices.ContainsFunc(resolve.Specifiers(config, string(text)), func(specifier string) bool {
		name, _, _ := strings.Cut(specifier, "/")
		return name != i.Module && !resolve.IsBuiltin(specifier)
	})
}

func (i Inert) hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // The project was found there.
	return i.Absent != nil && slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return i.Absent.MatchString(entry.Name()) })
}
