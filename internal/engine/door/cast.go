package door

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// A scene's values are chosen so that a reader can tell whose they are: each row has its own, and a request brings new ones.

// newcomer is the position, after those of a table's rows, of the values that a request brings.
const newcomer = limits.TableRows

// The texts are not in alphabetical order, so that a sorted list differs from one in the order of storing.
// The domain is reserved, and unlike the other reserved ones it passes validators.
var (
	people  = []string{"Grace", "Ada", "Edsger", "Barbara"}
	byWords = []struct {
		words string
		texts []string
	}{
		{"email mail", []string{"grace@example.com", "ada@example.com", "edsger@example.com", "barbara@example.com"}},
		{"username login handle nickname recipient", []string{"grace", "ada", "edsger", "barbara"}},
		{"firstname givenname", people},
		{"lastname surname familyname", []string{"Hopper", "Lovelace", "Dijkstra", "Liskov"}},
		{"fullname displayname author owner customer", []string{"Grace Hopper", "Ada Lovelace", "Edsger Dijkstra", "Barbara Liskov"}},
		{"title subject heading headline", []string{"Weekly report", "Release notes", "Team photo", "Travel plans"}},
		{"slug", []string{"weekly-report", "release-notes", "team-photo", "travel-plans"}},
		{"bio about", []string{"Writes compilers", "Likes engines", "Draws graphs", "Designs types"}},
		{"description summary detail note", []string{"What happened this week", "Changes since spring", "Taken on the roof", "Where to go next"}},
		{"body content text message post comment", []string{"Lunch is ready", "Back at noon", "Good night all", "See you tomorrow"}},
		{"url link href image avatar website", []string{"https://example.com/one", "https://example.com/two", "https://example.com/three", "https://example.com/new"}},
		{"q query search term keyword", []string{"report", "notes", "photo", "plans"}},
		{"next redirect returnto", []string{"/about", "/help", "/terms", "/settings"}},
		{"sort sortby orderby", []string{"title", "date", "id", "name"}},
		{"direction sortorder", []string{"asc", "desc", "desc", "asc"}},
		{"children", []string{"Hello there", "Good morning", "Welcome back", "See you soon"}},
		{"placeholder caption", []string{"Your full name", "Your town", "Your job", "Your team"}},
		{"provider", []string{"google", "github", "apple", "google"}},
		{"tag category topic", []string{"news", "art", "sport", "travel"}},
	}
	// madeUp holds the beginnings of the texts for a name that says nothing.
	madeUp  = []string{"some ", "another ", "third ", "new "}
	hashes  = []string{"3f9a1c52", "b72e0519", "c41d88e3", "e60b7a94"}
	numbers = []float64{5, 3, 8, 2}
	// issued holds the times in a token's claims, in seconds.
	issued = map[string]float64{"iat": 1_700_000_000, "nbf": 1_700_000_000, "exp": 4_100_000_000}
	times  = []string{"2024-03-15T10:30:00Z", "2024-06-01T08:00:00Z", "2024-01-20T16:45:00Z", "2024-09-09T12:00:00Z"}
)

const (
	password      = plan.Password
	newPassword   = "battery-staple-7"
	wrongPassword = "wrong-password-1"
	unknownUUID   = "00000000-0000-4000-8000-000000000000"
	// pastTime and futureTime are so on every day that a test will run.
	pastTime, futureTime = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
)

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(inputs.Words(name), func(word string) bool { return slices.Contains(words, word) })
}

func isMadeUp(text string) bool {
	return slices.ContainsFunc(madeUp, func(start string) bool { return strings.HasPrefix(text, start) })
}

// isMoment reports whether a number is a time in milliseconds, by its name. Those in snake case are as often in seconds.
func isMoment(name string) bool {
	return strings.HasSuffix(name, "edAt") || strings.HasSuffix(name, "Expires") || strings.HasSuffix(name, "xpiresAt")
}

func isPassword(name string) bool { return hasWord(name, "password", "passwd") && !isSecret(name) }

// isSecret reports whether a column holds what no reader would make up.
func isSecret(name string) bool {
	return hasWord(name, "hash", "hashed", "token", "jwt", "secret", "salt", "key")
}

// textsFor returns the texts that suit a name, or nil. owner is the noun of the row or the request that has it.
func textsFor(name, owner string) []string {
	if name == "error" || owner == "error" && name == "message" {
		return []string{"That is too short", "That is taken", "That is too long", "That is not allowed"}
	}
	if hasWord(name, "mime", "mimetype") && hasWord(owner, "icon", "image", "avatar", "photo") {
		return []string{"image/png", "image/jpeg", "image/gif", "image/webp"}
	}
	if name == "order" {
		name = "direction"
	}
	words := inputs.Words(name)
	candidates := append([]string{strings.Join(words, "")}, words...)
	slices.Reverse(candidates[1:])
	for _, word := range candidates {
		for _, known := range byWords {
			if slices.Contains(strings.Fields(known.words), word) {
				return known.texts
			}
		}
	}
	switch {
	case name == "label" && owner != "option":
		return []string{"Full name", "Town", "Job title", "Team name"}
	case !hasWord(name, "name", "label"):
		return nil
	case owner == "", hasWord(owner+" "+name, "user", "person", "customer", "author", "member", "employee", "contact", "student", "account", "profile"):
		return people
	}
	return []string{"First " + owner, "Another " + owner, "Third " + owner, "New " + owner}
}

// cast returns the value that the nth of a table's rows, or a newcomer, has for a parameter.
func (s *Scene) cast(param plan.Param, owner string, nth int) (plan.Value, bool) {
	plain, ok := s.source.Usual(param, nth)
	if ok && plain.Type != nil && len(plain.Type.Samples) > 0 {
		plain, ok = s.source.Usual(param, nth%len(plain.Type.Samples))
	}
	if !ok || plain.Type == nil || len(plain.Type.Samples) > 0 || plain.Type.Kind == plan.Literal {
		// The type knows its values best.
		return plain, ok
	}
	wanted := plain
	known, suggested := inputs.Suggested(param.Name)
	shown := slices.DeleteFunc(s.source.Shown(param.Name), func(v plan.Value) bool { return v.Kind != plan.String || v.Text == "" })
	switch texts := textsFor(param.Name, owner); {
	case plain.Kind == plan.String && isPassword(param.Name):
		wanted = plan.Str(password)
		if hasWord(param.Name, "new") {
			wanted = plan.Str(newPassword)
		}
	case plain.Kind == plan.String && hasWord(param.Name, "hash", "checksum", "digest") && !hasWord(param.Name, "password"):
		wanted = plan.Str(hashes[nth])
	case plain.Kind == plan.String && isSecret(param.Name) && nth < newcomer:
		wanted = plan.Str("test-" + strings.Join(inputs.Words(param.Name), "-") + strings.TrimPrefix("-"+strconv.Itoa(nth+1), "-1"))
	case plain.Kind == plan.String && hasWord(param.Name, "token"):
		wanted = plan.Str("made-up-token")
	case plain.Kind == plan.String && texts != nil:
		wanted = plan.Str(texts[nth])
	case plain.Kind == plan.String && len(shown) > 0:
		wanted = shown[nth%newcomer%len(shown)]
	case plain.Kind == plan.String && known != nil:
		// The later ones are unusual on purpose.
		wanted = plan.Str(known[min(nth%2, len(known)-1)])
	case plain.Kind == plan.String:
		wanted = plan.Str(madeUp[nth] + strings.Join(inputs.Words(param.Name), " "))
	case plain.Kind == plan.Bytes && texts != nil:
		wanted = plan.Binary([]byte(texts[nth]))
	case plain.Kind == plan.Time:
		wanted = plan.Value{Kind: plan.Time, Text: times[nth]}
	case plain.Kind == plan.Bool:
		wanted = plan.Boolean(hasWord(param.Name, "active", "enabled"))
	case (plain.Kind == plan.Int || plain.Kind == plan.Float) && issued[param.Name] != 0:
		wanted = plan.Number(issued[param.Name])
	case (plain.Kind == plan.Int || plain.Kind == plan.Float) && isMoment(param.Name):
		moment, _ := time.Parse(time.RFC3339, times[nth]) // Each is well formed.
		wanted = plan.Integer(moment.UnixMilli())
	case (plain.Kind == plan.Int || plain.Kind == plan.Float) && (suggested == nil || hasWord(param.Name, "count", "quantity", "qty")):
		wanted = plan.Number(numbers[nth])
	case (plain.Kind == plan.Int || plain.Kind == plan.Float) && nth == newcomer:
		wanted = plan.Number(suggested[0])
	}
	if fitted, fits := s.source.Fitted(wanted, param); fits {
		return fitted, true
	}
	return plain, true
}

// unknown returns a value for a slot that no row has.
func (s *Scene) unknown(slot inputs.Slot) plan.Value {
	param := slot.Param
	v, _ := s.cast(param, "", newcomer)
	switch {
	case v.Kind == plan.Int, v.Kind == plan.Float, v.Kind == plan.String && len(v.Type.Samples) == 0 && hasWord(param.Name, "id", "pk"):
		v.Text = strconv.Itoa(limits.UnknownKey)
	case v.Kind == plan.String && len(v.Text) == len(unknownUUID) && strings.Count(v.Text, "-") == strings.Count(unknownUUID, "-"):
		v.Text = unknownUUID
	}
	return v
}
