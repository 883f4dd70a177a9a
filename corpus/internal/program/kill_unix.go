//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// killWithChildren makes cancellation end the processes that cmd starts, too.
// LibreOffice's command is only a script that starts the real program.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
