package inputs

import (
	"regexp"
	"strconv"
	"strings"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// dictionary is a set of values worth trying, in order of arrival.
type dictionary struct {
	strings, numbers, patterns, others []plan.Value
	seen                               map[uint64]bool
}

func (d *dictionary) add(root plan.Value) {
	root.Walk(func(v plan.Value) {
		for _, f := range v.Fields {
			d.put(&d.strings, plan.Str(f.Name))
		}
		switch v.Kind {
		case plan.String, plan.Bytes, plan.Object:
			if v.Text != "" && len(v.Text) <= limits.Token && !strings.Contains(v.Text, plan.TempFolder) {
				d.put(&d.strings, plan.Str(v.Text))
			}
			if v.Kind == plan.Bytes {
				d.put(&d.others, v)
			}
		case plan.Int, plan.Float:
			d.put(&d.numbers, plan.Value{Kind: v.Kind, Text: v.Text})
		case plan.Regex:
			d.put(&d.patterns, v)
		case plan.List, plan.Record, plan.Map, plan.Tuple, plan.Make, plan.Ref, plan.Time:
			if len(v.Items) <= limits.LearnedItems && !v.Has(plan.Opaque, plan.Object, plan.Yields) {
				d.put(&d.others, v)
			}
		}
	})
}

func (d *dictionary) put(list *[]plan.Value, v plan.Value) {
	key := ValueKey(v)
	if len(*list) >= limits.Dictionary || d.seen[key] {
		return
	}
	if d.seen == nil {
		d.seen = map[uint64]bool{}
	}
	d.seen[key] = true
	*list = append(*list, v)
}

var (
	quotedInDoc = regexp.MustCompile("\"([^\"\\n]{1,60})\"|(?:^|[\\s(\\[,=])'([^'\\n]{1,60})'|`+([^`\\n]{1,60})`")
	// A word with a digit or a symbol inside, such as v1.2.3 or a@b.c, is a
	// sample even without quotes.
	bareInDoc = regexp.MustCompile(`[\w+~^<>=]*(?:\d|\w[@/:]\w)[\w.@/:+-]*\w|\d`)
)

// docSamples returns the values that a doc comment mentions.
func docSamples(doc string) []plan.Value {
	var samples []plan.Value
	doc = directive.ReplaceAllString(doc, "")
	for _, m := range quotedInDoc.FindAllStringSubmatch(doc, limits.QuotedInDoc) {
		samples = append(samples, plan.Str(strings.Trim(m[1]+m[2]+m[3], `"'`)))
	}
	for _, word := range bareInDoc.FindAllString(doc, limits.BareInDoc) {
		if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			samples = append(samples, plan.Integer(n))
		} else {
			samples = append(samples, plan.Str(word))
		}
	}
	return samples
}

// directive matches the rest of a line that speaks to a tool.
var directive = regexp.MustCompile(`(?:-(?:disable|ignore|expect-error)\b|\bnolint|\bnoqa).*`)

var enumMember = regexp.MustCompile(`\.([A-Z][A-Z_]{2,})\b`)

// memberNames returns the names of the enum members in a condition, as code
// often finds a member by its name.
func memberNames(condition string) []plan.Value {
	var names []plan.Value
	for _, m := range enumMember.FindAllStringSubmatch(condition, -1) {
		names = append(names, plan.Str(strings.ToLower(m[1])))
	}
	return names
}
