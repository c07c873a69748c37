// Package gate times `assay gate` against one run of the suite with coverage:
//
//	go test ./bench/gate -bench . -benchtime 3x
package gate
