// Package serving is the command line of a server, which the shell's serve and simdb-node share.
package serving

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

	"example.com/simdb"
	"example.com/simdb/builtin"
	"example.com/simdb/internal/remote/listen"
	"example.com/simdb/remote"
)

// Flags are to be embedded in a command.
type Flags struct {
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

// Validate refuses flags that do not go together.
func (f Flags) Validate() error {
	switch {
	case (f.TLSCert == "") != (f.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case f.MaxTime < 0:
		return errors.New("--max-time cannot be negative")
	}
	return nil
}

// Open starts to listen.
func (f Flags) Open() (*listen.Listener, error) {
	return listen.Open(listen.Options{Address: f.Listen, HasToken: os.Getenv("SIMDB_TOKEN") != "", CertFile: f.TLSCert, KeyFile: f.TLSKey})
}

// Life returns a context that also ends with the input, if the flags say so.
func (f Flags) Life(ctx context.Context, input func() io.Reader) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	if f.UntilEOF {
		signal.Ignore(syscall.SIGPIPE) // a parent that has died reads no log
		go func(stdin io.Reader) {
			_, _ = io.Copy(io.Discard, stdin) // an error is an end too
			stop()
		}(input())
	}
	return ctx, stop
}

// Logger returns one that writes text or JSON.
func (f Flags) Logger(w io.Writer, json bool) *slog.Logger {
	options := new(slog.HandlerOptions)
	if f.Quiet {
		options.Level = slog.LevelError
	}
	if json {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// Handler returns one with the limits of the flags.
func (f Flags) Handler(s simdb.Searcher, readOnly bool, log *slog.Logger) listen.Handler {
	return withBuiltin{remote.NewHandler(s, &remote.Options{
		Hosts: f.Host, ReadOnly: readOnly, Logger: log,
		MaxBody: int64(f.MaxBody) << 20, MaxUpload: int64(f.MaxUpload) << 20, MaxHits: int(f.MaxHits), MaxTime: f.MaxTime,
		MaxRequests: int(f.MaxRequests), MaxJobs: int(f.MaxJobs),
	})}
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
