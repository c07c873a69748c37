// Package sqlmock adapts go-sqlmock.
package sqlmock

import "assay/internal/engine/golang/adapters/adapter"

// Scripter is the adapter.
var Scripter = &adapter.Scripter{
	Path: "github.com/DATA-DOG/go-sqlmock", Open: "openMockDB",
	Declaration: `// #(openMockDB) returns a database, and the mock whose expectations it must have met as the test ends.
func #(openMockDB)(t *@(testing).T) (*@(database/sql).DB, @.Sqlmock) {
	t.Helper()
	db, mock, err := @.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := mock.ExpectationsWereMet(); err != nil {
			t.Error(err)
		}
		_ = db.Close() // it fails, as no Close is expected
	})
	return db, mock
}`,
	Query: "$0.ExpectQuery($1)", Exec: "$0.ExpectExec($1)",
	Controls: map[string]string{"BEGIN": "$0.ExpectBegin()", "COMMIT": "$0.ExpectCommit()", "ROLLBACK": "$0.ExpectRollback()"},
	Args:     ".WithArgs($*)", Fails: ".WillReturnError($1)", Result: ".WillReturnResult(@.NewResult($1, $2))",
	Rows: ".WillReturnRows($1)", NewRows: "@.NewRows($1)", AddRow: ".AddRow($*)", AnyArg: "@.AnyArg()",
}
