package testfile

import (
	"strings"
	"testing"

	"assay/internal/engine/lang"
)

func TestAToolMayChangeOnlyNewTextAndExtendedImports(t *testing.T) {
	const (
		old   = "import os\nfrom shop import total  # ours\n\n\ndef test_old():\n    assert total( os.sep )\n"
		added = "\n\ndef test_new():\n    assert price( 1 )\n"
		grown = "import os\nfrom shop import total, price  # ours\n\n\ndef test_old():\n    assert total( os.sep )\n" + added
	)
	const extended, tidyNew, tidyOld = "from shop import total, price  # ours\n", "price(1)", "total(os.sep)"
	const wrapped, split = "from shop import (  # ours\n    price,\n    total,\n)\n", "from shop import price\nfrom shop import total  # ours\n"
	for name, c := range map[string]struct{ made, taken []string }{
		"new text":           {[]string{"price( 1 )", tidyNew}, []string{"price( 1 )", tidyNew}},
		"a wrapped import":   {[]string{extended, wrapped}, []string{extended, wrapped}},
		"a split import":     {[]string{extended, split}, []string{extended, split}},
		"old and new text":   {[]string{extended, split, "total( os.sep )", tidyOld, "price( 1 )", tidyNew}, []string{extended, split, "price( 1 )", tidyNew}},
		"another import":     {[]string{"import os\n", "import  os\n", "price( 1 )", tidyNew}, []string{"price( 1 )", tidyNew}},
		"a lost name":        {[]string{"total, price", "price"}, nil},
		"a lost comment":     {[]string{"  # ours", ""}, nil},
		"nothing but a line": {[]string{grown, "\n"}, nil},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			f, _ := load(byteOrderMark + strings.ReplaceAll(old, "\n", end))
			d, err := f.Draft(t.Context(), []lang.Insert{{Offset: strings.Index(old, "  # ours"), Text: ", price"}, {Offset: len(old), Text: added}})
			if err != nil {
				t.Fatal(err)
			}
			got := d.With(t.Context(), strings.NewReplacer(c.made...).Replace(grown)).Content()
			if want := byteOrderMark + strings.ReplaceAll(strings.NewReplacer(c.taken...).Replace(grown), "\n", end); string(got) != want {
				t.Errorf("%s:\ngot  %q\nwant %q", name, got, want)
			}
		}
	}
}

func TestANewFileTakesAToolsLineEnds(t *testing.T) {
	d, _ := File{TestFile: lang.TestFile{Path: "a.test.js"}}.Draft(t.Context(), []lang.Insert{{Text: "test()\n"}})
	if got := string(d.With(t.Context(), "test();\r\n").Content()); got != "test();\r\n" {
		t.Errorf("got %q", got)
	}
}
