package main

// This file says where an import path leads: into the repository, to the standard library, or to another module.

import (
	"go/build"
	"path"
	"path/filepath"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// A module is what one go.mod or go.work says.
type module struct {
	path, folder string
	required     map[string]string   // versions, by module path
	replaced     map[string][]string // by module path, with its version if one is given
	used         []string            // the folders that a go.work lists
	workspace    []*module           // the go.work that lists it, and then all the modules that this lists
}

// A location is where a package's files are, and its documentation if it is not the repository's own.
type location struct {
	folder string // in the repository, or absolute for the standard library; empty if there are no files
	docs   string
}

var modWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[()]|[^\s()"]+`)

// wordsOf returns the words of a line of go.mod, without their quotes and without its comment.
func wordsOf(line string) (words []string) {
	for _, word := range modWord.FindAllString(line, -1) {
		if unquoted, err := strconv.Unquote(word); err == nil {
			word = unquoted
		} else if before, _, isComment := strings.Cut(word, "//"); isComment {
			return append(words, strings.Fields(before)...)
		}
		words = append(words, word)
	}
	return words
}

// folderAt returns the folder that a go.mod names, from the top of the repository. One outside starts with "..".
func (m *module) folderAt(written string) string {
	if path.IsAbs(written) || strings.Contains(written, ":") {
		return ".."
	}
	return path.Join(m.folder, strings.ReplaceAll(written, `\`, "/"))
}

func parseModule(folder, text string) *module {
	m := &module{folder: folder, required: map[string]string{}, replaced: map[string][]string{}}
	block := ""
	for _, line := range strings.Split(text, "\n") {
		words := wordsOf(line)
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
		last := len(words) - 1
		switch {
		case len(words) == 2 && words[0] == "module":
			m.path = words[1]
		case len(words) == 3 && words[0] == "require":
			m.required[words[1]] = words[2]
		case len(words) == 2 && words[0] == "use":
			m.used = append(m.used, m.folderAt(words[1]))
		case len(words) > 3 && words[0] == "replace" && words[last-1] == "=>":
			m.replaced[strings.Join(words[1:last-1], " ")] = []string{m.folderAt(words[last])}
		case len(words) > 4 && words[0] == "replace" && words[last-2] == "=>":
			m.replaced[strings.Join(words[1:last-2], " ")] = words[last-1:]
		}
	}
	return m
}

// replacement returns what stands in for a required module: a folder, a module path and its version, or nothing.
func (m *module) replacement(required string) []string {
	for _, each := range append(m.workspace, m) {
		for _, key := range []string{required + " " + m.required[required], required} {
			if to, ok := each.replaced[key]; ok {
				return to
			}
		}
	}
	return nil
}

// workspaceOf returns the nearest go.work above a module and all the modules that it lists, if this is one of them.
func workspaceOf(h host, m *module, modules []*module) []*module {
	folder := m.folder
	blob := h.listing(folder)["go.work"]
	for blob == "" && folder != "." {
		folder = path.Dir(folder)
		blob = h.listing(folder)["go.work"]
	}
	if blob == "" {
		return nil
	}
	work := parseModule(folder, h.texts([]string{blob})[0])
	if !contains(work.used, m.folder) {
		return nil
	}
	workspace := []*module{work}
	for _, each := range modules {
		if contains(work.used, each.folder) {
			workspace = append(workspace, each)
			work.replaced[each.path+" "+m.required[each.path]] = []string{each.folder}
		}
	}
	return workspace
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
	for _, m := range modules {
		m.workspace = workspaceOf(h, m, modules)
	}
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
	to := importer.replacement(required)
	if len(to) == 1 {
		folders = append(folders, path.Join(to[0], importPath[len(required):]))
	}
	for _, m := range append([]*module{importer}, l.modules...) {
		isUsable := m == importer || !isVendored(m.folder) && !strings.Contains("/"+m.folder+"/", "/testdata/")
		if rest, ok := below(importPath, m.path); ok && isUsable && (len(m.path) > len(required) || m.path == required && to == nil) {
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
