package code_test

import (
	"go/types"
	"path"
	"slices"
	"testing"

	"assay/internal/engine/golang/print/code"
)

func TestAFileNamesWhatATextRefersTo(t *testing.T) {
	link := types.NewNamed(types.NewTypeName(0, types.NewPackage("net/url", "url"), "URL", nil), types.NewStruct(nil, nil), nil)
	call := code.Fill(code.Template("#(check)(@(shop).Parse($0), $*)"), []code.Text{code.Raw(`"$0"`)}, code.Format("new(%s), %[1]s{}", code.Type(link)))
	file := &code.File{
		Own: "shop", PackageName: path.Base, Taken: map[string]bool{"url": true, "check": true}, Imported: map[string]string{},
		Declaration: func(string) code.Text { return code.Template("var #(check) = @(fmt).Sprint") },
	}
	if got, want := file.Resolve(call), `check2(Parse("$0"), new(urlpkg.URL), urlpkg.URL{})`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if want := []string{"var check2 = fmt.Sprint"}; !slices.Equal(file.Declarations, want) {
		t.Errorf("declarations = %q, want %q", file.Declarations, want)
	}
	if got, want := code.Packages(call), []string{"shop", "net/url", "net/url"}; !slices.Equal(got, want) {
		t.Errorf("packages = %q, want %q", got, want)
	}
}

func TestNoTextIsTakenForAReference(t *testing.T) {
	for _, text := range []string{"\x01os\x01.Exit", "\x02check\x02", "@(os).Exit", "#(check)", "%s $0"} {
		file := &code.File{}
		if got := file.Resolve(code.Format("%s", code.Raw(text))); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAShapeSurvivesFillingAndIsNotReadFromAnArgument(t *testing.T) {
	tricky := []code.Text{code.Raw(`"&: func( + }"`)}
	pointer := code.Fill(code.Expression("&T{$0}"), tricky, code.Text{})
	if got := code.Indirect(pointer); got.Shape() != code.Composite || !got.Is(`T{"&: func( + }"}`) {
		t.Errorf("the pointee is %s, of shape %b", got.Full(), got.Shape())
	}
	if pointer.Holds(code.Function | code.FunctionEntry | code.Sum) {
		t.Error("a string was taken for code")
	}
	entry := code.Entry("Less", code.Expression("func() {}"))
	if !code.Fill(code.Expression("T{$*}"), nil, entry).Holds(code.FunctionEntry) {
		t.Error("the function was lost")
	}
}
