package behavior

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

// sample returns a value that the parameter accepts and that is not its
// default. Where none is known it returns a description in angle brackets.
func (p param) sample() string {
	for _, choice := range p.choices {
		if choice != p.fallback || len(p.choices) == 1 {
			return choice
		}
	}
	texts, numbers := inputs.Suggested(p.name)
	switch {
	case p.kind == "boolean":
		return strconv.FormatBool(p.fallback != "true")
	case p.isNumber():
		for _, number := range append(numbers[:len(numbers):len(numbers)], 3, 2) {
			if p.admits(number) && formatNumber(number) != p.fallback && (p.kind == "number" || number == math.Trunc(number)) {
				return formatNumber(number)
			}
		}
		if p.low != nil && p.high != nil && p.kind == "number" {
			return formatNumber((p.low.value + p.high.value) / 2)
		}
		return formatNumber(p.inside(cmp.Or(p.low, p.high, &bound{value: 1})))
	case p.kind == "array":
		element := *cmp.Or(p.element, &param{})
		element.name = strings.TrimSuffix(p.name, "s")
		if p.low != nil && p.inside(p.low) > 1 {
			return fmt.Sprintf("<%s items such as %s>", formatNumber(p.inside(p.low)), element.sample())
		}
		return "[" + element.sample() + "]"
	case len(p.fields) > 0:
		// An object of options alone shows nothing if it is empty.
		return arguments(p.fields, false, map[string]string{p.fields[0].name: p.fields[0].sample()})
	case p.pattern != "":
		return "<text that matches " + p.pattern + ">"
	case formats[p.format] != "":
		return quoteJSON(formats[p.format])
	}
	if match := docExample.FindStringSubmatch(p.about); match != nil {
		texts = []string{match[1] + match[2]}
	} else if p.kind != "string" || namesSomething(p.name) {
		texts = nil
	}
	for _, text := range texts {
		if p.admits(float64(len(text))) && quoteJSON(text) != p.fallback {
			return quoteJSON(text)
		}
	}
	return "<a realistic " + cmp.Or(strings.Join(inputs.Words(p.name), " "), "value") + ">"
}

// namesSomething reports whether a value must exist or mean something where the
// test runs, so that the tester has to choose it.
func namesSomething(name string) bool {
	words := inputs.Words(name)
	return len(words) > 0 && strings.Contains(" id name key code text content body input source query message description path file reason ", " "+words[len(words)-1]+" ")
}

func (p param) isNumber() bool { return p.kind == "number" || p.kind == "integer" }

func (p param) admits(n float64) bool {
	return (p.low == nil || n > p.low.value || n == p.low.value && !p.low.exclusive) &&
		(p.high == nil || n < p.high.value || n == p.high.value && !p.high.exclusive)
}

// inside and outside return the whole steps on each side of a bound.
func (p param) inside(b *bound) float64 {
	if !b.exclusive {
		return b.value
	}
	return b.value - p.outward(b)
}

func (p param) outside(b *bound) float64 { return p.inside(b) + p.outward(b) }

func (p param) outward(b *bound) float64 {
	if b == p.low {
		return -1
	}
	return 1
}

// sized returns a value of the parameter that has a given size.
func (p param) sized(n float64) string {
	switch {
	case p.isNumber():
		return formatNumber(n)
	case p.kind == "array" && n == 0:
		return "[]"
	case p.kind == "array":
		return "<" + formatNumber(n) + " items>"
	case n == 0:
		return `""`
	}
	return "<" + formatNumber(n) + " characters>"
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// arguments writes the required parameters, or all, as an object. A change
// replaces a value, or with "" leaves it out.
func arguments(params []param, all bool, changes map[string]string) string {
	var pairs []string
	for _, p := range params {
		value, changed := changes[p.name]
		if !changed && (all || !p.optional) {
			value = p.sample()
		}
		if value != "" {
			pairs = append(pairs, quoteJSON(p.name)+": "+value)
		}
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
