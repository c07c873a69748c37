package session

import (
	"context"
	"slices"

	"assay/internal/engine/plan"
	"assay/internal/engine/trace"
	"assay/internal/engine/worker"
)

// Witness runs plans in another world than the search's.
type Witness struct {
	session *Session
	world   world
	// worker is nil until the witness's module has been opened.
	worker *worker.Worker
	loaded bool
	// traveller, if set, runs its plans, and it has no worker of its own.
	traveller *Witness
}

// Witnesses returns workers that each imitate another machine, and a replayer
// that has run nothing yet, unless workers travel. They load while the search begins,
// or in a session that is alone on their first run.
func (s *Session) Witnesses() (witnesses []*Witness, replayer *Witness) {
	if s.traveller == nil && s.Module.Worker().Travels {
		s.sendAhead()
	}
	for _, w := range witnessWorlds[len(s.witnesses):] {
		s.witnesses = append(s.witnesses, s.summon(w))
	}
	s.replayer = s.summon(replayWorld)
	return s.witnesses, s.replayer
}

func (s *Session) summon(in world) *Witness {
	w := &Witness{session: s, world: in, traveller: s.traveller}
	if w.traveller != nil || s.isAlone {
		return w
	}
	if in.otherSecrets && len(s.secrets.OtherDecoys()) > 0 {
		s.loading.Go(func() { _, _ = s.otherModule() }) // The first run takes up the result.
		return w
	}
	w.worker, _ = s.startWorker(in) // The first run tries again, and reports the error.
	return w
}

// sendAhead starts the one witness of a worker that travels, so that the two load side by side.
func (s *Session) sendAhead() {
	s.traveller = &Witness{session: s, world: farthest()}
	if !s.isAlone {
		s.traveller.worker, _ = s.startWorker(s.traveller.world) // The first run tries again, and reports the error.
	}
}

// Run is as worker.Worker.Run.
func (w *Witness) Run(ctx context.Context, runs []plan.Run) ([]plan.Outcome, error) {
	if w.traveller != nil {
		runs = slices.Clone(runs)
		for i := range runs {
			runs[i].Machine = w.world.machine()
		}
		return w.traveller.Run(ctx, runs)
	}
	for !w.loaded {
		err := w.load(ctx)
		if err == nil {
			w.loaded = true
			break
		}
		milder, ok := w.world.milder()
		if !ok || ctx.Err() != nil {
			return nil, err
		}
		trace.Printf("a witness takes a milder world than %+v: %v", w.world, err)
		w.dismiss()
		w.world = milder
	}
	return w.worker.Run(ctx, runs)
}

func (w *Witness) load(ctx context.Context) (err error) {
	if w.worker == nil {
		if w.worker, err = w.session.startWorker(w.world); err != nil {
			return err
		}
	}
	_, err = w.worker.Ready(ctx)
	return err
}

func (w *Witness) dismiss() {
	if w != nil && w.worker != nil {
		w.session.closeWorker(w.worker)
		w.worker, w.loaded = nil, false
	}
}
