package reader

import "go/ast"

// table follows a loop once for each row of the literal that it ranges over.
func (s *session) table(loop *ast.RangeStmt) {
	literal, ok := s.resolve(loop.X).(*ast.CompositeLit)
	row, isNamed := loop.Value.(*ast.Ident)
	if !ok || !isNamed {
		s.observe(loop.X)
		return
	}
	columns := columnsOf(literal.Type)
	for _, element := range literal.Elts {
		*s.effort++
		if s.isSpent() {
			return
		}
		turn := s.fork()
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if key, ok := loop.Key.(*ast.Ident); ok {
				turn.names[key.Name] = pair.Key
			}
			element = pair.Value
		}
		turn.names[row.Name] = element
		if cells, ok := element.(*ast.CompositeLit); ok {
			fields := map[string]ast.Expr{}
			for i, cell := range cells.Elts {
				if pair, ok := cell.(*ast.KeyValueExpr); ok {
					fields[s.text(pair.Key)] = pair.Value
				} else if i < len(columns) {
					fields[columns[i]] = cell
				}
			}
			if len(fields) > 0 {
				turn.rows[row.Name] = fields
			}
		}
		turn.run(loop.Body.List)
		turn.finish()
	}
}

// columnsOf returns the fields of the struct that a table's type spells out.
func columnsOf(table ast.Expr) []string {
	var columns []string
	if table == nil {
		return nil
	}
	for n := range ast.Preorder(table) {
		if row, ok := n.(*ast.StructType); ok {
			for _, field := range row.Fields.List {
				for _, name := range field.Names {
					columns = append(columns, name.Name)
				}
			}
			break
		}
	}
	return columns
}
