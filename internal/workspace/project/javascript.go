package project

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"assay/internal/disk"
	"assay/internal/workspace/manifest"
	"assay/internal/workspace/resolve"
)

// configNames are the names of each runner's own settings files.
var configNames = map[Framework][]string{Vitest: manifest.VitestConfigs, Jest: manifest.JestConfigs, Mocha: manifest.MochaConfigs, Bun: {"bunfig.toml"}}

// folder is one level of a JavaScript project.
type folder struct {
	dir string
	manifest.Package
	commands []manifest.Command
}

// config returns the folder's settings file for a framework, or "".
func (f folder) config(framework Framework) string {
	name := firstPresent(f.dir, configNames[framework]...)
	inPackage := framework == Jest && f.Jest != nil || framework == Mocha && f.Mocha != nil
	if name == "" && inPackage {
		return "package.json"
	}
	return name
}

// configures is like config, but leaves out Vite and Bun files that say nothing of tests.
func (f folder) configures(framework Framework) string {
	name := f.config(framework)
	if name == "bunfig.toml" || slices.Contains(manifest.ViteConfigs, name) {
		if _, ok := resolve.New().Settings(filepath.Join(f.dir, name), string(framework)).Under("test"); !ok {
			return ""
		}
	}
	return name
}

func (f folder) isWorkspace() bool {
	return f.Workspaces != nil || firstPresent(f.dir, workspaceMarkers...) != ""
}

// nodeFolders returns the levels that bear on a file: all up to its package, and
// those above when the package is a member of a workspace or borrows its packages.
func (p *Project) nodeFolders(dirs []string) ([]folder, error) {
	var folders []folder
	last, inPackage, selfContained := len(dirs)-1, false, false
	for i, dir := range dirs {
		m, err := saved.Package(dir)
		if err != nil && !inPackage {
			return nil, err
		}
		f := folder{dir: dir, Package: m, commands: m.TestCalls()}
		f.commands = slices.DeleteFunc(f.commands, func(c manifest.Command) bool { return Framework(c.Framework).Language() != JavaScript })
		folders = append(folders, f)
		installed := disk.IsFolder(filepath.Join(dir, "node_modules"))
		if m.Dir != "" && (!inPackage || installed && !selfContained) || inPackage && f.isWorkspace() {
			last, inPackage, selfContained = i, true, selfContained || installed
		}
	}
	return folders[:last+1], nil
}

func (p *Project) locateNode(dirs []string) error {
	folders, err := p.nodeFolders(dirs)
	if err != nil {
		return err
	}
	home := slices.IndexFunc(folders, func(f folder) bool { return f.Dir != "" })
	var configured []manifest.Command
	if home < 0 {
		p.setLooseRoot(dirs)
		configured = p.configuredCommands(nil)
	} else {
		p.setRoot(folders[home].dir, "it holds the nearest package.json")
		configured = p.configuredCommands(folders[home].Scripts)
		p.extendsTests = slices.ContainsFunc(slices.Collect(maps.Keys(folders[home].PeerDependencies)), testLibraries[JavaScript].MatchString)
	}
	if len(configured) > 0 && Framework(configured[0].Framework).Language() == JavaScript {
		p.choose(Framework(configured[0].Framework), "test.command in assay.toml runs it")
	}
	p.chooseNodeFramework(folders)

	var scripted []manifest.Command
	for i, f := range folders {
		name, commands := f.config(p.Framework), p.ownCalls(f.commands)
		if name == "" && len(commands) == 0 {
			continue
		}
		if f.dir != p.Root {
			p.Root, p.Reasons[TopicRoot] = f.dir, "its test script runs the package's tests"
			if name != "" {
				p.Reasons[TopicRoot] = "it holds the nearest " + name
			}
		}
		if home < 0 || i < home {
			p.home = f.dir
		}
		if name != "" {
			p.FrameworkConfig = filepath.Join(f.dir, name)
		}
		scripted = commands
		break
	}
	p.setCommands(configured, scripted)
	if home >= 0 {
		p.Workspace = folders[len(folders)-1].dir
	} else if Within(p.Root, p.Workspace) {
		p.Workspace = p.Root
	}
	p.readNodeSettings()
	return nil
}

// chooseNodeFramework takes the nearest level that has a signal, and there the
// strongest one. Lock files and stray installs count only when no level has any.
func (p *Project) chooseNodeFramework(folders []folder) {
	for _, f := range folders {
		if p.Framework != "" {
			return
		}
		if len(f.commands) > 0 {
			p.choose(Framework(f.commands[0].Framework), "the test script in package.json runs it")
		}
		for _, framework := range []Framework{Vitest, Jest, Mocha, Bun} {
			if name := f.configures(framework); name != "" {
				p.choose(framework, name+" configures it")
			}
		}
		declared := slices.DeleteFunc([]Framework{Vitest, Jest, Mocha}, func(name Framework) bool { return !f.Declares(string(name)) })
		if p.Framework == "" && len(declared) > 1 {
			p.chooseByImports()
		}
		if len(declared) > 0 {
			p.choose(declared[0], "package.json depends on it")
		}
	}
	if p.Framework == "" {
		p.chooseByImports()
	}
	for _, f := range folders {
		if name := firstPresent(f.dir, "bun.lock", "bun.lockb", "bunfig.toml"); name != "" {
			p.choose(Bun, "the project has "+name)
		}
		if f.Declares("@types/bun") || f.Declares("bun-types") || f.Declares("bun") {
			p.choose(Bun, "package.json depends on it")
		}
	}
	for _, framework := range []Framework{Vitest, Jest, Mocha} {
		if p.Framework == "" && p.HasPackage(string(framework)) {
			p.choose(framework, "it is in node_modules")
		}
	}
	p.choose(Node, "no other framework was found")
}

// frameworkImport matches a specifier that names a framework.
var frameworkImport = regexp.MustCompile(`^@?(vitest|jest|mocha|bun|node)(?:/globals|:test)?$`)

// chooseByImports asks a few of the existing tests.
func (p *Project) chooseByImports() {
	files, _, _ := CodeFiles(p.Root)
	files = slices.DeleteFunc(files, func(file string) bool { return LanguageOf(file) != JavaScript || !manifest.HasTestName(file) })
	for _, file := range files[:min(len(files), 20)] {
		for _, specifier := range resolve.Specifiers(file, readHead(file, 4096)) {
			if match := frameworkImport.FindStringSubmatch(specifier); match != nil {
				p.choose(Framework(match[1]), filepath.Base(file)+" imports it")
				return
			}
		}
	}
}

func (p *Project) readNodeSettings() {
	usual, resolver := p.FrameworkConfig, resolve.New()
	for i, c := range p.Commands {
		file := c.ConfigFile(p.Root)
		if !disk.IsFile(file) {
			file = usual
		}
		settings := resolver.Settings(file, string(p.Framework))
		if i == 0 {
			p.FrameworkConfig, p.Settings = file, settings
		}
		p.setUp = append(p.setUp, p.setUpOf(resolver, c, file, settings)...)
		p.collection = append(p.collection, p.nodeSelector(c, file, settings))
	}
}
