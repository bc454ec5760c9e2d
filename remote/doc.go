// Package remote puts a [simdb.Searcher] on the network, and reaches one there.
//
// A [Handler] answers every request as JSON over HTTP, and serves a web page. An application
// mounts it on its own open database, so that other processes can read while it writes:
//
//	handler := remote.NewHandler(db, nil)
//	defer handler.Close()
//	http.ListenAndServe("127.0.0.1:7411", handler)
//
// A [Client] is the Searcher at the other end:
//
//	far, err := remote.NewClient("http://127.0.0.1:7411", nil)
//	for row, err := range far.Do(ctx, request) { ... }
//
// docs/server.md has the protocol, for clients in other languages.
package remote
