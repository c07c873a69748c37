package printer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/js/types/source"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/tests"
)

var titleStart = regexp.MustCompile("\\b(?:it|test)\\(\\s*[\"'`](should\\b)?")

// PrintTitled is Print, with titles that start with "should" if nearly all of the project's do. A linter may demand that.
func (p *Printer) PrintTitled(existing *source.File, written []*tests.Test, planned plan.Suite) lang.Printed {
	if !saysShould(slices.Concat([]*source.File{existing}, p.Neighbours, p.Kin)) {
		return p.Print(existing, written, planned)
	}
	originals := map[*plan.Case]*plan.Case{}
	planned.Groups = slices.Clone(planned.Groups)
	for i, group := range planned.Groups {
		planned.Groups[i].Cases = nil
		for _, c := range group.Cases {
			retitled := *c
			retitled.Outcome, originals[&retitled] = withShould(c.Outcome), c
			planned.Groups[i].Cases = append(planned.Groups[i].Cases, &retitled)
		}
	}
	printed := p.Print(existing, written, planned)
	names := map[*plan.Case]string{}
	for c, name := range printed.Names {
		names[originals[c]] = name
	}
	for i, c := range printed.Present {
		printed.Present[i] = originals[c]
	}
	printed.Names = names
	return printed
}

// saysShould goes by the first of some files that has a title.
func saysShould(files []*source.File) bool {
	for _, file := range files {
		titles := titleStart.FindAllStringSubmatch(file.Text, -1)
		others := slices.DeleteFunc(slices.Clone(titles), func(title []string) bool { return title[1] != "" })
		if len(titles) > 0 {
			return 4*len(others) < len(titles)
		}
	}
	return false
}

var (
	irregularVerbs = map[string]string{"is": "be", "has": "have"}
	endsInES       = regexp.MustCompile(`(ss|sh|ch|x|o)es$`)
	endsInIES      = regexp.MustCompile(`\w\wies$`)
)

// withShould turns "returns 3" into "should return 3".
func withShould(outcome string) string {
	if rest, isNegative := strings.CutPrefix(outcome, "does not "); isNegative {
		return "should not " + rest
	}
	verb, _, _ := strings.Cut(outcome, " ")
	plain := strings.TrimSuffix(verb, "s")
	switch {
	case endsInES.MatchString(verb):
		plain = strings.TrimSuffix(verb, "es")
	case endsInIES.MatchString(verb):
		plain = strings.TrimSuffix(verb, "ies") + "y"
	}
	return "should " + cmp.Or(irregularVerbs[verb], plain) + outcome[len(verb):]
}
