package pipeline

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/code/index"
	"assay/internal/engine/choose"
	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
	"assay/internal/workspace/project"
)

// namesakes returns the test files that are named most like those targets which are not yet known to be well tested, less some that have run.
func (l loaded) namesakes(ctx context.Context, seen *plan.Observation, ran []string) ([]string, error) {
	names := testNames{}
	for _, path := range l.project.TestFiles() {
		relative, _ := filepath.Rel(l.project.Root, path) // Both are absolute.
		names[path] = wordsOf(relative)
	}
	// The folder and the name of the source say what it is about, and the rest of its path only where it is kept.
	home := wordsOf(filepath.Base(filepath.Dir(l.path)) + " " + strings.TrimSuffix(filepath.Base(l.path), filepath.Ext(l.path)))
	scores := map[string]float64{}
	for _, target := range l.targets {
		if !choose.Observe(seen, l.file.Unit, target).IsWellTested() {
			for path, score := range names.likeness(wordsOf(target.Symbol), home) {
				scores[path] += score
			}
		}
	}
	maps.DeleteFunc(scores, func(path string, _ float64) bool { return slices.Contains(ran, path) || !l.project.Runs(path) })
	if len(scores) > 0 && l.project.Language == project.Go {
		// Nothing is loaded by name there, and each package that is tried has to be compiled.
		var loading []string
		if err := l.links.ask(ctx, l.project.Root, func(links *index.Index) { loading = links.Loading(l.path) }); err != nil {
			return nil, err
		}
		maps.DeleteFunc(scores, func(path string, _ float64) bool { return !slices.Contains(loading, path) })
	}
	if len(scores) == 0 {
		return nil, nil
	}
	files := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	best := scores[files[0]]
	return l.forOneRun(slices.DeleteFunc(files, func(path string) bool { return scores[path] < limits.NamesakeShare*best })), nil
}

// testNames holds the words of each test file's path.
type testNames map[string][]string

// likeness scores the files that share a rare word with a symbol or its home. A word counts for more the rarer it is, and double in the symbol.
func (names testNames) likeness(symbol, home []string) map[string]float64 {
	scores, hasRareWord := map[string]float64{}, map[string]bool{}
	for _, word := range slices.Concat(symbol, symbol, home) {
		var files []string
		for path, words := range names {
			if slices.Contains(words, word) {
				files = append(files, path)
			}
		}
		share := float64(len(files)) / float64(len(names))
		for _, path := range files {
			scores[path] += math.Log(1 + 1/share)
			hasRareWord[path] = hasRareWord[path] || len(files) == 1 || share <= limits.RareWordShare
		}
	}
	maps.DeleteFunc(scores, func(path string, _ float64) bool { return !hasRareWord[path] })
	return scores
}

// wordsOf returns the words of a name that are long enough to tell what it is about, each once and in the singular.
func wordsOf(name string) (words []string) {
	for _, word := range inputs.Words(name) {
		if word = inputs.Singular(word); len(word) >= limits.TellingWord && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
