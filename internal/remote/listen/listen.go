// Package listen runs a handler as a server of its own, safely by default.
package listen

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// Options say where and how to listen.
type Options struct {
	Address           string // host:port; a port of 0 is any that is free
	HasToken          bool   // which any address but loopback needs
	CertFile, KeyFile string // for TLS, in PEM
}

// A Listener is an open port.
type Listener struct {
	net.Listener
	URL string
}

// Open starts to listen.
func Open(o Options) (*Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", o.Address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w; give a host and a port, such as 127.0.0.1:7411", o.Address, err)
	} else if !address.IP.IsLoopback() && !o.HasToken {
		return nil, fmt.Errorf("other machines could reach %q, so it needs a token: set SIMDB_TOKEN, or listen on 127.0.0.1", o.Address)
	}
	var secure *tls.Config
	if o.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("the certificate: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	l, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	reach := *l.Addr().(*net.TCPAddr)
	if reach.IP.IsUnspecified() {
		reach.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure != nil {
		return &Listener{tls.NewListener(l, secure), "https://" + reach.String()}, nil
	}
	return &Listener{l, "http://" + reach.String()}, nil
}

// A Handler has work of its own, which Close cancels and waits for.
type Handler interface {
	http.Handler
	io.Closer
}

// Serve answers requests until ctx ends. Those that are running then have a moment to finish,
// before they are cancelled.
func (l *Listener) Serve(ctx context.Context, h Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: h, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	wait := func(grace time.Duration) {
		ctx, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		_ = server.Shutdown(ctx) // what is left is dealt with next
	}
	wait(2 * time.Second)
	_ = h.Close()
	wait(time.Second / 4) // for the rows that tell of that
	return err
}
