package generator_test

import (
	"reflect"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// scripts/test also runs this under the race detector.
func TestFilesDoneSideBySideGiveWhatTheyDoInTurn(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a", "b", "c"} {
		files[name+".ts"] = "export function " + name + "(n: number): string {\n  return n > 17 ? \"big\" : \"small\";\n}\n"
	}
	dir := testkit.Project(t, "bun", files)
	generate := func(jobs int) *generator.Result {
		result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: "."}}, Jobs: jobs})
		if err != nil || len(result.Tests) != len(files) {
			t.Fatalf("with %d jobs: %+v, %v", jobs, result, err)
		}
		return result
	}
	if got, want := generate(len(files)), generate(1); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
