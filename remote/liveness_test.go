package remote

import (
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
	for _, err = range client.Do(t.Context(), simdb.Request{Stats: true}) {
	}
	if err == nil || !strings.Contains(err.Error(), "has stopped answering") {
		t.Errorf("got %v", err)
	}
}
