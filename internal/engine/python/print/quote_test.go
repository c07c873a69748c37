package printer

import (
	"math/rand/v2"
	"strings"
	"testing"

	"assay/internal/engine/python/types"
)

func awkwardTexts() []string {
	alphabet := []rune("ab \n\t\\\"'{}.$^(é\u0301\u200b\x00😀")
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 500)
	for i := range texts {
		runes := make([]rune, random.IntN(90))
		for j := range runes {
			runes[j] = alphabet[random.IntN(len(alphabet))]
		}
		texts[i] = string(runes)
	}
	return texts
}

func TestAQuotedTextReadsBackHoweverItIsSplit(t *testing.T) {
	for i, text := range awkwardTexts() {
		var read strings.Builder
		for _, piece := range quoter("\"'"[i%2]).pieces([]string{"", "", "r"}[i%3], text, 30) {
			v, ok := types.Unquote(piece)
			if !ok || columns(piece) > 30 || strings.ContainsAny(piece, "\n\x00") {
				t.Fatalf("%q has the bad piece %s", text, piece)
			}
			read.WriteString(v.Text)
		}
		if read.String() != text {
			t.Fatalf("%q read back as %q", text, read.String())
		}
	}
}

func TestAnFStringIsSplitBetweenItsFields(t *testing.T) {
	const folder = "<tmp>"
	got := quoter('"').pieces("", "You have "+folder+"/a and "+folder+"/{b} in that folder already", 24, field{folder, "tmp_path"})
	if want := `"You have "|f"{tmp_path}/a and "|f"{tmp_path}/{{b}} in "|"that folder already"`; strings.Join(got, "|") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), want)
	}
}

func TestAnyTitleGivesAValidNameAndID(t *testing.T) {
	for _, text := range awkwardTexts() {
		if name := testName("test_f", "returns "+text, "when "+text); !types.IsIdentifier(name) || len(name) > longestName {
			t.Fatalf("%q gave the name %q", text, name)
		}
		if id := asID("when " + text); strings.ContainsFunc(id, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' }) {
			t.Fatalf("%q gave the id %q", text, id)
		}
	}
}
