package main

import (
	"os"
	"os/exec"
	"runtime"
)

// openBrowser has the system show an address. If it cannot, the user is told to.
func openBrowser(address string) {
	opener := exec.Command("xdg-open", address)
	switch {
	case os.Getenv("BROWSER") != "":
		opener = exec.Command(os.Getenv("BROWSER"), address)
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", address)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	}
	if err := opener.Run(); err != nil {
		say("note: ", "could not open a browser ("+err.Error()+"); open the address above yourself")
	}
}
