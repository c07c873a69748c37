package layout

import "testing"

func TestLinesBreakWherePrettierBreaksThem(t *testing.T) {
	record := Object(Property("first", Text("aLongName")), Property("second", Text("anotherName")))
	for want, doc := range map[string]Doc{
		"() =>\n  ({\n    first: aLongName,\n    second: anotherName,\n  }) as Row": Arrow("()", Suffixed(record, " as Row")),
		"() => ({}) as Row": Arrow("()", Suffixed(Object(), " as Row")),
		"save(\n  {},\n  {\n    first: aLongName,\n    second: anotherName,\n  },\n)": Call(Text("save"), Object(), record),
		"save(1, {\n  first: aLongName,\n  second: anotherName,\n})":                  Call(Text("save"), Number("1"), record),
	} {
		if got := (Page{Width: 30, Indent: "  "}).Render(doc, 0); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
