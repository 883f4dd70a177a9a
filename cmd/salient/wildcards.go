package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// expandWildcards does on Windows what the shell has already done elsewhere:
// it replaces a path such as letters\*.txt with those that it matches.
func expandWildcards(paths []string) []string {
	if runtime.GOOS != "windows" {
		return paths
	}
	var expanded []string
	for _, path := range paths {
		expanded = append(expanded, matchingPaths(path)...)
	}
	return expanded
}

// matchingPaths follows Windows's rules: only * and ? in the last name are wild, and
// case is ignored. A path that matches nothing is returned, to be reported as missing.
func matchingPaths(path string) []string {
	folder, name := filepath.Split(path)
	if !strings.ContainsAny(name, "*?") {
		return []string{path}
	}
	pattern := strings.ReplaceAll(strings.ToLower(name), "[", "[[]")
	entries, err := os.ReadDir(filepath.Clean(folder))
	var found []string
	for _, entry := range entries {
		matches, _ := filepath.Match(pattern, strings.ToLower(entry.Name()))
		hidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(name, ".")
		if matches && !hidden {
			found = append(found, folder+entry.Name())
		}
	}
	if err != nil || found == nil {
		return []string{path}
	}
	return found
}
