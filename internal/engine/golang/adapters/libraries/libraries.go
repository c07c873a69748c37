// Package libraries holds what is known of well-known modules. Most need no word
// here: their effects are read from their source, and their constructors give their values.
package libraries

import (
	"assay/internal/engine/golang/adapters/adapter"
	"assay/internal/engine/golang/adapters/sqlx"
)

// Mappers are the libraries over SQL whose handles a test can script too.
var Mappers = []*adapter.Mapper{sqlx.Mapper}

// MapperAt returns the one with an import path, or nil.
func MapperAt(importPath string) *adapter.Mapper {
	for _, mapper := range Mappers {
		if mapper.Path == importPath {
			return mapper
		}
	}
	return nil
}

// HasHandles reports whether the types of a package stand for a database, or for a connection to one.
func HasHandles(importPath string) bool { return importPath == SQL || MapperAt(importPath) != nil }

// SystemCalls are the packages whose every function is one. Their source shows no effect.
var SystemCalls = []string{"golang.org/x/sys/unix", "golang.org/x/sys/windows"}

// These list functions by package, with spaces between them. What database/sql does is up to a driver.
var (
	// Connect reach the network.
	Connect = map[string]string{"database/sql": "Open OpenDB"}
	// Register change the runtime for good.
	Register = map[string]string{"database/sql": "Register"}
	// UseConnection talk over one that no test can cut off.
	UseConnection = map[string]string{
		"database/sql": "DB.Begin DB.BeginTx DB.Exec DB.ExecContext DB.Query DB.QueryContext DB.QueryRow DB.QueryRowContext " +
			"DB.Prepare DB.PrepareContext DB.Conn Stmt.Exec Stmt.ExecContext Stmt.Query Stmt.QueryContext Stmt.QueryRow Stmt.QueryRowContext",
	}
)

// Hashes holds, by the import path of a package that checks passwords, a cheap hash of plan.Password.
var Hashes = map[string]string{"golang.org/x/crypto/bcrypt": "$2a$04$uqIys7Gq/DsJLPWNuUu53e2efGRoJKlZURFlHnoukEPMTjfsU7vQy"}
