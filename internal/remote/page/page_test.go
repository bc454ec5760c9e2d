package page

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
)

// What the page does is tested in a browser, by scripts/check-page.

func TestAllThatThePageNamesIsServed(t *testing.T) {
	reference := regexp.MustCompile(`(?m)^import .*"(.+)";$|(?:src|href)="([^#"]+\.(?:js|css|svg))"`)
	types := map[string]string{"": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	seen := make(map[string]bool)
	var visit func(name string)
	visit = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		w := httptest.NewRecorder()
		Handler().ServeHTTP(w, httptest.NewRequest("GET", name, nil))
		header := w.Header()
		if w.Code != http.StatusOK || !strings.HasPrefix(header.Get("Content-Type"), types[path.Ext(name)]) || header.Get("Content-Security-Policy") != policy {
			t.Errorf("%s: status %d, with %v", name, w.Code, header)
		}
		for _, found := range reference.FindAllStringSubmatch(w.Body.String(), -1) {
			visit(path.Join(path.Dir(name), found[1]+found[2]))
		}
	}
	visit("/")

	err := fs.WalkDir(files, "static", func(name string, d fs.DirEntry, err error) error {
		if name = strings.TrimSuffix(strings.TrimPrefix(name, "static"), "index.html"); err == nil && !d.IsDir() && !seen[name] {
			t.Errorf("nothing uses %s", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
