package main

// This file says which of a folder's files are compiled together.

import (
	"go/build"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A platform is a system, an architecture and build tags.
type platform struct{ system, architecture, tags string }

// A variant is the files of one package that a platform compiles.
type variant struct {
	platform
	pkg   string
	tests bool
}

var (
	systems       = strings.Fields("linux darwin windows freebsd openbsd netbsd dragonfly solaris illumos aix plan9 js wasip1 android ios zos")
	architectures = strings.Fields("amd64 arm64 386 arm wasm ppc64le ppc64 s390x riscv64 loong64 mips mipsle mips64 mips64le")
	usualPlatform = platform{systems[0], architectures[0], ""}
	constraint    = regexp.MustCompile(`(?m)^//(?:go:build| ?\+build) .*`)
	tag           = regexp.MustCompile(`[ (,&|]([\w.]+)`)
)

// everyRelease lets the repository's files for the newest Go count, however old this one is.
var everyRelease = func() (tags []string) {
	for minor := 1; minor < 100; minor++ {
		tags = append(tags, "go1."+strconv.Itoa(minor))
	}
	return tags
}()

func (p platform) compiles(s *source) bool {
	context := build.Context{
		GOOS: p.system, GOARCH: p.architecture, Compiler: "gc", CgoEnabled: !strings.Contains(p.tags, "!cgo"),
		BuildTags: strings.Fields(p.tags), ReleaseTags: build.Default.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(s.header)), nil },
	}
	if s.blob != "" {
		context.ReleaseTags = everyRelease
	}
	ok, _ := context.MatchFile(".", path.Base(s.path))
	return ok
}

// platformFor returns the most usual platform that compiles the file, whatever machine this is.
func platformFor(s *source) platform {
	var asked []string
	for _, match := range tag.FindAllStringSubmatch(constraint.FindString(s.header), -1) {
		if !contains(systems, match[1]) && !contains(architectures, match[1]) && match[1] != "unix" {
			asked = append(asked, match[1])
		}
	}
	for _, tags := range []string{"", "!cgo", strings.Join(asked, " ")} {
		for _, architecture := range architectures {
			for _, system := range systems {
				if p := (platform{system, architecture, tags}); p.compiles(s) {
					return p
				}
			}
		}
	}
	return usualPlatform
}

// query returns what makes pkg.go.dev show this platform's documentation. It has Linux's by default, and three more.
func (p platform) query() string {
	if p.system == "windows" || p.system == "darwin" || p.system == "js" {
		return "?GOOS=" + p.system
	}
	return ""
}

func contains(words []string, word string) bool {
	for _, each := range words {
		if each == word {
			return true
		}
	}
	return false
}
