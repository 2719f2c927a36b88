// Roles_oracle reads Go files as JSON strings, and prints for each its identifiers with their lines and roles, by go/ast.
//
// A role is "declared", "set", "called" or "other". A file that does not parse gives null.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

type roles map[*ast.Ident]string

// give gives a role to what an expression names: a in a, and b in a.b.
func (found roles) give(role string, expression ast.Expr) {
	switch expression := expression.(type) {
	case *ast.Ident:
		found[expression] = role
	case *ast.SelectorExpr:
		found[expression.Sel] = role
	}
}

func (found roles) declare(names ...*ast.Ident) {
	for _, name := range names {
		found[name] = "declared"
	}
}

func (found roles) assign(operator token.Token, targets ...ast.Expr) {
	for _, target := range targets {
		if operator == token.DEFINE {
			found.give("declared", target)
		} else {
			found.give("set", target)
		}
	}
}

// setFields takes a literal's keys for fields, unless its type, which may be that of an outer literal's elements, is
// written as a map or an array.
func (found roles) setFields(literal *ast.CompositeLit, types map[*ast.CompositeLit]ast.Expr) {
	kind := literal.Type
	if kind == nil {
		kind = types[literal]
	}
	var elementType ast.Expr
	switch kind := kind.(type) {
	case *ast.MapType:
		elementType = kind.Value
	case *ast.ArrayType:
		elementType = kind.Elt
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.Ident); ok && elementType == nil {
				found[key] = "set"
			}
			element = pair.Value
		}
		if inner, ok := element.(*ast.CompositeLit); ok {
			types[inner] = elementType
		}
	}
}

func withoutTypeArguments(function ast.Expr) ast.Expr {
	switch function := function.(type) {
	case *ast.IndexExpr:
		return function.X
	case *ast.IndexListExpr:
		return function.X
	}
	return function
}

func identifiersIn(text string) (rows [][]any) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", text, 0)
	if err != nil {
		return nil
	}
	found := roles{file.Name: "declared"}
	elidedTypes := map[*ast.CompositeLit]ast.Expr{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			found.declare(node.Name)
		case *ast.TypeSpec:
			found.declare(node.Name)
		case *ast.ValueSpec:
			found.declare(node.Names...)
		case *ast.Field:
			found.declare(node.Names...)
		case *ast.AssignStmt:
			found.assign(node.Tok, node.Lhs...)
		case *ast.RangeStmt:
			found.assign(node.Tok, node.Key, node.Value)
		case *ast.IncDecStmt:
			found.give("set", node.X)
		case *ast.CompositeLit:
			found.setFields(node, elidedTypes)
		case *ast.CallExpr:
			found.give("called", withoutTypeArguments(node.Fun))
		case *ast.Ident:
			role := found[node]
			if role == "" {
				role = "other"
			}
			rows = append(rows, []any{positions.PositionFor(node.Pos(), false).Line, node.Name, role})
		}
		return true
	})
	return rows
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for text := ""; in.Decode(&text) == nil; {
		_ = out.Encode(identifiersIn(text))
	}
}
