package secrets

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func find(t *testing.T, files map[string]string) (*Set, string) {
	t.Helper()
	dir := testkit.Dir(t, files)
	testkit.Commit(t, dir)
	s, err := Find(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s, dir
}

func TestADecoyKeepsItsFilesFormAndNoneOfItsValues(t *testing.T) {
	// In a form, ~ stands for a made-up word.
	for name, c := range map[string]struct{ text, form string }{
		".env": {
			"\uFEFFAPI_KEY=hunter2\r\nexport DB_URL=\"postgres://hunter:hunter3@hunter/x\"\r\nDEBUG=true\r\n# OLD=hunter4\r\nBOTH=${API_KEY}\r\n",
			"\uFEFFAPI_KEY=~\r\nexport DB_URL=\"postgres://~:~@~/~\"\r\nDEBUG=true\r\n# ~=~\r\nBOTH=${API_KEY}\r\n",
		},
		".env.test":    {"KEY=hunter2\n", "KEY=~\n"},
		".env.cache":   {"KEY=hunter2\n", "KEY=~\n"},
		"keys.test":    {"hunter2\n", "~\n"},
		"config.ini":   {"[smtp]\npassword = hunter2\n", "[smtp]\npassword = ~\n"},
		"local.yaml":   {"db:\n  password: 'hunter2'\n  hosts:\n    - hunter3\n", "db:\n  password: '~'\n  hosts:\n    - ~\n"},
		"secrets.json": {`{"token": "hunter\n2", "pin": 4711, "on": true}`, `{"token": "~\n~", "pin": ~, "on": true}`},
		"token.txt":    {"hunter2:hunter3=\n", "~:~=\n"},
		"key.pem":      {"-----BEGIN KEY-----\nhunter2+/A==\n-----END KEY-----\n", "-----BEGIN KEY-----\n~+/~==\n-----END KEY-----\n"},
		"site.xml":     {`<db user="hunter2"><pass>hunter3</pass></db>`, `<db user="~"><pass>~</pass></db>`},
		"private/settings.py": {
			"import os\nA = {\"key\": os.getenv(\"API_KEY\", \"hunter2\")}\ndef b(): return f'hunter{A}'\n",
			"import os\nA = {\"key\": os.getenv(\"API_KEY\", \"~\")}\ndef b(): return f'~{A}'\n",
		},
		"local.js": {
			"import a from './a.js';\nconst b = require('b');\nexport default { 'key': `hunter2` };\n",
			"import a from './a.js';\nconst b = require('b');\nexport default { 'key': `~` };\n",
		},
		"local.go": {"package p\nimport \"os\"\nvar key = os.Getenv(\"API_KEY\") + `hunter2`\n", "package p\nimport \"os\"\nvar key = os.Getenv(\"API_KEY\") + `~`\n"},
		"pins.py":  {"PIN = 4711\nUP = parents[2], int(x, 16), chat(48392071)\n", "PIN = ~\nUP = parents[2], int(x, 16), chat(~)\n"},
		"env.ts":   {"// Generated (do not edit).\nexport const host = 'hunter2';\n", "// Generated (do not edit).\nexport const host = '~';\n"},
		"deep.js":  {"a = " + strings.Repeat("[", 100_000) + "'hunter2'" + strings.Repeat("]", 100_000), ""},
		"app.db":   {"SQLite\x00hunter2", ""},
	} {
		ignored, _, _ := strings.Cut(name, "/")
		s, dir := find(t, map[string]string{".gitignore": ignored, name: c.text})
		first, ok := s.Decoys()[filepath.Join(dir, name)]
		second := s.OtherDecoys()[filepath.Join(dir, name)]
		form := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(c.form), "~", `\w+`) + "$")
		if !ok || !form.Match(first) || !form.Match(second) || strings.Contains(string(first)+string(second), "hunter") {
			t.Errorf("%s: got %q and %q, want the form %q", name, first, second, c.form)
		}
		if c.form != "" && string(first) == string(second) {
			t.Errorf("%s: both decoys are %q", name, first)
		}
	}
}

func TestOnlyPrivateFilesGetDecoys(t *testing.T) {
	s, _ := find(t, map[string]string{
		".gitignore": "node_modules\ndist\nlib\ngo.work\n*_pb2.py\nenv\n", "tracked.json": `{"a": "value"}`, ".env.example": "A=value",
		"node_modules/a/.env": "A=value", "dist/app.js": "export const a = 'value'", "go.work": "use ./value",
		"lib/a.js": "exports.__esModule = true; exports.a = 'value'", "api_pb2.py": "A = 'value'", "env/pyvenv.cfg": "home = value",
	})
	if len(s.Decoys()) > 0 {
		t.Errorf("got decoys for %s", s.Names())
	}
}

func TestMadeCodeLosesItsCredentials(t *testing.T) {
	const code = `c([{key: "render"}]); f({baseUrl: "api/orders", primaryKey: "id"}); if (token === "keyword") g("token: "+longName+"");`
	s, dir := find(t, map[string]string{
		".gitignore": "dist\n.env\n.next\nnested\n", ".env": "MAPS=hunter2-inlined", "src/app.js": `f({baseUrl: "api/orders"}); render(keyword)`,
		"dist/app.js": code + `h("a hunter2-inlined", "hunt3-hunt4"); const apiKey: string = 'hunter3';`, "dist/a.json": `{"password": "hunter4"}`,
		".next/a.js": `token = "hunter5"`, "nested/.git/HEAD": "", "nested/keys.txt": "hunter6",
	})
	for _, decoys := range []map[string][]byte{s.Decoys(), s.OtherDecoys()} {
		app, data := string(decoys[filepath.Join(dir, "dist/app.js")]), string(decoys[filepath.Join(dir, "dist/a.json")])
		if keys := string(decoys[filepath.Join(dir, "nested/keys.txt")]); keys == "" || strings.Contains(keys, "hunter") {
			t.Errorf("the nested repository's file became %q", keys)
		}
		if !strings.HasPrefix(app, code) || !json.Valid([]byte(data)) || strings.Contains(app+data, "hunt") {
			t.Errorf("got %q and %q", app, data)
		}
	}
	if got, want := s.Withheld(), under(dir, []string{".git", ".next", "dist", "nested/.git"}); !slices.Equal(got, want) {
		t.Errorf("withheld %q, want %q", got, want)
	}
}

func TestMadeCodeKeepsOnlyTheWordsThatSomethingStates(t *testing.T) {
	// In a text, ~ stands for a secret.
	for name, text := range map[string]string{
		"dist/plain.js": "import a from 'tslibrary'; if (typeof a === 'function') define(b, 'ownName', 'utf8'); b.ownName = ['Order placed', '~'];",
		"dist/tight.js": "if(a)/['\"]/.test(b);c=d/2+\"~\"+e++/f(`~${{g:'~'}.g}~`)/h;/* it's ~~ */i=/[/'`]/,j='\\'~'",
		"dist/keyed.js": `start({"activeProvider": "placed", "~": "~"})`,
		"dist/table.js": "load('" + strings.Repeat("AAAB-AAC", 24) + "', '~')",
		"dist/view.jsx": "f(<p>it's\n</p>, '~', <a></a>, '~')",
		"dist/map.json": `{"~": ["placed ~"]}`,
		"out/api.py":    "# token ~~\nD = add(b'\\x04R\\x06userId')\nprint('placed', f'{D} ~')",
		"out/api.go":    "package api\nimport \"reflect\"\ntype A struct{ B int `json:\"omitempty\"` }\nvar c = f(\"placed\", `~`)",
	} {
		fill := strings.NewReplacer("~~", "hunter22", "~", "hunter22")
		s, dir := find(t, map[string]string{".gitignore": "dist\nout", "a.js": "say('Order was placed')", name: fill.Replace(text)})
		form := strings.NewReplacer("~~", "hunter22", "~", `[^aeiou\W]{8,12}`).Replace(regexp.QuoteMeta(text))
		first, second := s.Decoys()[filepath.Join(dir, name)], s.OtherDecoys()[filepath.Join(dir, name)]
		if form := regexp.MustCompile("^" + form + "$"); !form.Match(first) || !form.Match(second) || string(first) == string(second) {
			t.Errorf("%s: got %q and %q", name, first, second)
		}
	}
}

func TestWhatAnInnerRepositoryIgnoresIsPrivate(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"a.txt": "", "module/.gitignore": "keys.json", "module/keys.json": `["hunter2"]`, "module/data.json": `["value"]`})
	testkit.Commit(t, filepath.Join(dir, "module"))
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{"clone/.gitignore": ".env", "clone/.env": "KEY=hunter3"})
	testkit.Commit(t, filepath.Join(dir, "clone"))
	if s, err := Find(t.Context(), dir, nil); err != nil || s.Names() != ".env, keys.json" {
		t.Errorf("got %q, %v", s.Names(), err)
	}
}

func TestEscapedLettersAreReplaced(t *testing.T) {
	s, dir := find(t, map[string]string{".gitignore": "local.py", "local.py": `A = "\u043f\u0430", b"\xfd\xe5", "%D0%BF%40\n"`})
	form := regexp.MustCompile(`^A = "(\\u00[67].){2}", b"(\\x[67].){2}", "(%[67].){2}%40\\n"$`)
	if got := s.Decoys()[filepath.Join(dir, "local.py")]; !form.Match(got) {
		t.Errorf("got %s", got)
	}
}

func TestOutsideARepositoryADotenvFileIsPrivate(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"api/.env.local": "KEY=hunter2", ".env.example": "KEY=sample", "data.json": `["value"]`})
	if s, err := Find(t.Context(), dir, nil); err != nil || s.Names() != ".env.local" {
		t.Errorf("got %q, %v", s.Names(), err)
	}
}

func TestAValueThatTheProjectStatesChangesOnlyInTheSecondDecoy(t *testing.T) {
	s, dir := find(t, map[string]string{".gitignore": ".env", ".env": "MODE=development\nKEY=hunter2\n", "app.py": `MODES = ["development"]`})
	first, second := string(s.Decoys()[filepath.Join(dir, ".env")]), string(s.OtherDecoys()[filepath.Join(dir, ".env")])
	if !strings.Contains(first, "development") || strings.Contains(second, "development") || s.Mask("development hunter2") != "development ***" {
		t.Errorf("got %q and %q, and the mask gives %q", first, second, s.Mask("development hunter2"))
	}
}

func TestAnyValueIsReplacedAndMasked(t *testing.T) {
	random, values := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	alphabet := []rune("abcxyzABCXYZ0189-_/+=.:@!$%&'\"\\ éß漢")
	for i := range 300 {
		value := []rune("tok" + fmt.Sprint(i) + "xyz")
		for range random.IntN(30) {
			value = append(value, alphabet[random.IntN(len(alphabet))])
		}
		values[fmt.Sprint("key", i)] = string(value) + "end"
	}
	text, _ := json.Marshal(values)
	s, dir := find(t, map[string]string{".gitignore": "keys.json", "keys.json": string(text)})
	var decoys map[string]string
	if err := json.Unmarshal(s.Decoys()[filepath.Join(dir, "keys.json")], &decoys); err != nil || len(decoys) != len(values) {
		t.Fatalf("the decoy has %d keys: %v", len(decoys), err)
	}
	for key, value := range values {
		decoy := decoys[key]
		if strings.Contains(decoy, "tok") || !s.HasDecoy(decoy[:7]) || strings.Contains(s.Mask("got "+decoy), decoy[:7]) {
			t.Errorf("%q became %q, which is masked as %q", value, decoy, s.Mask(decoy))
		}
	}
	if plain := "ValueError: limit 100000 is too large"; s.HasDecoy(plain) || s.Mask(plain) != plain {
		t.Errorf("%q is taken for a decoy", plain)
	}
}

func FuzzDecoys(f *testing.F) {
	names := []string{".env", "a.json", "a.xml", "a.txt", "a.py", "a.ts", "a.go"}
	for i := range names {
		f.Add(uint8(i), "package p\nconst key = \"hunter2\"\nKEY='a\\\n")
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		name := names[int(kind)%len(names)]
		made := madeFile{name, text, scriptLiterals(text, isJSON(name))}
		unstated := wordSet{}
		unstated.add(text)
		if same := (file{text: text, values: made.secrets(unstated)}).rewritten(strings.Clone); same != text {
			t.Errorf("the words overlap: %q", same)
		}
		values, err := valuesIn(t.Context(), name, text)
		if err != nil {
			return
		}
		if same := (file{path: name, text: text, values: values}).rewritten(func(value string) string { return value }); same != text {
			t.Errorf("the values overlap: %q", same)
		}
	})
}

func TestMadeCodeLosesAKeyInBase64(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	key := make([]byte, 256)
	_, _ = random.Read(key)
	for _, data := range [][]byte{key, []byte(strings.Repeat(`{"password": "hunter22"}`, 10))} {
		encoded := base64.StdEncoding.EncodeToString(data)
		s, dir := find(t, map[string]string{".gitignore": "dist", "dist/a.js": "load('" + encoded + "')"})
		if decoy := s.Decoys()[filepath.Join(dir, "dist/a.js")]; decoy == nil || strings.Contains(string(decoy), encoded[:20]) {
			t.Errorf("the decoy is %q", decoy)
		}
	}
}
