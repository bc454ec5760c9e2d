package listen

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", ""} {
		if l, err := Open(Options{Address: address}); err == nil {
			l.Close()
			t.Errorf("%q is opened", address)
		} else if !strings.Contains(err.Error(), "needs a token") {
			t.Errorf("%q has the error %v", address, err)
		}
	}
}

type greeter struct{ closed bool }

func (*greeter) ServeHTTP(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "hello") }
func (g *greeter) Close() error                                   { g.closed = true; return nil }

func TestTLSAndACleanStop(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	lender := httptest.NewTLSServer(nil) // of a certificate, and of a client that trusts it
	defer lender.Close()
	certificate, file := lender.TLS.Certificates[0], filepath.Join(t.TempDir(), "both.pem")
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	must(err)
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	must(os.WriteFile(file, append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	l, err := Open(Options{Address: "127.0.0.1:0", CertFile: file, KeyFile: file})
	must(err)
	ctx, stop := context.WithCancel(t.Context())
	handler, ended := new(greeter), make(chan error)
	go func() { ended <- l.Serve(ctx, handler, slog.New(slog.DiscardHandler)) }()
	response, err := lender.Client().Get(l.URL)
	must(err)
	body, err := io.ReadAll(response.Body)
	must(err)
	stop()
	if must(<-ended); string(body) != "hello" || response.TLS == nil || !handler.closed {
		t.Errorf("%s answers %q; its handler is closed: %v", l.URL, body, handler.closed)
	}
}
