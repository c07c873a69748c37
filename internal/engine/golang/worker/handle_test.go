package worker

import (
	"context"
	"testing"
	"time"

	"assay/internal/engine/golang/worker/database"
)

func TestAConnectionThatOnePlanKeptDoesNotHoldUpTheNext(t *testing.T) {
	kept, err := database.Open().Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer kept.Close()

	db := database.Open()
	db.SetMaxOpenConns(1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := db.PingContext(ctx); err != nil {
		t.Error(err)
	}
}
