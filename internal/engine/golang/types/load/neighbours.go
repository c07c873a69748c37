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
	makerLine  = regexp.MustCompile(`^func [A-Z]\w*\(.*?\) \(?\*?(?:\w+\.)?(\w+)`)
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
	promising := map[string]bool{}
	for _, path := range p.nearestSources(support.Files()) {
		text, _ := p.Overlay.Read(path)
		folder, isPromising := filepath.Dir(path), false
		for line := range bytes.Lines(text) {
			if !bytes.HasPrefix(line, []byte("func ")) {
				continue
			}
			if match := methodLine.FindSubmatch(line); match != nil {
				key := owner{folder, string(match[1])}
				methods[key] = append(methods[key], string(match[2]))
				isPromising = isPromising || needs.isMetBy(methods[key])
			} else if match := makerLine.FindSubmatch(line); match != nil && needs.names[string(match[1])] {
				isPromising = isPromising || support.HelpsTests(path, text)
			}
		}
		// A generated mock does nothing until it is told what to expect.
		if isPromising && !project.IsGenerated(path, text) {
			promising[folder], helps[folder] = true, helps[folder] || support.HelpsTests(path, text)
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
	shared := func(path string) (length int) {
		for length < min(len(path), len(p.File.Path)) && path[length] == p.File.Path[length] {
			length++
		}
		return length
	}
	slices.SortStableFunc(files, func(a, b string) int { return shared(b) - shared(a) })
	return files[:min(len(files), mostScanned)]
}
