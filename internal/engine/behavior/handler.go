package behavior

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/behavior/adapters"
	"assay/internal/engine/behavior/adapters/mcp"
	"assay/internal/engine/behavior/schema"
	"assay/internal/engine/behavior/sketch"
)

// refusal is an error that a handler gives on purpose. Its condition is source
// text, or "" where that would say nothing.
type refusal struct{ condition, message string }

var (
	errorMaker = regexp.MustCompile(`Error|^New$`)
	passedOn   = regexp.MustCompile(`^(!ok|err != nil)$`)
)

// refusals lists the errors that a function raises or returns with a message.
func refusals(function *sketch.Expr) []refusal {
	var found []refusal
	var visit func(e *sketch.Expr, condition string)
	visit = func(root *sketch.Expr, condition string) {
		root.Walk(func(e *sketch.Expr) bool {
			switch {
			case e.Is(sketch.If) && e != root:
				visit(e, passedOn.ReplaceAllString(e.Source, ""))
			case e.Is(sketch.Raise) || e.Is(sketch.Return) && isFailure(e):
				if text := longestText(e, 0); text != nil {
					found = append(found, refusal{condition, text.Text})
				}
			default:
				return true
			}
			return false
		})
	}
	visit(function, "")
	return found
}

func isFailure(result *sketch.Expr) (failure bool) {
	result.Walk(func(e *sketch.Expr) bool {
		failure = failure || mcp.IsErrorResult(e) ||
			e.Is(sketch.Call) && errorMaker.MatchString(e.Text) && (e.Text != "New" || e.Of.Is(sketch.Name, "errors"))
		return !failure
	})
	return failure
}

// replies lists the sentences that a function returns when it succeeds.
func replies(function *sketch.Expr) (texts []string) {
	function.Walk(func(e *sketch.Expr) bool {
		if e.Is(sketch.Return) && !isFailure(e) {
			if text := longestText(e, 0); text != nil && !slices.Contains(texts, text.Text) {
				texts = append(texts, text.Text)
			}
		}
		return !e.Is(sketch.Return)
	})
	return texts
}

// longestText returns the longest string of several words in an expression, or
// nil. It follows names and calls to the given depth.
func longestText(root *sketch.Expr, depth int) (longest *sketch.Expr) {
	root.Walk(func(e *sketch.Expr) bool {
		if e.Is(sketch.Raise) || e != root && e.Is(sketch.Return) && isFailure(e) {
			return e == root
		}
		text := e.Resolve()
		if callee := e.Callee(); depth > 0 && callee != nil {
			text = longestText(callee, depth-1)
		}
		if text.Is(sketch.Text) && strings.Contains(strings.TrimSpace(text.Text), " ") {
			if text = text.Expanded(); longest == nil || len(text.Text) > len(longest.Text) {
				longest = text
			}
		}
		return true
	})
	return longest
}

var (
	docSection = regexp.MustCompile(`(?m)^\s*(@\w+|:param|:returns?|:raises|>>>|(Args|Arguments|Parameters|Returns|Raises|Examples?):?\s*$)`)
	docParam   = regexp.MustCompile(`(?m)^\s*(?:@param\s+(?:\{[^}]*\}\s*)?\[?(\w+)\]?\s+(?:- )?|:param\s+(?:\w+\s+)?(\w+):\s*|(\w+)(?:\s*\([^)]*\))?:[ \t]+)(\S.*)$`)
)

// summary returns a doc comment without its sections on parameters and results.
func summary(doc string) string {
	if at := docSection.FindStringIndex(doc); at != nil {
		doc = doc[:at[0]]
	}
	return strings.TrimSpace(doc)
}

// signature returns the parameters that a function's caller supplies.
func signature(function *sketch.Expr) []schema.Param {
	docs := map[string]string{}
	for _, match := range docParam.FindAllStringSubmatch(function.Doc, -1) {
		docs[match[1]+match[2]+match[3]] = match[4]
	}
	var params []schema.Param
	for _, field := range function.Fields {
		if mcp.IsSupplied(field.Type) || field.Key == "..." {
			continue
		}
		field.Doc += docs[field.Key]
		params = append(params, adapters.Schemas.Declared(field))
	}
	return params
}
