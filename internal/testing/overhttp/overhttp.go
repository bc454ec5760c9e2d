// Package overhttp puts a server on loopback between a Searcher and its caller.
package overhttp

import (
	"net/http/httptest"
	"testing"

	"example.com/simdb"
	"example.com/simdb/remote"
)

// Serve returns the URL of a server of s, which lasts as long as the test.
func Serve(t testing.TB, s simdb.Searcher, opts *remote.Options) string {
	handler := remote.NewHandler(s, opts)
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		handler.Close()
		server.Close()
	})
	return server.URL
}

// Reach returns a client of such a server.
func Reach(t testing.TB, s simdb.Searcher) simdb.Searcher {
	client, err := remote.NewClient(Serve(t, s, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	return client
}
