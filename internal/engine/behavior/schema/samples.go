package schema

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/engine/inputs"
)

var (
	docExample = regexp.MustCompile("(?i)(?:e\\.g\\.|such as|for example|like)[,:]?\\s*(?:['\"`]([^'\"`]+)['\"`]|([A-Z\\d][\\w./-]*\\w))")
	formats    = map[string]string{
		"email": "ada@example.test", "url": "https://example.test/docs", "uri": "https://example.test/docs", "date": "2024-03-15",
		"uuid": "123e4567-e89b-42d3-a456-426614174000", "datetime": "2024-03-15T10:30:00Z", "date-time": "2024-03-15T10:30:00Z",
	}
)

// Sample returns a value that the parameter accepts and that is not its
// default. Where none is known it returns a description in angle brackets.
func (p Param) Sample() string {
	for _, choice := range p.Choices {
		if choice != p.Fallback || len(p.Choices) == 1 {
			return choice
		}
	}
	texts, numbers := inputs.Suggested(p.Name)
	switch {
	case p.Kind == "boolean":
		return strconv.FormatBool(p.Fallback != "true")
	case p.IsNumber():
		for _, number := range append(numbers[:len(numbers):len(numbers)], 3, 2) {
			if p.admits(number) && FormatNumber(number) != p.Fallback && (p.Kind == "number" || number == math.Trunc(number)) {
				return FormatNumber(number)
			}
		}
		if p.Low != nil && p.High != nil && p.Kind == "number" {
			return FormatNumber((p.Low.Value + p.High.Value) / 2)
		}
		return FormatNumber(p.inside(cmp.Or(p.Low, p.High, &Bound{Value: 1})))
	case p.Kind == "array":
		element := *cmp.Or(p.Element, &Param{})
		element.Name = strings.TrimSuffix(p.Name, "s")
		if p.Low != nil && p.inside(p.Low) > 1 {
			return fmt.Sprintf("<%s items such as %s>", FormatNumber(p.inside(p.Low)), element.Sample())
		}
		return "[" + element.Sample() + "]"
	case len(p.Fields) > 0:
		// An object of options alone shows nothing if it is empty.
		return Arguments(p.Fields, false, map[string]string{p.Fields[0].Name: p.Fields[0].Sample()})
	case p.Pattern != "":
		return "<text that matches " + p.Pattern + ">"
	case formats[p.Format] != "":
		return JSON(formats[p.Format])
	}
	if match := docExample.FindStringSubmatch(p.About); match != nil {
		texts = []string{match[1] + match[2]}
	} else if p.Kind != "string" || namesSomething(p.Name) {
		texts = nil
	}
	for _, text := range texts {
		if p.admits(float64(len(text))) && JSON(text) != p.Fallback {
			return JSON(text)
		}
	}
	return "<a realistic " + cmp.Or(strings.Join(inputs.Words(p.Name), " "), "value") + ">"
}

// namesSomething reports whether a value must exist or mean something where the
// test runs, so that the tester has to choose it.
func namesSomething(name string) bool {
	words := inputs.Words(name)
	return len(words) > 0 && strings.Contains(" id name key code text content body input source query message description path file reason ", " "+words[len(words)-1]+" ")
}

func (p Param) IsNumber() bool { return p.Kind == "number" || p.Kind == "integer" }

func (p Param) admits(n float64) bool {
	return (p.Low == nil || n > p.Low.Value || n == p.Low.Value && !p.Low.Exclusive) &&
		(p.High == nil || n < p.High.Value || n == p.High.Value && !p.High.Exclusive)
}

// inside returns the last whole step that a bound admits.
func (p Param) inside(b *Bound) float64 {
	if !b.Exclusive {
		return b.Value
	}
	return b.Value - p.outward(b)
}

// Outside returns the first whole step that a bound refuses.
func (p Param) Outside(b *Bound) float64 { return p.inside(b) + p.outward(b) }

func (p Param) outward(b *Bound) float64 {
	if b == p.Low {
		return -1
	}
	return 1
}

// Sized returns a value of the parameter that has a given size.
func (p Param) Sized(n float64) string {
	switch {
	case p.IsNumber():
		return FormatNumber(n)
	case p.Kind == "array" && n == 0:
		return "[]"
	case p.Kind == "array":
		return "<" + FormatNumber(n) + " items>"
	case n == 0:
		return `""`
	}
	return "<" + FormatNumber(n) + " characters>"
}

func FormatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// Arguments writes the required parameters, or all, as an object. A change
// replaces a value, or with "" leaves it out.
func Arguments(params []Param, all bool, changes map[string]string) string {
	var pairs []string
	for _, p := range params {
		value, changed := changes[p.Name]
		if !changed && (all || !p.Optional) {
			value = p.Sample()
		}
		if value != "" {
			pairs = append(pairs, JSON(p.Name)+": "+value)
		}
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
