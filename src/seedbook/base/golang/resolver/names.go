package main

// This file describes the names that an excerpt uses.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestSignature = 240
	longestDoc       = 500
)

// A name is as core/upstream.py has it.
type name struct {
	Name      string   `json:"name"`
	Signature string   `json:"signature"`
	Doc       string   `json:"doc"`
	Place     []any    `json:"place,omitempty"`
	URL       string   `json:"url,omitempty"`
	Uses      [][2]int `json:"uses"`
}

// namesIn returns the names that an excerpt uses, less those of Go itself and the local ones that it declares.
func (l *loader) namesIn(e excerpt, s *source, info *types.Info, p platform) []*name {
	names := []*name{}
	known := map[any]*name{}
	promoters := map[*ast.Ident]string{}
	use := func(key any, ident *ast.Ident, describe func() *name) {
		at := l.positions.PositionFor(ident.Pos(), false)
		if at.Line < e.First || at.Line > e.Last {
			return
		}
		if _, seen := known[key]; !seen {
			if known[key] = describe(); known[key] != nil {
				names = append(names, known[key])
			}
		}
		if known[key] != nil {
			before := strings.TrimLeftFunc(s.text[at.Offset-at.Column+1:at.Offset], unicode.IsSpace)
			known[key].Uses = append(known[key].Uses, [2]int{at.Line, utf8.RuneCountInString(before)})
		}
	}
	ast.Inspect(s.tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case ast.Decl:
			first, last := l.positions.PositionFor(node.Pos(), false), l.positions.PositionFor(node.End(), false)
			return first.Line <= e.Last && (e.First <= last.Line || !last.IsValid())
		case *ast.SelectorExpr:
			if mayBeHidden(info.Selections[node]) {
				delete(info.Uses, node.Sel)
			}
			promoters[node.Sel] = promoterOf(info.Selections[node])
			qualifier, _ := node.X.(*ast.Ident)
			if pkg, ok := info.Uses[qualifier].(*types.PkgName); ok && info.Uses[node.Sel] == nil {
				if docs := l.docs[pkg.Imported()]; docs != "" {
					use(docs+node.Sel.Name, node.Sel, func() *name {
						signature := pkg.Imported().Path() + "." + node.Sel.Name
						return &name{Name: node.Sel.Name, Signature: signature, URL: docs + p.query() + "#" + node.Sel.Name}
					})
				}
			}
		case *ast.Ident:
			if object := info.Uses[node]; object != nil {
				var key any = object.Pos() // the same for every instance of a generic type's member
				if object.Parent() != nil {
					key = object // each clause of a type switch has a variable of its own
				}
				promoter := ""
				if l.docs[object.Pkg()] != "" {
					promoter = promoters[node]
				}
				use([2]any{key, promoter}, node, func() *name { return l.describe(object, e, promoter, p) })
			}
		}
		return true
	})
	return names
}

// embeddingPath returns the types that a selection passes through, from its receiver to the one that has the member.
func embeddingPath(selection *types.Selection) (path []types.Type) {
	if selection == nil {
		return nil
	}
	holder := selection.Recv()
	for _, index := range selection.Index() {
		if pointer, ok := holder.Underlying().(*types.Pointer); ok {
			holder = pointer.Elem()
		}
		path = append(path, holder)
		fields, ok := holder.Underlying().(*types.Struct)
		if !ok || len(path) == len(selection.Index()) {
			break
		}
		holder = fields.Field(index).Type()
	}
	return path
}

// mayBeHidden says whether an embedded type from a missing module could have this member nearer to the top.
func mayBeHidden(selection *types.Selection) bool {
	path := embeddingPath(selection)
	for depth := 0; depth < len(path)-2; depth++ {
		fields := path[depth].Underlying().(*types.Struct)
		for i := 0; i < fields.NumFields(); i++ {
			if fields.Field(i).Embedded() && strings.Contains(fields.Field(i).Type().String(), "invalid type") {
				return true
			}
		}
	}
	return false
}

// promoterOf returns the exported type under which pkg.go.dev lists a method of an unexported one, as T for t.Fatalf.
func promoterOf(selection *types.Selection) string {
	path := embeddingPath(selection)
	if len(path) < 2 || selection.Kind() == types.FieldVal || types.IsInterface(path[len(path)-1]) {
		return ""
	}
	for depth := len(path) - 1; depth >= 0; depth-- {
		named, ok := path[depth].(*types.Named)
		if !ok || named.Obj().Pkg() != selection.Obj().Pkg() || named.Obj().Exported() && depth == len(path)-1 {
			break
		} else if named.Obj().Exported() {
			return named.Obj().Name()
		}
	}
	return ""
}

// describe returns an object's signature, comment and address, or nil if it needs none.
func (l *loader) describe(object types.Object, e excerpt, promoter string, p platform) *name {
	_, isPackage := object.(*types.PkgName)
	holder := l.holders[l.positions.File(object.Pos())]
	if isPackage || holder == nil || !object.Pos().IsValid() {
		return nil
	}
	line := l.positions.PositionFor(object.Pos(), false).Line
	isLocal := object.Parent() != nil && object.Parent() != object.Pkg().Scope()
	if isLocal && holder.path == e.Path && e.First <= line && line <= e.Last {
		return nil
	}
	d := declarer{holder, l.positions.File(object.Pos()), object}
	signature, doc, owner := d.read()
	paragraph, _, _ := strings.Cut(doc.Text(), "\n\n")
	found := &name{Name: object.Name(), Signature: brief(signature, longestSignature), Doc: brief(paragraph, longestDoc)}
	docs := l.docs[object.Pkg()]
	if docs != "" && !usualPlatform.compiles(holder) {
		docs += p.query()
	}
	switch {
	case docs == "":
		found.Place = []any{holder.path, line}
	case promoter != "":
		found.URL = docs + "#" + promoter + "." + object.Name()
	case owner == "":
		found.URL = docs + "#" + object.Name()
	case token.IsExported(owner):
		found.URL = docs + "#" + owner + "." + object.Name()
	default:
		found.URL = docs
	}
	return found
}

// A declarer reads an object's declaration as it is written, which names even the types of missing modules.
type declarer struct {
	*source
	file   *token.File
	object types.Object
}

// read returns the signature, the comment, and the type that the object is a member of, if any.
func (d declarer) read() (signature string, doc *ast.CommentGroup, owner string) {
	var path []ast.Node
	ast.Inspect(d.tree, func(node ast.Node) bool {
		holds := node != nil && node.Pos() <= d.object.Pos() && (d.object.Pos() < node.End() || len(path) == 0)
		if holds {
			path = append(path, node)
		}
		return holds
	})
	signature = d.inferred()
	keyword := ""
	for _, node := range path {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Name.Pos() == d.object.Pos() {
				return d.between(node.Pos(), node.Type.End()), node.Doc, receiverOf(node)
			}
		case *ast.GenDecl:
			keyword, doc = node.Tok.String()+" ", node.Doc
		case *ast.TypeSpec:
			if node.Name.Pos() == d.object.Pos() {
				return keyword + d.between(node.Pos(), headEnd(node.Type)), either(node.Doc, doc, node.Comment), ""
			}
			owner = node.Name.Name
		case *ast.ValueSpec:
			if d.object.Pos() < node.Names[len(node.Names)-1].End() {
				if text := d.between(node.Pos(), node.End()); !strings.Contains(text, "\n") && text != d.object.Name() {
					signature = keyword + text
				}
				return signature, either(node.Doc, node.Comment, doc), ""
			}
		case *ast.Field:
			signature, doc = d.field(node, owner), either(node.Doc, node.Comment)
		case *ast.AssignStmt, *ast.RangeStmt:
			signature, doc = d.inferred(), nil
		}
	}
	return signature, doc, owner
}

func (d declarer) field(node *ast.Field, owner string) string {
	name, kind := d.object.Name(), d.between(node.Type.Pos(), headEnd(node.Type))
	if variable, ok := d.object.(*types.Var); ok && variable.Embedded() {
		return "field " + kind
	} else if ok && variable.IsField() {
		return "field " + name + " " + kind
	} else if ok {
		return "var " + name + " " + kind
	} else if _, ok := d.object.(*types.Func); ok {
		return "func (" + owner + ") " + name + kind
	}
	return "type " + name + " " + kind
}

// inferred returns the signature by the checker's types, or the declaring line where those are unknown.
func (d declarer) inferred() string {
	signature := types.ObjectString(d.object, func(pkg *types.Package) string {
		if pkg == d.object.Pkg() {
			return ""
		}
		return pkg.Name()
	})
	if !strings.Contains(signature, "invalid type") {
		return signature
	}
	start := strings.LastIndexByte(d.text[:d.file.Offset(d.object.Pos())], '\n') + 1
	line, _, _ := strings.Cut(d.text[start:], "\n")
	return strings.TrimRight(line, "{( \r")
}

func (d declarer) between(start, end token.Pos) string {
	if end < start || int(end) > d.file.Base()+d.file.Size() {
		return d.object.Name()
	}
	return d.text[d.file.Offset(start):d.file.Offset(end)]
}

// headEnd returns where a type ends, less the members of a struct or an interface.
func headEnd(kind ast.Expr) token.Pos {
	switch kind := kind.(type) {
	case *ast.StructType:
		if kind.Fields.NumFields() > 0 {
			return kind.Fields.Opening
		}
	case *ast.InterfaceType:
		if kind.Methods.NumFields() > 0 {
			return kind.Methods.Opening
		}
	}
	return kind.End()
}

func receiverOf(function *ast.FuncDecl) (name string) {
	if function.Recv.NumFields() > 0 {
		name, _, _ = strings.Cut(strings.Trim(types.ExprString(function.Recv.List[0].Type), "(*)"), "[")
	}
	return name
}

func either(comments ...*ast.CommentGroup) *ast.CommentGroup {
	for _, comment := range comments {
		if comment != nil {
			return comment
		}
	}
	return nil
}

// brief returns the text on one line, cut to a length.
func brief(text string, most int) string {
	text = strings.NewReplacer("( ", "(", ", )", ")").Replace(strings.Join(strings.Fields(text), " "))
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
