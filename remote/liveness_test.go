package remote

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
)

func TestAClientLeavesAServerThatHasStopped(t *testing.T) {
	stopped := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-stopped }))
	defer server.Close()
	defer close(stopped)
	client, err := NewClient(server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	client.patience = 10 * time.Millisecond
	for _, err = range client.Do(t.Context(), simdb.Request{Delete: []string{"a"}}) {
	}
	if err == nil || !strings.Contains(err.Error(), "has stopped answering; the write may or may not be made") {
		t.Errorf("got %v", err)
	}
}

func TestAProbeThatFindsNoFreeConnectionProvesNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(200 * time.Millisecond)
		w.Header().Set("Content-Type", rowsType)
		io.WriteString(w, `{"end":true}`+"\n")
	}))
	defer server.Close()
	client, err := NewClient(server.URL, &ClientOptions{Transport: &http.Transport{MaxConnsPerHost: 1}})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	client.patience = 10 * time.Millisecond
	for _, err := range client.Do(t.Context(), simdb.Request{Stats: true}) {
		t.Errorf("got %v", err)
	}
}
