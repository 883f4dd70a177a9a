package main

import (
	"errors"
	"net"
	"testing"

	"github.com/salient-search/salient/query"
)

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
