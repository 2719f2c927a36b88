// Resolver says what the names in some lines of a repository stand for.
//
// It talks to names.py in lines of JSON. For each commit it is told the excerpts, asks for the folders and files that
// it needs, and ends with their names. It uses only the standard library, as of Go 1.19.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
	"path"
	"runtime/debug"
	"strings"
)

// memoryAim is the size near which garbage is collected more often. A commit that needs more still gets it.
const memoryAim = 320 << 20

// A job is the excerpts from one commit.
type job struct {
	Repository string
	Modules    map[string]string // the blob of each go.mod, by its path
	Excerpts   []excerpt
}

type excerpt struct {
	Path        string
	First, Last int
}

// host is the process that has the repository.
type host struct {
	in  *json.Decoder
	out *json.Encoder
}

func (h host) ask(key string, question, answer any) {
	if h.out.Encode(map[string]any{key: question}) != nil || h.in.Decode(answer) != nil {
		os.Exit(1) // it is gone
	}
}

// listing returns the blob of each file in a folder, by its name.
func (h host) listing(folder string) (blobs map[string]string) {
	h.ask("folder", strings.TrimPrefix(path.Clean("/"+folder), "/"), &blobs)
	return blobs
}

func (h host) texts(blobs []string) (texts []string) {
	if len(blobs) > 0 {
		h.ask("blobs", blobs, &texts)
	}
	return texts
}

func main() {
	debug.SetGCPercent(200)
	debug.SetMemoryLimit(memoryAim)
	h := host{json.NewDecoder(bufio.NewReader(os.Stdin)), json.NewEncoder(os.Stdout)}
	known := newCache()
	for next := new(job); h.in.Decode(next) == nil; next = new(job) {
		if known.isFull() {
			known = newCache()
		}
		if err := h.out.Encode(map[string]any{"names": resolve(next, newLoader(h, next, known))}); err != nil {
			log.Fatal(err)
		}
	}
}

// resolve returns the names in each of the job's excerpts, or nil where the type checker gave up.
func resolve(j *job, l *loader) [][]*name {
	byFolder := map[string][]int{}
	for index, each := range j.Excerpts {
		byFolder[path.Dir(each.Path)] = append(byFolder[path.Dir(each.Path)], index)
	}
	names := make([][]*name, len(j.Excerpts))
	for folder, indexes := range byFolder {
		resolveFolder(l, folder, j.Excerpts, indexes, names)
	}
	return names
}

// resolveFolder checks the folder once for each platform and package that its excerpts belong to.
func resolveFolder(l *loader, folder string, excerpts []excerpt, indexes []int, names [][]*name) {
	defer func() { _ = recover() }() // go/types may panic on syntax that is newer than itself
	groups := map[variant][]int{}
	for _, index := range indexes {
		if v, ok := l.variantOf(excerpts[index].Path); ok {
			groups[v] = append(groups[v], index)
		}
	}
	for v, group := range groups {
		wanted := map[string][]excerpt{}
		for _, index := range group {
			wanted[excerpts[index].Path] = append(wanted[excerpts[index].Path], excerpts[index])
		}
		files, info := l.check(folder, v, wanted)
		for _, index := range group {
			names[index] = l.namesIn(excerpts[index], files[excerpts[index].Path], info, v.platform)
		}
	}
}
