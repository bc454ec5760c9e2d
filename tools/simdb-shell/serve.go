package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"example.com/simdb/builtin"
	"example.com/simdb/internal/remote/listen"
	"example.com/simdb/remote"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type serveCommand struct {
	Listen   string   `default:"127.0.0.1:7411" placeholder:"ADDR" help:"By default 127.0.0.1:7411; port 0 is any. Beyond loopback it needs SIMDB_TOKEN."`
	TLSCert  string   `name:"tls-cert" placeholder:"FILE" complete:"path" help:"Serve HTTPS with this certificate, in PEM."`
	TLSKey   string   `name:"tls-key" placeholder:"FILE" complete:"path" help:"The key of the certificate."`
	Host     []string `placeholder:"NAME" help:"Without a token, answer to this name too, as behind a proxy."`
	Quiet    bool     `help:"Log only failures."`
	UntilEOF bool     `name:"until-eof" help:"Stop when standard input ends, as it does when a parent process dies."`

	MaxBody     uint32        `placeholder:"MIB" help:"The size of a request; 64 by default."`
	MaxUpload   uint32        `placeholder:"MIB" help:"The size of a file to load, once unpacked; 16384 by default."`
	MaxHits     uint32        `placeholder:"N" help:"The hits of one query; 10000 by default."`
	MaxTime     time.Duration `placeholder:"T" help:"The time of a request, other than a load or training; 10m by default."`
	MaxRequests uint16        `placeholder:"N" help:"The requests that run at once; 128 by default."`
	MaxJobs     uint16        `placeholder:"N" help:"The loads and training runs at once; 4 by default."`
}

func (c serveCommand) Validate() error {
	switch {
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.MaxTime < 0:
		return errors.New("--max-time cannot be negative")
	}
	return nil
}

func (c serveCommand) Run(j *job) error {
	if isURL(j.path) {
		return usagef("serve takes the folder of a database, and %s is a server already", j.path)
	}
	token := os.Getenv("SIMDB_TOKEN")
	listener, err := listen.Open(listen.Options{Address: c.Listen, HasToken: token != "", CertFile: c.TLSCert, KeyFile: c.TLSKey})
	if err != nil {
		return err
	}
	defer listener.Close()
	need := creating
	if j.Readonly {
		need = reading
	}
	db, err := j.open(need)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(j.ctx)
	defer stop()
	if c.UntilEOF {
		signal.Ignore(syscall.SIGPIPE) // a parent that has died reads no log
		go func(stdin io.Reader) {
			_, _ = io.Copy(io.Discard, stdin) // an error is an end too
			stop()
		}(j.input())
	}
	log := c.logger(j)
	handler := remote.NewHandler(db, &remote.Options{
		Token: token, Hosts: c.Host, ReadOnly: j.Readonly, Logger: log,
		MaxBody: int64(c.MaxBody) << 20, MaxUpload: int64(c.MaxUpload) << 20, MaxHits: int(c.MaxHits), MaxTime: c.MaxTime,
		MaxRequests: int(c.MaxRequests), MaxJobs: int(c.MaxJobs),
	})
	sentence := "Serving " + j.path + " at " + listener.URL
	if err := j.report(sentence, table.Text("url", listener.URL)); err != nil {
		return err
	}
	return listener.Serve(ctx, withBuiltin{handler}, log)
}

// withBuiltin also serves the built-in model, for the page to import. It is as public as the page,
// and is not in package remote so that only a program which wants it carries it.
type withBuiltin struct{ *remote.Handler }

func (h withBuiltin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/builtin.model" {
		h.Handler.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = io.Copy(w, builtin.Model()) // a client that has left needs no more
}

func (c serveCommand) logger(j *job) *slog.Logger {
	options := new(slog.HandlerOptions)
	if c.Quiet {
		options.Level = slog.LevelError
	}
	if *j.Format == table.JSON {
		return slog.New(slog.NewJSONHandler(j.stderr, options))
	}
	return slog.New(slog.NewTextHandler(j.stderr, options))
}
