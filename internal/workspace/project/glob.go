package project

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// globExpr translates a pattern as JavaScript runners read it, with braces and
// extended groups such as ?(x) and +(a|b), into a regular expression. A negated
// group matches any name.
func globExpr(glob string) string {
	var out strings.Builder
	var closers []string
	for i := 0; i < len(glob); i++ {
		c, rest := glob[i], glob[i:]
		switch {
		case strings.HasPrefix(rest, "!(") && strings.Contains(rest, ")"):
			out.WriteString(`[^/]*`)
			i += strings.Index(rest, ")")
		case len(rest) > 1 && rest[1] == '(' && strings.IndexByte("?*+@", c) >= 0:
			out.WriteString("(?:")
			closers = append(closers, ")"+strings.Trim(string(c), "@"))
			i++
		case c == '{' || c == '(':
			out.WriteString("(?:")
			closers = append(closers, ")")
		case (c == '}' || c == ')') && len(closers) > 0:
			out.WriteString(closers[len(closers)-1])
			closers = closers[:len(closers)-1]
		case (c == ',' || c == '|') && len(closers) > 0:
			out.WriteByte('|')
		case strings.HasPrefix(rest, "**/"):
			out.WriteString(`(?:.*/)?`)
			i += 2
		case rest == "**":
			out.WriteString(`.*`)
			i++
		case c == '*':
			out.WriteString(`[^/]*`)
		case c == '?':
			out.WriteString(`[^/]`)
		case c == '[' && strings.Index(rest, "]") > 1:
			end := strings.Index(rest, "]")
			out.WriteString(strings.Replace(rest[:end+1], "[!", "[^", 1))
			i += end
		default:
			out.WriteString(regexp.QuoteMeta(rest[:1]))
		}
	}
	return "^" + out.String() + "$"
}

// compileAll leaves out what Go cannot compile, such as a look-ahead.
func compileAll(exprs, globs []string) (compiled []*regexp.Regexp) {
	for _, glob := range globs {
		exprs = append(slices.Clip(exprs), globExpr("/"+glob))
	}
	for _, expr := range exprs {
		if re, err := regexp.Compile(expr); err == nil {
			compiled = append(compiled, re)
		}
	}
	return compiled
}

var (
	optionalGroup = regexp.MustCompile(`[?*]\([^()]*\)`)
	choice        = regexp.MustCompile(`[+@]?\(([^()|]*)[^()]*\)|\{([^{},]*)[^{}]*\}|\[(\w)[^\]]*\]`)
)

// globExample makes a path that a pattern matches, with stem in its name.
func globExample(glob, stem string) string {
	glob = choice.ReplaceAllString(optionalGroup.ReplaceAllString(glob, ""), "$1$2$3")
	dir, name := path.Split(strings.ReplaceAll(glob, "**/", ""))
	return strings.ReplaceAll(dir, "*", "unit") + strings.ReplaceAll(strings.Replace(name, "*", stem, 1), "*", "")
}
