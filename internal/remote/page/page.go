// Package page is the web page of a server, inside the binary.
package page

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed static
var files embed.FS

// policy lets the page run only its own scripts and styles, and reach only its own server. It can
// parse text as markup only through the policy "picture", so innerHTML and its like throw.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types picture"

// Handler serves the files of the page, which hold no data and so need no token.
func Handler() http.Handler {
	static, _ := fs.Sub(files, "static") // fails only on a malformed name
	server := http.FileServerFS(static)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "same-origin") // with none, a form's Origin would be null
		server.ServeHTTP(w, r)
	})
}
