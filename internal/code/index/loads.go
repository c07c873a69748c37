package index

import "slices"

// Sharing counts, for each file of test code, the modules that load both with it
// and with the file at path. It leaves out those that share none.
func (x *Index) Sharing(path string) map[string]int {
	x.Link()
	counts, own := map[string]int{}, x.files[path]
	if own == nil {
		return counts
	}
	loads := x.loads()
	wanted := loadedWith(own.module, loads)
	for _, f := range x.files {
		if f.Role != TestCode {
			continue
		}
		for m := range loadedWith(f.module, loads) {
			if wanted[m] {
				counts[f.Path]++
			}
		}
	}
	return counts
}

// Loading returns the files with tests that load the file at path, directly or through others.
func (x *Index) Loading(path string) (paths []string) {
	x.Link()
	own, loads := x.files[path], x.loads()
	for _, f := range x.files {
		if own != nil && f.Role == TestCode && f.HasTests() && loadedWith(f.module, loads)[own.module] {
			paths = append(paths, f.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

// loads has, for each module, those that it loads itself.
func (x *Index) loads() map[*module][]*module {
	loads := map[*module][]*module{}
	for _, m := range x.modules {
		if at := m.slots[loadSlot]; at != nil && len(m.files) > 0 {
			for _, caller := range at.callers {
				loads[caller.file.module] = append(loads[caller.file.module], m)
			}
		}
	}
	return loads
}

func loadedWith(start *module, loads map[*module][]*module) map[*module]bool {
	seen := map[*module]bool{start: true}
	for pending := []*module{start}; len(pending) > 0; pending = pending[1:] {
		for _, next := range loads[pending[0]] {
			if !seen[next] {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return seen
}
