package changes

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/code/tree"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Edit is what a change did to the lines of one file.
type Edit struct {
	// Lines and OldLines hold the numbers of those that only today's version has, and only the base's.
	Lines, OldLines map[int]bool
	// Values are the literals and the names of members in those lines. Those that
	// stand in just one version's come first.
	Values []plan.Value
	// Errors says that one of the lines raises or handles an error.
	Errors bool
}

// line is a line's number, and its text.
type line struct {
	number int
	text   string
}

var errorWord = regexp.MustCompile(`\b(try|except|catch|raise|throw|panic|recover|err)\b`)

// EditTo compares a file with its text at the base, line by line.
func (s *Set) EditTo(ctx context.Context, path string) (Edit, error) {
	edit := Edit{Lines: map[int]bool{}, OldLines: map[int]bool{}}
	if !s.Touches(path) {
		return edit, nil
	}
	now, before, err := s.versions(ctx, path)
	if err != nil {
		return edit, err
	}
	owners := maps.Clone(now.lines)
	maps.Copy(owners, before.lines)
	for owner := range owners {
		added, removed := unmatched(now.lines[owner], before.lines[owner])
		edit.mark(edit.Lines, added)
		edit.mark(edit.OldLines, removed)
	}
	added, removed := valuesIn(now.root, edit.Lines), valuesIn(before.root, edit.OldLines)
	var shared []plan.Value
	for _, v := range slices.Concat(added, removed) {
		same := func(other plan.Value) bool { return v.Kind == other.Kind && v.Text == other.Text }
		if slices.ContainsFunc(added, same) && slices.ContainsFunc(removed, same) {
			shared = append(shared, v)
		} else {
			edit.Values = append(edit.Values, v)
		}
	}
	edit.Values = append(edit.Values, shared...)
	return edit, nil
}

func (e *Edit) mark(numbers map[int]bool, lines []line) {
	for _, l := range lines {
		numbers[l.number] = true
		e.Errors = e.Errors || errorWord.MatchString(l.text)
	}
}

// unmatched returns the lines of each list that are not in their longest common subsequence.
func unmatched(a, b []line) (onlyA, onlyB []line) {
	for len(a) > 0 && len(b) > 0 && a[0].text == b[0].text {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].text == b[len(b)-1].text {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a)*len(b) > limits.DiffCells {
		return a, b
	}
	// common[i][j] is the length of that subsequence for a[i:] and b[j:].
	common := make([][]int, len(a)+1)
	common[len(a)] = make([]int, len(b)+1)
	for i := range slices.Backward(a) {
		common[i] = make([]int, len(b)+1)
		for j := range slices.Backward(b) {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if a[i].text == b[j].text {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		switch {
		case a[i].text == b[j].text:
			i, j = i+1, j+1
		case common[i+1][j] >= common[i][j+1]:
			onlyA, i = append(onlyA, a[i]), i+1
		default:
			onlyB, j = append(onlyB, b[j]), j+1
		}
	}
	return append(onlyA, a[i:]...), append(onlyB, b[j:]...)
}

// valuesIn returns what some lines spell out, in the order of the source.
func valuesIn(n *tree.Node, lines map[int]bool) (values []plan.Value) {
	if n.IsImport() {
		return nil
	}
	for _, kid := range n.Kids {
		values = append(values, valuesIn(kid, lines)...)
	}
	switch {
	case n.Kind == tree.Literal && lines[n.Line]:
		return literalValues(n)
	case n.Kind == tree.Member && lines[n.EndLine], n.Kind == tree.Pair && lines[n.Line]:
		return append(values, plan.Str(n.Text))
	}
	return values
}

// patternSyntax tells a regular expression in a string from a word or a separator.
var patternSyntax = regexp.MustCompile(`\\[dswDSW.]|\[.+\]|.[*+?|].|^\^.|.\$$`)

func literalValues(n *tree.Node) []plan.Value {
	text, isText := n.AsString()
	_, err := strconv.ParseFloat(n.Text, 64)
	closing := strings.LastIndex(n.Source, "/")
	switch {
	case isText && strings.HasPrefix(n.Source, "/") && closing > 0:
		return []plan.Value{{Kind: plan.Regex, Text: n.Source[1:closing]}}
	case isText && patternSyntax.MatchString(text):
		return []plan.Value{{Kind: plan.Regex, Text: text}, plan.Str(text)}
	case isText:
		return []plan.Value{plan.Str(text)}
	case err != nil:
		return nil
	case strings.Contains(n.Text, "."):
		return []plan.Value{{Kind: plan.Float, Text: n.Text}}
	}
	return []plan.Value{{Kind: plan.Int, Text: n.Text}}
}
