package naming

import (
	"regexp"
	"strings"

	"assay/internal/engine/inputs"
)

// A rule puts one form of condition into words. The forms are those that the
// languages share, or nearly; any other condition is simply not used in a name.
type rule struct {
	form *regexp.Regexp
	// holds and fails are templates over the form's groups.
	holds, fails string
}

func newRule(form, holds, fails string) rule {
	form = strings.NewReplacer(
		"SUBJECT", `(?P<s>[A-Za-z_$][\w$.]*)`,
		"LENGTH", `(?:len\((?P<a>[A-Za-z_][\w.]*)\)|(?P<b>[A-Za-z_$][\w$.]*)\.(?:length|size))`,
		"OPERAND", `(?P<o>-?[\w$.]{1,24}|b?"[^"]{0,24}"|b?'[^']{0,24}')`,
		"EQUALS", `(?:===?|is)`,
	).Replace(form)
	return rule{regexp.MustCompile("^" + form + "$"), holds, fails}
}

var rules = []rule{
	newRule(`LENGTH (?:EQUALS 0|<= 0|< 1)`, "$a$b is empty", "$a$b is not empty"),
	newRule(`LENGTH(?: > 0| >= 1)?`, "$a$b is not empty", "$a$b is empty"),
	newRule(`LENGTH EQUALS OPERAND`, "$a$b has length $o", "$a$b does not have length $o"),
	newRule(`LENGTH > OPERAND`, "$a$b is longer than $o", "$a$b is no longer than $o"),
	newRule(`LENGTH >= OPERAND`, "$a$b is at least $o long", "$a$b is shorter than $o"),
	newRule(`LENGTH < OPERAND`, "$a$b is shorter than $o", "$a$b is at least $o long"),
	newRule(`LENGTH <= OPERAND`, "$a$b is no longer than $o", "$a$b is longer than $o"),
	newRule(`typeof SUBJECT EQUALS ["'](?P<o>\w+)["']`, "$s is of type $o", "$s is not of type $o"),
	newRule(`SUBJECT EQUALS (?:""|'')`, "$s is empty", "$s is not empty"),
	newRule(`SUBJECT EQUALS OPERAND`, "$s is $o", "$s is not $o"),
	newRule(`SUBJECT < 0`, "$s is negative", "$s is not negative"),
	newRule(`SUBJECT >= 0`, "$s is not negative", "$s is negative"),
	newRule(`SUBJECT > 0`, "$s is positive", "$s is not positive"),
	newRule(`SUBJECT <= 0`, "$s is not positive", "$s is positive"),
	newRule(`SUBJECT < OPERAND`, "$s is under $o", "$s is at least $o"),
	newRule(`SUBJECT <= OPERAND`, "$s is at most $o", "$s is over $o"),
	newRule(`SUBJECT > OPERAND`, "$s is over $o", "$s is at most $o"),
	newRule(`SUBJECT >= OPERAND`, "$s is at least $o", "$s is under $o"),
	newRule(`SUBJECT\.starts[wW]ith\(OPERAND\)`, "$s starts with $o", "$s does not start with $o"),
	newRule(`\w+\.HasPrefix\(SUBJECT, OPERAND\)`, "$s starts with $o", "$s does not start with $o"),
	newRule(`SUBJECT\.ends[wW]ith\(OPERAND\)`, "$s ends with $o", "$s does not end with $o"),
	newRule(`\w+\.HasSuffix\(SUBJECT, OPERAND\)`, "$s ends with $o", "$s does not end with $o"),
	newRule(`SUBJECT\.(?:includes|has)\(OPERAND\)`, "$s has $o", "$s lacks $o"),
	newRule(`\w+\.Contains\(SUBJECT, OPERAND\)`, "$s has $o", "$s lacks $o"),
	newRule(`OPERAND in SUBJECT`, "$s has $o", "$s lacks $o"),
	newRule(`isinstance\(SUBJECT, OPERAND\)`, "$s is of type $o", "$s is not of type $o"),
	newRule(`SUBJECT instanceof OPERAND`, "$s is of type $o", "$s is not of type $o"),
	newRule(`Array\.isArray\(SUBJECT\)`, "$s is an array", "$s is not an array"),
	newRule(`(?:\w+\.)?[iI]s[nN]a[nN]\(SUBJECT\)`, "$s is NaN", "$s is not NaN"),
	newRule(`(?:\w+\.)?[iI]s_?(?P<w>[A-Za-z_]{3,20})\(SUBJECT\)`, "$s is $w", "$s is not $w"),
	newRule(`SUBJECT\.[iI]s_?(?P<w>[A-Za-z_]{3,20})(?:\(\))?`, "$s is $w", "$s is not $w"),
	newRule(`(?P<o>\w{4,24})\.(?:test|match|fullmatch|MatchString)\(SUBJECT\)`, "$s matches $o", "$s does not match $o"),
	newRule(`SUBJECT`, "$s is set", "$s is not set"),
}

var (
	ownerPrefix = regexp.MustCompile(`\b(?:self|this)\.[_#]*`)
	notPrefix   = regexp.MustCompile(`^(?:!|not )`)
	negations   = strings.NewReplacer(" !== ", " === ", " != ", " == ", " is not ", " is ", " not in ", " in ")
)

// clause is a condition in words.
type clause struct {
	text, subject, operand string
	// bare marks a test of truthiness, which says least.
	bare bool
}

// inWords returns a source condition, with the given outcome, as a clause.
func inWords(condition string, holds bool) (clause, bool) {
	condition = ownerPrefix.ReplaceAllString(strings.ReplaceAll(strings.Join(strings.Fields(condition), " "), "?.", "."), "")
	for {
		if not := notPrefix.FindString(condition); not != "" {
			condition, holds = condition[len(not):], !holds
		} else if strings.HasPrefix(condition, "(") && strings.HasSuffix(condition, ")") {
			condition = condition[1 : len(condition)-1]
		} else {
			break
		}
	}
	if at := strings.IndexAny(condition+`"`, `"'`); negations.Replace(condition[:at]) != condition[:at] || strings.Contains(condition, `" not in `) {
		condition, holds = negations.Replace(condition), !holds
	}
	for i, r := range rules {
		match := r.form.FindStringSubmatchIndex(condition)
		if match == nil {
			continue
		}
		expand := func(template string) string { return string(r.form.ExpandString(nil, template, condition, match)) }
		template := r.fails
		if holds {
			template = r.holds
		}
		template = strings.ReplaceAll(template, "$w", strings.Join(inputs.Words(expand("$w")), " "))
		return clause{text: expand(template), subject: expand("$s$a$b"), operand: expand("$o"), bare: i == len(rules)-1}, true
	}
	return clause{}, false
}
