package main

// This file says where an import path leads: into the repository, to the standard library, or to another module.

import (
	"go/build"
	"path"
	"path/filepath"
	"sort"
	"strings"
)

// A module is what one go.mod says.
type module struct {
	path, folder string
	required     map[string]string   // versions, by module path
	replaced     map[string][]string // by module path, with its version if one is given
}

// A location is where a package's files are, and its documentation if it is not the repository's own.
type location struct {
	folder string // in the repository, or absolute for the standard library; empty if there are no files
	docs   string
}

func parseModule(folder, text string) *module {
	m := &module{folder: folder, required: map[string]string{}, replaced: map[string][]string{}}
	block := ""
	for _, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(strings.NewReplacer(`"`, "", "(", " ( ").Replace(line))
		if len(words) > 0 && words[len(words)-1] == ")" {
			block = ""
			continue
		}
		if len(words) == 2 && words[1] == "(" {
			block = words[0]
			continue
		}
		if block != "" {
			words = append([]string{block}, words...)
		}
		replace, replacement, _ := strings.Cut(strings.Join(words, " "), " => ")
		switch {
		case len(words) == 2 && words[0] == "module":
			m.path = words[1]
		case len(words) == 3 && words[0] == "require":
			m.required[words[1]] = words[2]
		case len(words) > 3 && words[0] == "replace" && replacement != "":
			m.replaced[strings.TrimPrefix(replace, "replace ")] = strings.Fields(replacement)
		}
	}
	return m
}

// replacement returns what stands in for a required module: a folder, a module path and its version, or nothing.
func (m *module) replacement(required string) []string {
	if to, ok := m.replaced[required+" "+m.required[required]]; ok {
		return to
	}
	return m.replaced[required]
}

// readModules returns the repository's modules, those nearest to its top first.
func readModules(h host, blobs map[string]string) (modules []*module) {
	for file, blob := range blobs {
		modules = append(modules, parseModule(path.Dir(file), h.texts([]string{blob})[0]))
	}
	sort.Slice(modules, func(i, j int) bool {
		a, b := modules[i].folder, modules[j].folder
		return a == "." || b != "." && (len(a) < len(b) || len(a) == len(b) && a < b)
	})
	return modules
}

// moduleOf returns the module that a folder is in, or an empty one.
func (l *loader) moduleOf(folder string) *module {
	found := &module{folder: "."}
	for _, m := range l.modules {
		if _, ok := below(folder, m.folder); ok && !isVendored(m.folder) {
			found = m
		}
	}
	return found
}

// locate follows an import that stands in a file of the folder.
func (l *loader) locate(importPath, from string) location {
	standard := filepath.Join(build.Default.GOROOT, "src")
	root, _, _ := strings.Cut(importPath, "/")
	if filepath.IsAbs(from) {
		if strings.Contains(root, ".") {
			return location{filepath.Join(standard, "vendor", importPath), documentation(importPath)}
		}
		return location{filepath.Join(standard, importPath), documentation(importPath)}
	}
	if root == "." || root == ".." {
		return location{folder: path.Join(from, importPath)}
	}
	importer := l.moduleOf(from)
	required := ""
	for each := range importer.required {
		if _, ok := below(importPath, each); ok && len(each) > len(required) {
			required = each
		}
	}
	if folder, ok := l.ownFolder(importPath, importer, required); ok {
		return location{folder: folder}
	}
	found := location{docs: documentation(importPath)}
	if !strings.Contains(root, ".") && required == "" {
		if found.folder = filepath.Join(standard, importPath); !l.hasGo(found.folder) {
			if found.folder = ""; importer.path == "" {
				return location{} // with no go.mod, it may be in anyone's GOPATH, and not just newer than this Go
			}
		}
		return found
	}
	if required != "" {
		source, version := required, importer.required[required]
		if to := importer.replacement(required); len(to) == 2 {
			source, version = to[0], to[1]
		} else if len(to) == 1 {
			return location{} // a folder outside the repository
		}
		found.docs = documentation(source + "@" + version + importPath[len(required):])
	}
	for _, top := range []string{importer.folder, "."} {
		if folder := path.Join(top, "vendor", importPath); found.folder == "" && l.hasGo(folder) {
			found.folder = folder
		}
	}
	return found
}

// ownFolder returns the folder of a package that the repository itself holds.
func (l *loader) ownFolder(importPath string, importer *module, required string) (string, bool) {
	var folders []string
	if to := importer.replacement(required); len(to) == 1 {
		folders = append(folders, path.Join(importer.folder, to[0], importPath[len(required):]))
	}
	for _, m := range append([]*module{importer}, l.modules...) {
		isUsable := m == importer || !isVendored(m.folder) && !strings.Contains("/"+m.folder+"/", "/testdata/")
		if rest, ok := below(importPath, m.path); ok && isUsable && len(m.path) >= len(required) {
			folders = append(folders, path.Join(m.folder, rest))
		} else if m.path == "std" && m.folder != "" {
			folders = append(folders, path.Join(m.folder, importPath))
		}
	}
	if importer.path == "" && l.repository != "" {
		// With no go.mod, the repository may be imported by its address or under another host.
		if rest, ok := below(importPath, l.repository); ok {
			folders = append(folders, path.Clean(rest))
		} else if host, rest, ok := strings.Cut(importPath, "/"+path.Base(l.repository)+"/"); ok && !strings.Contains(host, "/") {
			folders = append(folders, rest)
		}
	}
	for _, folder := range folders {
		if l.hasGo(folder) {
			return folder, true
		}
	}
	return "", false
}

// below returns what follows the parent in a path, if the path is the parent or lies under it.
func below(child, parent string) (string, bool) {
	if parent == "." {
		return child, true
	}
	if parent == "" || !strings.HasPrefix(child+"/", parent+"/") {
		return "", false
	}
	return strings.TrimPrefix(child[len(parent):], "/"), true
}

func isVendored(file string) bool {
	return strings.Contains("/"+file+"/", "/vendor/")
}

func documentation(importPath string) string {
	return "https://pkg.go.dev/" + importPath
}
