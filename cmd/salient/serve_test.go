package main

import (
	"errors"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/salient-search/salient/query"
)

// The browser is given a ticket and not the token, which other users could read in its command line.
func TestServeOpensABrowser(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for a browser is a shell script")
	}
	dir := t.TempDir()
	browser, seen := filepath.Join(dir, "browser"), filepath.Join(dir, "seen")
	if err := os.WriteFile(browser, []byte("#!/bin/sh\nprintf %s \"$1\" >part && mv part seen\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "salient", "serve", "--open", "--listen", "0")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "BROWSER="+browser, "SALIENT_HOME="+dir, "SALIENT_INDEX=", "SALIENT_TOKEN=SECRET")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	for end := time.Now().Add(time.Minute); !exists(seen) && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
	address := readPage(t, seen)
	jar, _ := cookiejar.New(nil) // it has no options to be wrong
	response, err := (&http.Client{Jar: jar}).Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if strings.Contains(address, "SECRET") || response.StatusCode != http.StatusOK || response.Request.URL.Path != "/start" {
		t.Errorf("%s leads to %s: %s", address, response.Request.URL, response.Status)
	}
}

func TestListenKeepsToLoopback(t *testing.T) {
	// The default is asked for twice, so the second finds its port taken.
	for _, address := range []string{"", "", "0", ":0", "127.0.0.1:0"} {
		l, err := listen(address)
		if err != nil {
			t.Fatalf("%q: %v", address, err)
		}
		defer l.Close()
		if at := l.Addr().(*net.TCPAddr); !at.IP.IsLoopback() || at.Port == 0 {
			t.Errorf("%q listens on %v", address, at)
		}
		if _, err := listen(l.Addr().String()); err == nil {
			t.Errorf("%v was named and is taken, yet there is no error", l.Addr())
		}
	}
	if _, err := listen("localhost"); !errors.Is(err, query.ErrUsage) {
		t.Errorf("no port: %v", err)
	}
}
