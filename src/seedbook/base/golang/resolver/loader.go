package main

// This file parses and checks packages. It skips all bodies of functions but the excerpts' own, and so most imports.

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
)

const mostBytesKept = 20 << 20

// A source is one parsed file.
type source struct {
	path, blob string
	header     string // up to the package clause
	text       string
	tree       *ast.File
	imports    []string        // those that are needed once the bodies are gone
	qualifiers map[string]bool // the names that stand before a dot
}

// A cache holds what commits may have in common.
type cache struct {
	positions *token.FileSet
	sources   map[string]*source        // by path and blob
	packages  map[string]*types.Package // by their files and imports
	holders   map[*token.File]*source
	docs      map[*types.Package]string
}

func newCache() *cache {
	return &cache{
		token.NewFileSet(), map[string]*source{}, map[string]*types.Package{},
		map[*token.File]*source{}, map[*types.Package]string{},
	}
}

func (c *cache) isFull() bool { return c.positions.Base() > mostBytesKept }

// A loader reads one commit.
type loader struct {
	*cache
	host       host
	repository string
	modules    []*module
	listings   map[string]map[string]string
	loaded     map[loadKey]*types.Package // nil while it is being loaded
}

type loadKey struct {
	location
	platform
}

func newLoader(h host, j *job, c *cache) *loader {
	return &loader{c, h, j.Repository, readModules(h, j.Modules), map[string]map[string]string{}, map[loadKey]*types.Package{}}
}

// listing returns the blob of each Go file in a folder, by its path. The standard library's files have none.
func (l *loader) listing(folder string) map[string]string {
	if l.listings[folder] == nil {
		blobs := map[string]string{}
		if filepath.IsAbs(folder) {
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				blobs[entry.Name()] = ""
			}
		} else {
			blobs = l.host.listing(folder)
		}
		l.listings[folder] = map[string]string{}
		for name, blob := range blobs {
			if strings.HasSuffix(name, ".go") && !strings.HasPrefix(folder, "..") {
				l.listings[folder][path.Join(folder, name)] = blob
			}
		}
	}
	return l.listings[folder]
}

func (l *loader) hasGo(folder string) bool { return len(l.listing(folder)) > 0 }

// sourcesIn returns the folder's files, in order and without their bodies.
func (l *loader) sourcesIn(folder string, tests bool) (all []*source) {
	var fresh []*source
	var blobs []string
	for file, blob := range l.listing(folder) {
		if tests || !strings.HasSuffix(file, "_test.go") {
			if l.sources[file+blob] == nil {
				l.sources[file+blob] = &source{path: file, blob: blob}
				fresh = append(fresh, l.sources[file+blob])
				if blob != "" {
					blobs = append(blobs, blob)
				}
			}
			all = append(all, l.sources[file+blob])
		}
	}
	for index, text := range l.host.texts(blobs) {
		fresh[index].text = text
	}
	var parsing sync.WaitGroup
	for _, s := range fresh {
		parsing.Add(1)
		go func(s *source) {
			defer parsing.Done()
			if s.blob == "" {
				content, _ := os.ReadFile(s.path)
				s.text = string(content)
			}
			s.parse(l.positions, nil)
		}(s)
	}
	parsing.Wait()
	for _, s := range fresh {
		l.holders[l.positions.File(s.tree.Package)] = s
	}
	sort.Slice(all, func(i, j int) bool { return all[i].path < all[j].path })
	return all
}

// parse reads the text, and keeps only the bodies that the excerpts touch. A syntax error spoils no more than it must.
func (s *source) parse(positions *token.FileSet, excerpts []excerpt) {
	s.tree, _ = parser.ParseFile(positions, s.path, s.text, parser.ParseComments|parser.AllErrors|parser.SkipObjectResolution)
	s.tree.Comments = nil
	file := positions.File(s.tree.Package)
	if file == nil {
		return
	}
	s.header = s.text[:file.Offset(s.tree.Package)] + "package p\n"
	s.qualifiers = qualifiersIn(s.tree)
	for _, declaration := range s.tree.Decls {
		function, _ := declaration.(*ast.FuncDecl)
		isWanted := false
		for _, e := range excerpts {
			first, last := positions.PositionFor(declaration.Pos(), false), positions.PositionFor(declaration.End(), false)
			isWanted = isWanted || first.Line <= e.Last && (e.First <= last.Line || !last.IsValid())
		}
		if function != nil && !isWanted {
			function.Body = nil
		}
	}
	left := qualifiersIn(s.tree)
	for _, spec := range s.tree.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		name := s.guess(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		// A name that the file never uses is not the package's, which then has to be read to learn it.
		if name != "_" && (left[name] || !s.qualifiers[name]) {
			s.imports = append(s.imports, importPath)
		}
	}
}

func qualifiersIn(tree *ast.File) map[string]bool {
	names := map[string]bool{}
	ast.Inspect(tree, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if qualifier, ok := selector.X.(*ast.Ident); ok {
				names[qualifier.Name] = true
			}
		}
		return true
	})
	return names
}

var (
	majorVersion = regexp.MustCompile(`/v([2-9]|[1-9]\d+)$`)
	usualName    = regexp.MustCompile(`(?:^|/)(?:go-)?(\w+)[^/]*$`)
)

// guess returns what the file calls a package that it imports with no alias: `klog/v2` is klog, but `batch/v2` is v2.
func (s *source) guess(importPath string) string {
	if match := usualName.FindStringSubmatch(majorVersion.ReplaceAllString(importPath, "")); match != nil && s.qualifiers[match[1]] {
		return match[1]
	}
	return path.Base(importPath)
}

// variantOf returns what a file is compiled with. False if it is not Go.
func (l *loader) variantOf(file string) (variant, bool) {
	tests := strings.HasSuffix(file, "_test.go")
	for _, s := range l.sourcesIn(path.Dir(file), tests) {
		if s.path == file && s.header != "" {
			return variant{platformFor(s), s.tree.Name.Name, tests}, true
		}
	}
	return variant{}, false
}

// check type-checks a variant with the bodies that are wanted, and returns the files that hold those.
func (l *loader) check(folder string, v variant, wanted map[string][]excerpt) (map[string]*source, *types.Info) {
	files := map[string]*source{}
	var first, others []*source
	for _, s := range l.sourcesIn(folder, v.tests) {
		if wanted[s.path] != nil {
			s = &source{path: s.path, text: s.text}
			s.parse(l.positions, wanted[s.path])
			files[s.path], l.holders[l.positions.File(s.tree.Package)] = s, s
			first = append(first, s) // so that their own declarations win over any of the same name
		} else if s.header != "" && s.tree.Name.Name == v.pkg && v.compiles(s) {
			others = append(others, s)
		}
	}
	sources := append(first, others...)
	imports := l.importsOf(sources, folder, v.platform)
	for importPath := range imports {
		if v.tests && l.locate(importPath, folder).folder == folder {
			// A test outside its package also sees what that package's own tests declare.
			imports[importPath] = l.packageOf(importPath, location{folder: folder}, v.platform, true)
		}
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	l.typeCheck(folder, sources, imports, info)
	return files, info
}

// load returns a package that is imported, or nil if its files are not to be had.
func (l *loader) load(importPath string, at location, p platform) *types.Package {
	key := loadKey{at, p}
	if _, seen := l.loaded[key]; !seen && at.folder != "" {
		l.loaded[key] = nil
		l.loaded[key] = l.packageOf(importPath, at, p, false)
	}
	return l.loaded[key]
}

func (l *loader) packageOf(importPath string, at location, p platform, tests bool) *types.Package {
	var sources []*source
	key := importPath + " " + at.docs
	for _, s := range l.sourcesIn(at.folder, tests) {
		if name := s.tree.Name.Name; s.header != "" && name != "main" && !strings.HasSuffix(name, "_test") && p.compiles(s) {
			sources = append(sources, s)
			key += " " + s.path + s.blob
		}
	}
	if sources == nil {
		return nil
	}
	imports := l.importsOf(sources, at.folder, p)
	key += fmt.Sprint(addresses(imports))
	if l.packages[key] == nil {
		l.packages[key] = l.typeCheck(importPath, sources, imports, nil)
		l.docs[l.packages[key]] = at.docs
	}
	return l.packages[key]
}

func addresses(packages map[string]*types.Package) map[string]string {
	found := map[string]string{}
	for importPath, pkg := range packages {
		found[importPath] = fmt.Sprintf("%p", pkg)
	}
	return found
}

// importsOf returns the packages that the files need. An empty one stands in for each that is missing.
func (l *loader) importsOf(sources []*source, folder string, p platform) map[string]*types.Package {
	imports := map[string]*types.Package{}
	for _, s := range sources {
		for _, importPath := range s.imports {
			if imports[importPath] != nil || importPath == "C" {
				continue
			}
			at := l.locate(importPath, folder)
			if importPath == "unsafe" {
				imports[importPath], l.docs[types.Unsafe] = types.Unsafe, at.docs
			} else if imports[importPath] = l.load(importPath, at, p); imports[importPath] == nil {
				imports[importPath] = l.standIn(importPath, s.guess(importPath), at.docs)
			}
		}
	}
	return imports
}

func (l *loader) standIn(importPath, name, docs string) *types.Package {
	key := strings.Join([]string{"missing", importPath, name, docs}, " ")
	if l.packages[key] == nil {
		pkg := types.NewPackage(importPath, name)
		pkg.MarkComplete()
		l.packages[key], l.docs[pkg] = pkg, docs
	}
	return l.packages[key]
}

type importer func(importPath string) (*types.Package, error)

func (f importer) Import(importPath string) (*types.Package, error) { return f(importPath) }

// typeCheck ignores all errors, since missing modules cause many.
func (l *loader) typeCheck(importPath string, sources []*source, imports map[string]*types.Package, info *types.Info) *types.Package {
	config := types.Config{FakeImportC: true, IgnoreFuncBodies: info == nil, Error: func(error) {}}
	config.Importer = importer(func(importPath string) (*types.Package, error) {
		if imports[importPath] == nil {
			return l.standIn(importPath, "_", ""), nil // nothing that is checked uses it
		}
		return imports[importPath], nil
	})
	var trees []*ast.File
	for _, s := range sources {
		trees = append(trees, s.tree)
	}
	pkg, _ := config.Check(importPath, l.positions, trees, info)
	return pkg
}
