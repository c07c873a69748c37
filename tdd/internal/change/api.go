package change

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/outline"
)

// API is how the declarations of the changed sources differ from the base's.
type API struct {
	// Added are the new public functions that are no move or rename.
	Added []Declaration
	// Removed are the declarations that left with nothing in their place.
	Removed []Declaration
	// Vanished has the bare names that are no longer declared, renamed ones included.
	Vanished map[string]bool
	// Declared has the bare names in the changed sources now, and those files' stems.
	Declared map[string]bool
	// OnlyAdds says that every edit lies in a new declaration.
	OnlyAdds bool
}

// Declaration is one declaration on one side of the change.
type Declaration struct {
	File, Symbol string
	// Owner is "" unless it is a member. Name is the symbol's last part.
	Owner, Name string
	Line        int

	isAPI bool
	// shape holds its pairs of adjacent words, less its own name.
	shape map[[2]string]bool
}

// sameShape is the share of their pairs that two declarations must have in
// common for one to be the other, renamed.
const sameShape = 0.7

var word = regexp.MustCompile(`[\pL\pN_$]+|\S`)

func (s *Set) compareAPI(ctx context.Context) API {
	api := API{Vanished: map[string]bool{}, Declared: map[string]bool{}, OnlyAdds: true}
	var left, came []Declaration
	for _, f := range s.With(Source) {
		before, _ := declarationsOf(ctx, f.OldPath, f.Before)
		now, file := declarationsOf(ctx, f.Path, f.After)
		left, came = append(left, without(before, now)...), append(came, without(now, before)...)
		for _, d := range now {
			api.Declared[d.Name] = true
		}
		stem := strings.TrimSuffix(filepath.Base(f.Name()), filepath.Ext(f.Name()))
		if f.Path == "" {
			api.Vanished[stem] = true
		} else {
			api.Declared[stem], api.Declared[filepath.Base(filepath.Dir(f.Path))] = true, true
		}
		api.OnlyAdds = api.OnlyAdds && (!f.Edited || onlyAdds(f, file, before))
	}
	for _, d := range left {
		api.Vanished[d.Name] = true
	}
	for name := range api.Declared {
		delete(api.Vanished, name)
	}
	for _, same := range []func(a, b Declaration) bool{
		func(a, b Declaration) bool { return a.Symbol == b.Symbol },
		func(a, b Declaration) bool { return a.Name == b.Name },
		func(a, b Declaration) bool { return similarity(a.shape, b.shape) >= sameShape },
	} {
		left = slices.DeleteFunc(left, func(old Declaration) bool {
			at := slices.IndexFunc(came, func(d Declaration) bool { return same(old, d) })
			if at >= 0 {
				came = slices.Delete(came, at, at+1)
			}
			return at >= 0
		})
	}
	api.Removed, api.Added = left, slices.DeleteFunc(came, func(d Declaration) bool { return !d.isAPI })
	return api
}

func declarationsOf(ctx context.Context, path string, text []byte) ([]Declaration, *outline.File) {
	file, err := outline.Parse(ctx, path, text, outline.Options{})
	if err != nil {
		return nil, nil
	}
	var list []Declaration
	for _, decl := range file.Decls {
		d := Declaration{File: path, Symbol: decl.Symbol, Line: decl.Line, isAPI: decl.Public && decl.IsCallable(), shape: map[[2]string]bool{}}
		d.Owner, d.Name = decl.Owner()
		previous := ""
		for _, w := range word.FindAllString(string(text[decl.Start:decl.End]), -1) {
			if w != d.Name && w != d.Owner && w != "export" {
				d.shape[[2]string{previous, w}], previous = true, w
			}
		}
		list = append(list, d)
	}
	return list, file
}

func symbolsOf(list []Declaration) map[string]bool {
	symbols := map[string]bool{}
	for _, d := range list {
		symbols[d.Symbol] = true
	}
	return symbols
}

func without(list, others []Declaration) []Declaration {
	taken := symbolsOf(others)
	return slices.DeleteFunc(slices.Clone(list), func(d Declaration) bool { return taken[d.Symbol] })
}

func similarity(a, b map[[2]string]bool) float64 {
	shared := 0
	for pair := range a {
		if b[pair] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}

func onlyAdds(f *File, now *outline.File, before []Declaration) bool {
	if f.OldPath == "" {
		return true
	}
	if now == nil || !IsSubsequence(strings.Split(string(f.Before), "\n"), strings.Split(string(f.After), "\n")) {
		return false
	}
	lines, old := strings.Split(string(f.After), "\n"), symbolsOf(before)
	return !slices.ContainsFunc(f.AddedLines(), func(line int) bool {
		if line > len(lines) || strings.TrimSpace(lines[line-1]) == "" {
			return false
		}
		d := now.At(line)
		return d == nil || d.Kind != outline.Function || old[d.Symbol]
	})
}
