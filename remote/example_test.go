package remote_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/remote"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// An application mounts its own database beside its other pages, and a second process uses it.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	db, err := simdb.Open(dir, nil)
	check(err)
	defer db.Close()

	handler := remote.NewHandler(db, &remote.Options{Token: "secret"})
	defer handler.Close()
	mux := http.NewServeMux()
	mux.Handle("/molecules/", http.StripPrefix("/molecules", handler))
	server := httptest.NewServer(mux)
	defer server.Close()

	far, err := remote.NewClient(server.URL+"/molecules", &remote.ClientOptions{Token: "secret"})
	check(err)
	defer far.Close()
	for _, request := range []simdb.Request{
		{Load: &simdb.LoadRequest{Name: "few.smi"}, Upload: strings.NewReader("CCO ethanol\nCCN ethylamine\nc1ccccc1 benzene\n")},
		{Search: &simdb.SearchRequest{Queries: []graph.Record{{ID: "ethanol"}}, Options: simdb.SearchOptions{K: 1}}},
	} {
		for row, err := range far.Do(context.Background(), request) {
			switch check(err); {
			case row.Load != nil:
				fmt.Println("stored", row.Load.Stored)
			case row.Result != nil:
				fmt.Println(row.Result.Hits[0].ID, row.Result.Hits[0].Distance)
			}
		}
	}
	// Output:
	// stored 3
	// ethylamine 1
}
