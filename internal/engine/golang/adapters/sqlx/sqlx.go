// Package sqlx adapts sqlx.
package sqlx

import (
	"regexp"

	"assay/internal/engine/golang/adapters/adapter"
)

const path = "github.com/jmoiron/sqlx"

// Mapper is the adapter.
var Mapper = &adapter.Mapper{
	Path: path, Handle: "DB", Wrap: "@(" + path + ").NewDb($0, $1)",
	Openers: []string{"Open", "MustOpen", "Connect", "ConnectContext", "MustConnect", "NewDb"},
	Sends:   regexp.MustCompile(`^(\w+\.)?(Must|Named)?(Get|Select|Query|QueryRow|Exec|Begin|BeginTx|Prepare|PrepareNamed|Conn)x?(Context)?$`),
	Fills:   []string{"Get", "GetContext", "Select", "SelectContext"}, ScansStruct: "StructScan",
	Tag: "db",
}
