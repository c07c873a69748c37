package session

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"assay/internal/engine/plan"
	"assay/internal/git"
)

// telling matches the words that are long enough to be a secret, or to come from a clock or a die.
var telling = regexp.MustCompile(`[\pL\pN_]{4,}`)

// mostLookedUp bounds the words that are sought in the repository. The others count as unstated.
const mostLookedUp = 500

// statedOnly returns the calls all of whose words the project itself states. The project's tests run
// with no guards, so any other may come from a file outside it, or differ from run to run.
func (s *Session) statedOnly(ctx context.Context, calls []plan.Plan, files []string) []plan.Plan {
	stated := map[string]bool{}
	for _, path := range append([]string{s.Source.Path}, files...) {
		text, _ := s.Source.Read(path) // Its tests have just run.
		for _, word := range telling.FindAllString(string(text), -1) {
			stated[word] = true
		}
	}
	unstated := func(p plan.Plan) []string {
		return slices.DeleteFunc(wordsOf(p), func(word string) bool { return stated[word] })
	}
	var sought []string
	for _, call := range calls {
		sought = append(sought, unstated(call)...)
	}
	sought = slices.Compact(slices.Sorted(slices.Values(sought)))
	if repo, err := git.Open(ctx, s.Source.Project.Root); err == nil {
		tracked, _ := repo.Mentioned(ctx, sought[:min(len(sought), mostLookedUp)]) // What is not found is left out.
		maps.Copy(stated, tracked)
	}
	return slices.DeleteFunc(calls, func(p plan.Plan) bool { return len(unstated(p)) > 0 })
}

func wordsOf(p plan.Plan) (words []string) {
	p.Walk(func(v plan.Value) {
		if v.Kind != plan.Bool && v.Kind != plan.Var {
			words = append(words, telling.FindAllString(v.Text, -1)...)
		}
		for _, field := range v.Fields {
			words = append(words, telling.FindAllString(field.Name, -1)...)
		}
	})
	return words
}
