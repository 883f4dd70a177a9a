//go:build !linux

package main

import "errors"

func evict(string) error { return errors.New("a cold page cache needs Linux") }

func flushDisks() {}
