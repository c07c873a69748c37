package generator_test

import (
	"context"
	"reflect"
	"strings"
	"testing"
	"time"

	"assay/generator"
	"assay/internal/testkit"
	"assay/internal/warm"
)

func TestWorkersThatAreKeptWarmGiveWhatColdOnesDo(t *testing.T) {
	eachShipping(t, func(c checkout) {
		shelf := warm.NewShelf(1, time.Hour)
		defer shelf.Close()
		ask := func(ctx context.Context, symbol string) (result *generator.Result, loaded bool) {
			// Each request ends, as a server's does.
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			result, err := generator.Generate(ctx, generator.Request{
				Dir: c.dir, Targets: []generator.Target{{Path: c.file, Symbol: symbol}}, Kinds: []string{generator.Unit},
				Progress: func(p generator.Progress) { loaded = loaded || p.Message == "loading" },
			})
			if err != nil || len(result.Tests) != 1 {
				c.t.Fatalf("%s: %+v, %v", symbol, result, err)
			}
			return result, loaded
		}
		kept := warm.With(c.t.Context(), shelf)
		first, _ := ask(kept, map[bool]string{true: "Double", false: "label"}[c.framework == "go"])
		testkit.Write(c.t, c.dir, map[string]string{first.Tests[0].Path: first.Tests[0].Content})

		want, _ := ask(c.t.Context(), c.symbol)
		if got, loaded := ask(kept, c.symbol); loaded || !reflect.DeepEqual(got, want) {
			c.t.Errorf("loaded again: %v\ngot  %+v\nwant %+v", loaded, got, want)
		}

		testkit.Write(c.t, c.dir, map[string]string{c.file: strings.Replace(c.files[c.file], "499", "1250", 1)})
		if got, loaded := ask(kept, c.symbol); !loaded || !strings.Contains(got.Tests[0].Content, "1250") {
			c.t.Errorf("after an edit, loaded again: %v\n%s", loaded, got.Tests[0].Content)
		}
	})
}
