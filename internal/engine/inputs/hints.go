package inputs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// hint holds realistic values for the parameters whose names have one of its words.
type hint struct {
	words   string
	strings []string
	numbers []float64
}

var (
	// formal names call for a text of a certain form, so their hints outrank what the project's code
	// suggests. That also keeps real hosts and credentials out of tests.
	formal = hintsOf("email url baseurl host ip uuid password token apikey date day time")
	// coded names hold numbers of which only some mean anything.
	coded = hintsOf("status port year")
	// counting names hold whole numbers.
	counting = hintsOf("count size index id port year month day bytes precision")
	// malformed are the samples that lack their form on purpose.
	malformed = []string{"not-an-email", "://no-scheme"}
	// unbounded names hold numbers that are large by nature.
	unbounded = hintsOf("time ms bytes size id duration price max min offset")
	// greatest holds the numbers past which a name makes no sense, even as a mistake.
	greatest = map[string]float64{
		"month": 13, "day": 32, "hour": 25, "minute": 61, "year": 10000, "age": 200, "port": 70000, "percent": 1000, "days": 40000,
	}
	// vague names say nothing of their values.
	vague = strings.Fields(`s str string v val value x y z a b c arg args param item elem element obj object data kwarg
		other left right got want expected actual result res out in it t k e p q r m n w f fn func list arr array`)
	// people are the words that show a name to be a person's.
	people = strings.Fields("user person people customer author member employee contact student account profile greet greeting hello owner")
	// questions begin the names of flags.
	questions = strings.Fields("is has can should")
	// asides follow a word without changing what it names.
	asides = strings.Fields("to of for or by with on override default option setting filter set map new old raw only")
	// verbs begin the names of functions, whose results the rest describes.
	verbs = strings.Fields("get find load read fetch make create build new to as or throw by async sync")
)

func hintsOf(words string) (found []*hint) {
	for word := range strings.FieldsSeq(words) {
		found = append(found, findHint(word))
	}
	return found
}

// Hosts and addresses are reserved ones, so that no test can name a real machine.
var hints = []hint{
	{"email mail recipient sender", []string{"ada@example.test", "grace@example.test", "Ada.Lovelace+news@Example.test", "not-an-email"}, nil},
	{"url uri href link", []string{"https://example.test/docs", "https://api.example.test", "http://example.test:8080/a/b?q=1#top", "/docs/intro", "://no-scheme"}, nil},
	{"baseurl apiurl serverurl siteurl endpoint origin", []string{"https://example.test", "https://api.example.test", "http://example.test:8080/app/", "://no-scheme"}, nil},
	{"host hostname domain server", []string{"example.test", "api.example.test", "example.test:8080"}, nil},
	{"ip addr", []string{"192.0.2.1", "192.0.2.10:8080", "2001:db8::1", "192.0.2.0/24"}, nil},
	{"address street", []string{"12 Main Street", "ada@example.test", "192.0.2.1"}, nil},
	{"port", []string{"8080"}, []float64{8080, 443}},
	{"path file filename filepath pathname src dst dest", []string{"notes.txt", "docs/readme.md", "src/app/main.ts", "/srv/app/config.json"}, nil},
	{"dir directory folder root cwd workdir basepath rootpath dirpath directorypath folderpath projectpath repopath", []string{"docs", "src/app", "/srv/app"}, nil},
	{"ext extension", []string{".txt", ".json", "md"}, nil},
	{"name", []string{"alpha", "beta", "gamma", "user_name"}, nil},
	{"author owner customer person fullname displayname nickname", []string{"Ada", "Grace", "Ada Lovelace"}, nil},
	{"firstname givenname", []string{"Ada", "Grace"}, nil},
	{"lastname surname familyname", []string{"Lovelace", "Hopper"}, nil},
	{"home homedir", []string{"/home/ada", "/home/grace"}, nil},
	{"useragent agent ua", []string{"Mozilla/5.0", "curl/8.5.0"}, nil},
	{"contenttype mimetype mediatype mime", []string{"application/json", "text/html; charset=utf-8", "image/png"}, nil},
	{"timezone tz", []string{"UTC", "Europe/Oslo"}, nil},
	{"sql statement", []string{"SELECT * FROM users", "DELETE FROM users WHERE id = 1"}, nil},
	{"sha commit digest checksum", []string{"a1b2c3d", "e4f5a6b", "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"}, nil},
	{"command cmd", []string{"echo hello", "ls -l"}, nil},
	{"remote", []string{"origin", "upstream", "git@example.test:ada/notes.git"}, nil},
	{"branch", []string{"main", "feature/login"}, nil},
	{"apikey secretkey accesskey privatekey", []string{"test-api-key", "other-api-key"}, nil},
	{"user username login account", []string{"ada", "grace"}, nil},
	{"password passwd secret", []string{"correct-horse-9", "Tr1cky!Pass", "short"}, nil},
	{"token auth", []string{"test-token", "other-token", "Bearer test-token"}, nil},
	{"id", []string{"id-1", "id-2", "42", "123e4567-e89b-42d3-a456-426614174000"}, []float64{1, 2, 42}},
	{"uuid guid", []string{"123e4567-e89b-42d3-a456-426614174000"}, nil},
	{"key field attr property prop", []string{"foo", "bar", "user.name"}, nil},
	{"title subject label heading", []string{"Weekly report", "Release notes"}, nil},
	{"reason error err cause", []string{"something went wrong", "not found"}, nil},
	{"message msg description comment note summary", []string{"hello world", "all done"}, nil},
	{"text sentence content body line input source", []string{"hello world", "The quick brown fox.", "Lunch with @ada", "Back to #work", "one\ntwo\n", "a,b,c\n1,2,3\n"}, nil},
	{"word term", []string{"apple", "banana", "Cherry"}, nil},
	{"slug tag category topic", []string{"news", "sports", "release-notes"}, nil},
	{"json payload raw", []string{`{"name":"Ada"}`, `[1,2,3]`, `{}`}, nil},
	{"html xml markup", []string{"<p>Hello <b>world</b></p>", `<a href="/docs">Docs &amp; more</a>`}, nil},
	{"query search", []string{"shoes", "a=1&b=2"}, nil},
	{"version ver v release", []string{"1.2.3", "2.0.0", "v1.2.3", "1.0.0-beta.1", "1.2.3+build.5", "1.2"}, nil},
	{"range", []string{"1-5", ">=1.2.0", "1..10"}, nil},
	{"date birthday deadline due expires expiry expiration", []string{"2024-03-15", "2024-12-31", "2024-02-29"}, nil},
	{"day", []string{"2024-03-15", "2024-12-31", "2024-02-29"}, []float64{15, 1, 28}},
	{"time timestamp datetime at when now since until", []string{"2024-03-15T10:30:00Z", "2024-06-01T08:00:00Z", "2024-12-31T23:59:59Z", "10:30"}, []float64{1710498600, 60}},
	{"duration interval timeout delay ttl seconds secs", []string{"30s", "5m", "1h30m", "2 days"}, []float64{30, 90, 3600}},
	{"ms millis milliseconds", nil, []float64{1000, 250, 60000}},
	{"year", nil, []float64{2024, 2023, 2000, 1900}},
	{"month", []string{"March"}, []float64{3, 12, 2}},
	{"hour", nil, []float64{10, 23}},
	{"minute", nil, []float64{30, 59}},
	{"age", nil, []float64{30, 17, 65}},
	{"color colour", []string{"#ff8800", "red", "#fff"}, nil},
	{"hex", []string{"ff", "0x1f", "c0ffee"}, nil},
	{"phone tel", []string{"+1 202 555 0100", "202-555-0199"}, nil},
	{"currency", []string{"USD", "EUR"}, nil},
	{"country region", []string{"US", "DE"}, nil},
	{"locale lang language", []string{"en", "de", "en-US"}, nil},
	{"city", []string{"Paris", "Oslo"}, nil},
	{"zip postcode", []string{"10001", "94105"}, nil},
	{"sku code", []string{"A-100", "B-200"}, []float64{200, 404}},
	{"status", []string{"active", "pending"}, []float64{200, 404, 500}},
	{"method verb", []string{"GET", "POST"}, nil},
	{"role", []string{"admin", "member"}, nil},
	{"sep separator delimiter delim", []string{",", "-", " "}, nil},
	{"prefix", []string{"pre", "hello"}, nil},
	{"suffix", []string{"...", "world"}, nil},
	{"char ch letter", []string{"a", "Z", "7", " "}, nil},
	{"pattern regex glob", []string{"a.c", "*.txt", "^hello"}, nil},
	{"encoding charset", []string{"utf-8", "ascii"}, nil},
	{"price amount total cost balance subtotal cents salary", []string{"19.99"}, []float64{100, 250, 19.99, 5000}},
	{"rate ratio factor probability discount fraction", nil, []float64{0.25, 0.5, 10, 20}},
	{"percent percentage pct", nil, []float64{20, 50, 100}},
	{"count quantity qty n times attempts retries", nil, []float64{2, 3, 1}},
	{"size length len width height limit capacity", nil, []float64{10, 4, 2, 80}},
	{"bytes", nil, []float64{2048, 500, 3000000}},
	{"index idx i offset pos position page", nil, []float64{1, 2}},
	{"min low lo lower start from begin first", nil, []float64{1, 2}},
	{"max high hi upper end stop to last", nil, []float64{10, 20}},
	{"precision digits ndigits places decimals", nil, []float64{2, 1, 3}},
}

// General samples serve every parameter, after those that its name suggests.
var (
	generalStrings = []string{
		"hello", "world", "hello world", "Hello World", "abc", "a", "42", "3.14", "-7", "1.2.3", "user_name", "userName",
		"HTTPServer", "kebab-case", "a,b,c", "key=value", "  padded  ", " ", "one\ntwo", "a\tb", "café", "日本語", `say "hi"`, stockTimes[0],
	}
	generalNumbers = []float64{5, 3, 2, 1, 10, 42, 100, 1.5, 0.5, 1000, 1234567, 12.345}
	stockTimes     = []string{"2024-03-15T10:30:00Z", "2024-06-01T08:00:00Z", "2023-12-31T23:59:59Z", "2024-02-29T00:00:00Z"}
	stockPatterns  = []string{"[a-z]+", `\d+`, "^hello"}
)

var hintByWord = func() map[string]*hint {
	index := map[string]*hint{}
	for i, h := range hints {
		for word := range strings.FieldsSeq(h.words) {
			index[word] = &hints[i]
		}
	}
	return index
}()

// noHint is that of every name that suggests nothing.
var noHint = &hint{}

func stockStrings() []string {
	all := slices.Clone(generalStrings)
	for _, h := range hints {
		all = append(all, h.strings...)
	}
	return all
}

// hintFor returns the hint for a name. Its last word says most: a userEmail is an email.
func hintFor(name string) *hint {
	h, known := hintByName.Load(name)
	if !known {
		h, _ = hintByName.LoadOrStore(name, findHint(name))
	}
	return h.(*hint)
}

// These remember hintFor and IsVague, which pricing a plan asks for each value in it.
var hintByName, vagueByName sync.Map

func findHint(name string) *hint {
	words := Words(name)
	if slices.Contains(words, "read") && slices.Contains(words, "file") {
		// What comes of that is no file's name.
		return hintByWord["content"]
	}
	for i, word := range slices.Backward(words) {
		// Two words may mean more than the last alone: an apiKey is no key of a map.
		pair := strings.Join(words[max(i-1, 0):i+1], "")
		if h := cmp.Or(hintByWord[pair], hintByWord[word], hintByWord[Singular(word)]); h != nil {
			if h.numbers == nil && !slices.Contains(keepForm, h) && namesAnotherThing(words[i+1:]) {
				break
			}
			return h
		}
	}
	return noHint
}

// keepForm are the hints that hold whatever word follows theirs.
var keepForm = []*hint{
	hintByWord["url"], hintByWord["date"], hintByWord["path"], hintByWord["dir"],
	hintByWord["version"], hintByWord["json"], hintByWord["html"], hintByWord["password"],
}

// namesAnotherThing reports whether the words after one make a name mean something else: a tagAlbum is an album, and a tagToAdd a tag.
func namesAnotherThing(after []string) bool {
	return len(after) > 0 && !slices.Contains(vague, Singular(after[0])) && !slices.Contains(asides, after[0])
}

// placeholders returns texts that say what they stand for, as a person writes where any will do.
// A name that is too vague for that has none.
func placeholders(name string) []string {
	words := slices.DeleteFunc(Words(lastWord(name)), func(word string) bool { return slices.Contains(verbs, word) })
	if len(words) == 0 || len(words) == 1 && (len(words[0]) < 3 || slices.Contains(vague, Singular(words[0]))) {
		return nil
	}
	noun := strings.Join(words[max(len(words)-2, 0):], "-")
	return []string{"test-" + noun, "other-" + noun}
}

// IsVague reports whether a name has no placeholders.
func IsVague(name string) bool {
	is, known := vagueByName.Load(name)
	if !known {
		is, _ = vagueByName.LoadOrStore(name, placeholders(name) == nil)
	}
	return is.(bool)
}

// Suggested returns the realistic values that a parameter's name calls to mind.
func Suggested(name string) (texts []string, numbers []float64) {
	for _, word := range slices.Backward(Words(name)) {
		if h, ok := hintByWord[word]; ok {
			return h.strings, h.numbers
		}
	}
	return nil, nil
}

// Words splits an identifier into its lower-case words, without digits.
func Words(name string) []string {
	var words []string
	var word []rune
	flush := func() {
		if len(word) > 0 {
			words, word = append(words, strings.ToLower(string(word))), nil
		}
	}
	for _, r := range name {
		if !unicode.IsLetter(r) {
			flush()
			continue
		}
		if unicode.IsUpper(r) && len(word) > 0 && unicode.IsLower(word[len(word)-1]) {
			flush()
		}
		word = append(word, r)
	}
	flush()
	return words
}

var (
	hissingPlural = regexp.MustCompile(`(?:x|[^a]ch|sh|ss)es$`)
	endsInIE      = regexp.MustCompile(`(?i)(?:cook|mov|calor)ies$`)
)

// Singular returns what to call an item of a collection.
func Singular(name string) string {
	if stem, ok := strings.CutSuffix(name, "ies"); ok && len(stem) > 2 && !endsInIE.MatchString(name) {
		return stem + "y"
	}
	if strings.HasSuffix(name, "es") && hissingPlural.MatchString(name) {
		return strings.TrimSuffix(name, "es")
	}
	if len(name) > 2 && !strings.HasSuffix(name, "ss") && !strings.HasSuffix(name, "us") {
		return strings.TrimSuffix(name, "s")
	}
	return name
}

// lastWord returns a type's name without its package and its type arguments.
func lastWord(name string) string {
	name, _, _ = strings.Cut(name, "[")
	name, _, _ = strings.Cut(name, "<")
	return name[strings.LastIndexAny(name, ".:/#*")+1:]
}

func lowerFirst(name string) string {
	if name == "" {
		return "value"
	}
	runes := []rune(name)
	runes[0] = unicode.ToLower(runes[0])
	return string(runes)
}
