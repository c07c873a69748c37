package harness

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/engine/golang/worker/probe"
	"assay/internal/engine/plan"
)

// mostStatements is more than a test can list.
const mostStatements = 16

// encodeStatements reports what the plan's database was asked.
func (x *execution) encodeStatements() {
	ran := x.probe.Script.Ran
	switch {
	case len(ran) > 0 && !x.Calls[x.req.Steps[x.req.Focus].Call].Scripted:
		invalid("it runs SQL by a way that assay did not see in its source")
	case len(ran) > mostStatements:
		invalid("it runs more statements than a test can list")
	}
	for _, statement := range ran {
		probe.Use(statement.ID())
		encoded := plan.Value{Kind: plan.Tuple, Name: statement.ID(), Text: conditionOf(statement.Text, statement.Match)}
		for _, arg := range statement.Args {
			v := null
			if arg != nil {
				v = x.encodeWhole(reflect.ValueOf(arg))
			}
			if v.Name == "local" || len(v.Text) > longestArgument {
				v = opaque
			}
			v.Name = ""
			encoded.Items = append(encoded.Items, v)
		}
		x.out.Statements = append(x.out.Statements, encoded)
		columns := columnsOf(statement.Text, statement.Match)
		for _, column := range slices.Sorted(maps.Keys(columns)) {
			if at := columns[column]; at >= 0 && at < len(encoded.Items) {
				x.out.Filters = append(x.out.Filters, plan.Filter{Table: encoded.Name, Column: column, Value: encoded.Items[at]})
			}
		}
	}
}

// longestCondition is as much of a statement as a test can show on a line.
const longestCondition = 90

var afterCondition = regexp.MustCompile(`(?i) (LIMIT|ORDER BY|GROUP BY) .*|;$`)

// conditionOf returns the part of a statement from its table to the end of its WHERE clause, if that is short.
func conditionOf(text, match string) string {
	_, rest, _ := strings.Cut(text, match+" WHERE ")
	if rest = afterCondition.ReplaceAllString(rest, ""); rest == "" || len(rest) > longestCondition {
		return ""
	}
	if strings.Count(rest, ")") > strings.Count(rest, "(") {
		// It stands inside EXISTS.
		rest = strings.TrimSpace(strings.TrimSuffix(rest, ")"))
	}
	return match + " WHERE " + rest
}

// longestArgument is the length beyond which a text would bury the others.
const longestArgument = 200

var (
	equality  = regexp.MustCompile(`(?:(\w+)\.)?(\w+)"? ?(?:= ?|(?i:IN) ?\()(\$\d+|\?)`)
	insertion = regexp.MustCompile(`(?i)INTO \S+ ?\(([^)]*)\) ?VALUES ?\(`)
)

// columnsOf returns the index of the argument that a statement sets each column of its table to, or compares it with.
func columnsOf(text, match string) map[string]int {
	columns := map[string]int{}
	note := func(column, placeholder string, at int) {
		if n, err := strconv.Atoi(strings.TrimPrefix(placeholder, "$")); err == nil && placeholder[0] == '$' {
			columns[column] = n - 1
		} else if placeholder == "?" {
			columns[column] = strings.Count(text[:at], "?")
		}
	}
	// The table's name, or one of the next two words, may stand before its columns.
	names := strings.Fields(text[strings.Index(text, match)+strings.LastIndex(match, " ")+1:])
	names = names[:min(len(names), 3)]
	for _, at := range equality.FindAllStringSubmatchIndex(text, -1) {
		if at[2] < 0 || slices.Contains(names, text[at[2]:at[3]]) {
			note(text[at[4]:at[5]], text[at[6]:at[7]], at[6])
		}
	}
	if at := insertion.FindStringSubmatchIndex(text); at != nil {
		values, offset := strings.Split(text[at[1]:], ","), at[1]
		for i, column := range strings.Split(text[at[2]:at[3]], ",") {
			if i < len(values) {
				placeholder, _, _ := strings.Cut(values[i], ")")
				note(strings.Trim(column, " \"`"), strings.TrimSpace(placeholder), offset)
				offset += len(values[i]) + 1
			}
		}
	}
	return columns
}
