package naming

import (
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

var (
	// givers begin the name of a function, whose rest says what it returns.
	givers = strings.Fields(`get find load read fetch make create build new to as compute calculate generate list
		lookup extract collect default current`)
	// doers are the other verbs that are known to begin a name.
	doers = strings.Fields(`add append apply check clean clear clone close combine compare compile convert copy count decode
		decrypt delete describe encode encrypt escape expand export fill filter flatten format group highlight import insert join map mask
		merge move normalize open pad parse pick prepare print push quote register remove rename render replace reset resolve
		reverse rewrite run sanitize save select send serialize set shorten show sort split start stop strip suggest switch
		transform translate trim truncate unescape update validate wrap write
		archive assign attach cancel configure connect detach disable disconnect dispatch download drop emit enable ensure finish flush
		handle hide initialize install mark notify process prune publish purge record refresh restore schedule sign store submit
		subscribe sync toggle track unsubscribe upload verify`)
	means        = strings.Fields("id key ctx context req request cur cursor conn connection db client session options opts config")
	prepositions = strings.Fields("by from with without for to into of in on at if and or as")
)

// purpose words what a function's own name promises, as "returns the default config", or returns "".
// It stands in for an outcome that is too large for a name.
func purpose(c *plan.Callable) string {
	words := inputs.Words(c.Name)
	if len(words) == 0 || c.Form == plan.Constructor {
		return ""
	}
	verb, rest := words[0], words[1:]
	noun := rest
	if at := slices.IndexFunc(rest, func(word string) bool { return slices.Contains(prepositions, word) }); at >= 0 {
		noun = rest[:at]
	}
	readsOnly := c.Form == plan.Getter || c.Reads && len(c.Params) == 0
	switch {
	case c.Name == "Error":
		return returns + " its message"
	case slices.Contains([]string{"String", "toString", "__str__", "__repr__"}, c.Name):
		return returns + " its text"
	case slices.Contains(givers, verb) && len(noun) > 0 && !c.Void:
		if verb == "default" || verb == "current" {
			noun = words
		}
		return returns + " the " + strings.Join(noun, " ")
	case slices.Contains(givers, verb):
		return ""
	case slices.Contains(doers, verb) && c.Form != plan.Getter:
		if len(rest) == 0 && (len(c.Params) == 0 || !inputs.IsVague(c.Params[0].Name) && !isActedOn(c.Params[0].Name)) {
			return ""
		}
		return strings.TrimSpace(english.ThirdPerson(verb) + " " + objectOf(c, noun, rest))
	case readsOnly && !slices.Contains([]string{"is", "has", "can", "should"}, verb):
		return returns + " the " + strings.Join(words, " ")
	}
	return ""
}

// objectOf says what a verb acts on: the noun that follows it in a name, or else the first parameter.
func objectOf(c *plan.Callable, noun, rest []string) string {
	if len(noun) > 0 {
		return "the " + strings.Join(rest, " ")
	}
	object := "its input"
	if len(c.Params) > 0 && isActedOn(c.Params[0].Name) {
		object = "the " + strings.Join(inputs.Words(c.Params[0].Name), " ")
	}
	if len(rest) > 0 {
		return strings.Join(rest, " ")
	}
	return object
}

// isActedOn reports whether a parameter may be what its function's verb acts on, and not just the means to find that.
func isActedOn(name string) bool {
	words := inputs.Words(name)
	return !inputs.IsVague(name) && !slices.Contains(means, words[len(words)-1])
}
