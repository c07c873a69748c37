package naming

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
)

// textDistinction words a short passage that only one of two texts has, or returns "".
func (n *Namer) textDistinction(text, usual string) string {
	sides := []struct{ word, has, lacks string }{{"with", text, usual}, {"without", usual, text}}
	for _, passages := range []func(has, lacks string) []string{changedWords, lines} {
		for _, side := range sides {
			for _, passage := range passages(side.has, side.lacks) {
				quoted, isShort := n.short(plan.Str(passage), maxLiteral)
				if isShort && !strings.Contains(side.lacks, passage) {
					return side.word + " " + quoted
				}
			}
		}
	}
	return ""
}

// changedWords returns what lies between the words with which two texts both begin and end.
func changedWords(has, lacks string) []string {
	a, b := strings.Fields(has), strings.Fields(lacks)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	passage := strings.Join(a, " ")
	if !strings.Contains(has, passage) {
		return nil
	}
	return []string{passage}
}

func lines(text, _ string) (found []string) {
	for line := range strings.Lines(text) {
		found = append(found, strings.TrimSpace(line))
	}
	return found
}

var (
	httpMethod = regexp.MustCompile(`^(?i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$`)
	// address matches a server, if there is one, and the path that is asked of it.
	address = regexp.MustCompile(`^(https?://[^/\s]+)?(/[^\s#]*)?$`)
)

// request words a call that takes a method and an address, as "sends GET /users/1", or returns "".
func request(fake string, args plan.Value) string {
	var texts []string
	args.Walk(func(v plan.Value) {
		if v.Kind == plan.String {
			texts = append(texts, v.Text)
		}
	})
	names := append(slices.Clone(texts), lastName(fake))
	method := slices.IndexFunc(names, httpMethod.MatchString)
	if method < 0 {
		return ""
	}
	for _, text := range texts[:min(len(texts), 2)] {
		parts := address.FindStringSubmatch(text)
		isAddress := parts != nil && (parts[1] != "" || method < len(texts) && parts[2] != "")
		if isAddress && len(parts[2]) > maxArguments {
			parts[2], _, _ = strings.Cut(parts[2], "?")
		}
		if isAddress && len(parts[2]) <= maxCondition {
			return "sends " + strings.ToUpper(names[method]) + " " + cmp.Or(parts[2], "/")
		}
	}
	return ""
}
