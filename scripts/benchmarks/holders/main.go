// Holders reads Go files as JSON strings, and prints for each its declarations and named test blocks, by go/ast.
//
// Each has its label as a title spells it, and its lines with the comment above. A file that does not parse gives null.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"
)

func holdersIn(text string) (found [][]any) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", text, parser.ParseComments)
	if err != nil {
		return nil
	}
	line := func(at token.Pos) int { return positions.PositionFor(at, false).Line }
	commentAbove := map[int]int{}
	for _, comment := range file.Comments {
		commentAbove[line(comment.End())+1] = line(comment.Pos())
	}
	add := func(label string, node ast.Node) {
		first := line(node.Pos())
		if commentAbove[first] > 0 {
			first = commentAbove[first]
		}
		found = append(found, []any{label, first, line(node.End())})
	}
	add("the package clause", file.Name)
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			prefix := "func "
			if declaration.Recv != nil {
				owner, _, _ := strings.Cut(strings.Trim(types.ExprString(declaration.Recv.List[0].Type), "(*)"), "[")
				prefix = owner + "."
			}
			add(prefix+declaration.Name.Name, declaration)
		case *ast.GenDecl:
			if declaration.Tok == token.IMPORT {
				add("imports", declaration)
			}
			for _, spec := range declaration.Specs {
				if kind, ok := spec.(*ast.TypeSpec); ok {
					add("type "+kind.Name.Name, spec)
				} else if value, ok := spec.(*ast.ValueSpec); ok {
					for _, name := range value.Names {
						add(declaration.Tok.String()+" "+name.Name, spec)
					}
				}
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			for _, name := range node.Names {
				add("field "+name.Name, node)
			}
			if node.Names == nil {
				embedded, _, _ := strings.Cut(types.ExprString(node.Type), "[")
				add("field "+embedded[strings.LastIndexAny(embedded, "*.")+1:], node)
			}
		case *ast.CallExpr:
			label := strings.TrimPrefix(types.ExprString(node.Fun), "ginkgo.")
			if strings.HasSuffix(label, "Suite") {
				add(label, node)
			} else if name := leadingString(node.Args); name != "" {
				add(label+" “"+name[1:len(name)-1]+"”", node)
			}
		}
		return true
	})
	return found
}

// leadingString returns the literal that the first argument starts with, as it is written.
func leadingString(arguments []ast.Expr) string {
	if len(arguments) > 0 {
		if sum, ok := arguments[0].(*ast.BinaryExpr); ok {
			return leadingString([]ast.Expr{sum.X})
		} else if literal, ok := arguments[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
			return literal.Value
		}
	}
	return ""
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for text := ""; in.Decode(&text) == nil; {
		_ = out.Encode(holdersIn(text))
	}
}
