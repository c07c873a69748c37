package code

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	reference = regexp.MustCompile(`@\(([^)]+)\)\.|#\(([^)]+)\)`)
	argument  = regexp.MustCompile(`\$(\d+|\*)`)
)

// Template reads text of assay's own, in which @(net/http).Get refers to a package and #(name) to a support declaration.
func Template(template string) Text {
	return Raw(template).expand(reference, func(found []string) any {
		if found[1] != "" {
			return Qualify(found[1], "")
		}
		return Support(found[2])
	})
}

// Expression is Template for an expression, whose shape it reads from the notation too.
func Expression(template string) Text {
	operand, isAddress := strings.CutPrefix(template, "&")
	switch {
	case isAddress:
		return Address(Expression(operand))
	case strings.HasPrefix(template, "func("):
		return Template(template).As(Function)
	case strings.HasSuffix(template, "}"):
		return Template(template).As(Composite)
	}
	return Template(template)
}

// Fill puts args in place of $0, $1 and so on, and rest in place of $*.
func Fill(template Text, args []Text, rest Text) Text {
	return template.expand(argument, func(found []string) any {
		if i, err := strconv.Atoi(found[1]); err == nil {
			return args[i]
		}
		return rest
	})
}

// Rest is the index that Split gives for $*.
const Rest = -1

// Split returns the arguments that a template takes, in order, and the texts around them.
func Split(template Text) (texts []Text, indexes []int) {
	texts = []Text{{}}
	for _, p := range template.parts {
		last := &texts[len(texts)-1]
		if p.kind != verbatim {
			*last = Cat(*last, Text{parts: []part{p}})
			continue
		}
		around := argument.Split(p.text, -1)
		*last = Cat(*last, around[0])
		for i, found := range argument.FindAllString(p.text, -1) {
			index, err := strconv.Atoi(found[1:])
			if err != nil {
				index = Rest
			}
			texts, indexes = append(texts, Raw(around[i+1])), append(indexes, index)
		}
	}
	return texts, indexes
}

// Replace returns a template with one mark in it replaced.
func Replace(template Text, mark, text string) Text {
	return template.expand(regexp.MustCompile(regexp.QuoteMeta(mark)), func([]string) any { return text })
}
