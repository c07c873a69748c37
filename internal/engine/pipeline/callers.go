package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"assay/internal/code/index"
	"assay/internal/engine/changes"
	"assay/internal/english"
)

// shownCallers keeps the note on those that were left out to a line or two.
const shownCallers = 5

// caller is a public function that leads to something that changed.
type caller struct {
	path, symbol string
	// asked says that the request takes in what changed, and meant that it stands behind it.
	asked, meant bool
	// indirect says that what it leads to was not edited itself. rank is its place among that one's callers, nearest first.
	indirect bool
	rank     int
}

// withCallers adds the public callers of what changed to the jobs, nearest first, up
// to the request's limit. The note, if any, names those that were left out.
func withCallers(ctx context.Context, req Request, set *changes.Set, jobs []job) ([]job, []Note, error) {
	callers, err := findCallers(ctx, req, set, jobs)
	if err != nil {
		return nil, nil, err
	}
	// counted holds each caller that adds work, and whether it is followed.
	counted := map[string]bool{}
	var leftOut []string
	for _, c := range callers {
		i, name := indexOf(jobs, c.path), req.relative(c.path)+":"+c.symbol
		_, known := counted[name]
		if !known && c.addsWork(req, jobs) {
			counted[name], known = len(counted) < req.MaxCallers, true
			if !counted[name] {
				leftOut = append(leftOut, name)
			}
		}
		if known && !counted[name] {
			continue
		}
		if i < 0 && c.asked {
			j := job{selection: selection{path: c.path}}
			if j.change, err = changeTo(ctx, set, j.path); err != nil {
				return nil, nil, err
			}
			i, jobs = len(jobs), append(jobs, j)
		}
		if i >= 0 {
			jobs[i].change.addCaller(c)
		}
	}
	return jobs, leftOutNote(leftOut, len(counted)), nil
}

// addsWork reports whether a caller would be searched only because it is one.
func (c caller) addsWork(req Request, jobs []job) bool {
	i := indexOf(jobs, c.path)
	if i < 0 || !jobs[i].wanted.includes(c.symbol) {
		return c.asked
	}
	// A changed file's functions may get tests in any case, so they must be compared.
	return req.Changed && !jobs[i].direct && !jobs[i].change.set.Touches(c.path)
}

func leftOutNote(names []string, all int) []Note {
	if len(names) == 0 {
		return nil
	}
	list := strings.Join(names[:min(len(names), shownCallers)], ", ")
	if len(names) > shownCallers {
		list += ", ..."
	}
	return []Note{notef("", "%d of %s of what changed went unchecked (%s); pass --max-callers %d to follow them all",
		len(names), english.Count(all, "caller"), list, all)}
}

// findCallers lists a caller once for each changed declaration that it leads to.
func findCallers(ctx context.Context, req Request, set *changes.Set, jobs []job) ([]caller, error) {
	sources := set.Sources()
	if len(sources) == 0 {
		return nil, nil
	}
	links, err := index.Load(ctx, set.Root(), req.Overlay)
	if err != nil {
		return nil, err
	}
	var callers []caller
	for _, path := range sources {
		impact, err := set.ImpactOn(ctx, path)
		source := links.Source(path)
		if err != nil || source == nil || source.Role == index.TestCode {
			continue
		}
		var asked wanted
		if owner := indexOf(jobs, path); owner >= 0 {
			asked = jobs[owner].wanted
		}
		for _, symbol := range slices.Sorted(maps.Keys(impact.Affected)) {
			for rank, ref := range links.Callers(path, symbol) {
				inScope := links.Source(ref.Path).Role == index.OwnCode || indexOf(jobs, ref.Path) >= 0
				if ref.Public && inScope {
					callers = append(callers, caller{ref.Path, ref.Symbol, asked.includes(symbol), asked.names(symbol), !impact.Edited[symbol], rank})
				}
			}
		}
	}
	slices.SortStableFunc(callers, caller.compare)
	return callers, nil
}

// compare puts the nearer of two callers first.
func (c caller) compare(other caller) int {
	switch {
	case c.indirect == other.indirect:
		return cmp.Compare(c.rank, other.rank)
	case c.indirect:
		return 1
	}
	return -1
}

// addCaller records that a declaration leads to something that changed.
func (c change) addCaller(who caller) {
	c.Affected[who.symbol], c.Reached[who.symbol] = true, true
	if who.asked {
		// A caller's new result follows from a meant change, unless it changed too.
		c.callers[who.symbol] = c.callers[who.symbol] || who.meant && !c.Edited[who.symbol]
	}
}
