//go:build !unix

package program

import "os/exec"

func killWithChildren(*exec.Cmd) {}
