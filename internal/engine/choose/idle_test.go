package choose

import (
	"testing"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

func caseWith(arg plan.Kind) *Case {
	e := &evaluate.Entry{}
	e.Plan.Steps = []plan.Step{{Args: []plan.Value{{Kind: arg}}}}
	return NewCase(Killer, e)
}

func TestOnlyACaseWithFakesIsTangledByItsDifferences(t *testing.T) {
	for _, c := range []struct {
		arg       plan.Kind
		contrasts int
		want      bool
	}{{plan.Stub, limits.Contrasts, true}, {plan.Stub, limits.Contrasts - 1, false}, {plan.Record, limits.Contrasts, false}} {
		tangled := caseWith(c.arg)
		tangled.Contrasts = make([]Contrast, c.contrasts)
		if tangled.isTangled() != c.want {
			t.Errorf("got the wrong answer for %+v", c)
		}
	}
}

func TestManyCasesWithFakesAreCutDownButNotThoseWithAnError(t *testing.T) {
	var cases []*Case
	for range limits.HeavyCases + 3 {
		cases = append(cases, caseWith(plan.Stub))
	}
	failing := cases[len(cases)-1]
	failing.failure = true
	kept := (&Chooser{}).withFewHeavy(cases)
	if len(kept) != limits.HeavyCases || kept[len(kept)-1] != failing {
		t.Errorf("got %d cases, want %d that end with the error", len(kept), limits.HeavyCases)
	}
}
