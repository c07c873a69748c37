package load

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/go/packages"

	"assay/internal/workspace/project"
)

const (
	// mostScanned bounds the files that are read for each source. The nearest come first.
	mostScanned = 3000
	// mostNeighbours bounds the packages that are added, as each must be compiled.
	mostNeighbours = 6
)

var (
	methodLine = regexp.MustCompile(`^func \((?:\w+ )?\*?(\w+)\) (\w+)\(`)
	makerLine  = regexp.MustCompile(`^func [A-Z]\w*\(.*?\) ([^{]+)`)
	// resultName finds the name of each type among the results of a makerLine.
	resultName = regexp.MustCompile(`(\w+)(?:\[.*?\])?(?:[,)]|\s*$)`)
)

// neighbours returns the import paths of the module's packages that are not in
// the build, that the tests could import, and that may meet some needs.
func (p *Program) neighbours(ctx context.Context, config Config, needs needs, support Support) ([]string, error) {
	folders, helps := p.promisingFolders(needs, support)
	if len(folders) == 0 {
		return nil, nil
	}
	roots, err := list(ctx, filepath.Dir(p.File.Path), config, 0, folders...)
	var paths []string
	for _, meta := range roots {
		if Local(meta) && meta.Name != "main" && len(paths) < mostNeighbours && p.mayJoin(meta, helps[meta.Dir], support) {
			paths = append(paths, meta.PkgPath)
		}
	}
	return paths, err
}

func (p *Program) mayJoin(root *packages.Package, helpsTests bool, support Support) bool {
	for meta := range packages.Postorder([]*packages.Package{root}) {
		isNewLibrary := meta.Module != nil && !Local(meta) && p.All[meta.PkgPath] == nil
		switch {
		case len(meta.Errors) > 0, support.Without[meta.PkgPath]:
			return false
		case meta.PkgPath == p.Main.Meta.PkgPath && !support.Tests.External:
			return false // The import would be a cycle.
		case isNewLibrary && !helpsTests:
			return false // It wraps a service's client, and is no stand-in for one.
		}
	}
	return true
}

// promisingFolders goes by the first line of each function, as to parse a large module would take seconds.
func (p *Program) promisingFolders(needs needs, support Support) (folders []string, helps map[string]bool) {
	type owner struct{ folder, name string }
	methods, helps := map[owner][]string{}, map[string]bool{}
	// made holds the names of the types that each folder's functions return, and wanted those that would serve.
	promising, made, wanted := map[string]bool{}, map[string][]string{}, maps.Clone(needs.names)
	for _, path := range p.nearestSources(support.Files()) {
		text, _ := p.Overlay.Read(path)
		// A generated mock does nothing until it is told what to expect.
		if project.IsGenerated(path, text) {
			continue
		}
		folder := filepath.Dir(path)
		for line := range bytes.Lines(text) {
			if !bytes.HasPrefix(line, []byte("func ")) {
				continue
			}
			if match := methodLine.FindSubmatch(line); match != nil {
				key := owner{folder, string(match[1])}
				methods[key] = append(methods[key], string(match[2]))
				if needs.isMetBy(methods[key]) {
					promising[folder], wanted[key.name] = true, true
				}
			} else if match := makerLine.FindSubmatch(line); match != nil {
				for _, result := range resultName.FindAllSubmatch(match[1], -1) {
					made[folder] = append(made[folder], string(result[1]))
				}
			}
		}
		// One file that serves tests makes a helper of its whole package.
		helps[folder] = helps[folder] || support.HelpsTests(path, text)
	}
	for folder, names := range made {
		if helps[folder] && slices.ContainsFunc(names, func(name string) bool { return wanted[name] }) {
			promising[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(promising)), helps
}

// nearestSources returns those of some files that are Go source outside the build.
func (p *Program) nearestSources(files []string) []string {
	built := map[string]bool{}
	for _, pkg := range p.Local {
		built[pkg.Meta.Dir] = true
	}
	files = slices.DeleteFunc(files, func(path string) bool { return !IsSource(path) || built[filepath.Dir(path)] })
	slices.SortStableFunc(files, func(a, b string) int { return p.Nearness(b) - p.Nearness(a) })
	return files[:min(len(files), mostScanned)]
}

// Nearness is the length of what a path has in common with the source's, from the start.
func (p *Program) Nearness(path string) (length int) {
	for length < min(len(path), len(p.File.Path)) && path[length] == p.File.Path[length] {
		length++
	}
	return length
}
