// Typecheck checks the given folders of the module that it is run in, tests included and missing modules ignored.
//
// It prints each use of a name that the module declares outside a function: its file, line, name and declaration.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type checker struct {
	module    string
	positions *token.FileSet
	standard  types.Importer
	imported  map[string]*types.Package
}

func (c *checker) Import(path string) (*types.Package, error) {
	if path != c.module && !strings.HasPrefix(path, c.module+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, errors.New("another module")
		}
		return c.standard.Import(path)
	}
	if c.imported[path] == nil {
		folder := filepath.Join(".", strings.TrimPrefix(path, c.module))
		found, _ := build.ImportDir(folder, 0)
		c.imported[path] = c.check(folder, found.GoFiles, nil)
	}
	return c.imported[path], nil
}

func (c *checker) check(folder string, names []string, info *types.Info) *types.Package {
	var files []*ast.File
	for _, name := range names {
		file, _ := parser.ParseFile(c.positions, filepath.Join(folder, name), nil, 0)
		files = append(files, file)
	}
	config := types.Config{Importer: c, IgnoreFuncBodies: info == nil, Error: func(error) {}}
	pkg, _ := config.Check(folder, c.positions, files, info)
	return pkg
}

func main() {
	build.Default.CgoEnabled = false
	goMod, _ := os.ReadFile("go.mod")
	positions := token.NewFileSet()
	module := regexp.MustCompile(`(?m)^module (\S+)`).FindStringSubmatch(string(goMod))[1]
	c := &checker{module, positions, importer.ForCompiler(positions, "source", nil), map[string]*types.Package{}}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	for _, folder := range os.Args[1:] {
		found, _ := build.ImportDir(folder, 0)
		c.check(folder, append(found.GoFiles, found.TestGoFiles...), info)
		c.check(folder, found.XTestGoFiles, info)
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for ident, object := range info.Uses {
		use, at := positions.PositionFor(ident.Pos(), false), positions.PositionFor(object.Pos(), false)
		isLocal := object.Pkg() == nil || object.Parent() != nil && object.Parent() != object.Pkg().Scope()
		if _, isLabel := object.(*types.Label); !isLocal && !isLabel && at.IsValid() && !filepath.IsAbs(at.Filename) {
			fmt.Fprintf(out, "%s %d %s %s:%d\n", use.Filename, use.Line, ident.Name, at.Filename, at.Line)
		}
	}
}
