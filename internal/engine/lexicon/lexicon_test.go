package lexicon_test

import (
	"slices"
	"testing"

	"assay/internal/engine/lexicon"
)

func TestAConstantThatSpellsItsValueIsOneOfItsKind(t *testing.T) {
	model := lexicon.File{Path: "model/entry.go", Text: "const (\n\tEntryStatusRead = \"read\"\n\tStatusPage = \"/health\"\n\tROLE_SITE_ADMIN = \"site_admin\"\n)\n"}
	view := lexicon.Read([]lexicon.File{model}, "//").For("storage/feed.go")
	for name, want := range map[string][]string{"status": {"read"}, "userRole": {"site_admin"}, "state": nil} {
		near, _ := view.Values(name)
		var got []string
		for _, v := range near {
			got = append(got, v.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gets %q, want %q", name, got, want)
		}
	}
}
