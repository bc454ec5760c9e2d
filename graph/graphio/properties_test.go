package graphio_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simdb/graph/graphio"
)

func TestReadProperties(t *testing.T) {
	const both = "a map[x:1 y:p] b map[y:q]"
	for _, c := range []struct{ text, idField, want string }{
		{"id,x,y\na,1,p\nb,,q\n", "", both},
		{"\uFEFFAssay of May\r\n\r\nx;Compound ID;y;\r\n1;a;p;\r\n;;;\r\n;b;q;\r\n", "compound id", both},
		{",x,ID,y\n0,1,a,p\n1,,b,q\n", "", both},
		{"id\tx\ty\na\t1\n# checked\nid\tx\ty\nb\t\tq\na\t1\tp\n", "", both},
		{"drug,x,y\na,1,p\nb,2,q\n", "", "a map[x:1 y:p] b map[x:2 y:q]"},
		{"id\na\n", "", "a map[]"},
		{"a,1\nb,2\n", "", "found no header"},
		{"", "", "found no header"},
		{"id,x\na,1\n", "cas", `no header with a column "cas"`},
		{"id,x,x\na,1,2\n", "", `line 1: two columns are named "x"`},
		{"id,x\na,1\na,2\n", "", `line 3: the x of "a" is "2" here and "1" above`},
		{"id,x\na,7,5\n", "", "line 2: the row has 3 cells"},
		{"id,x\n,1\n", "", "line 2: the id, in column 1, is missing"},
		{"id,,y\na,1,2\n", "", "line 2: column 2 has a value but no name"},
		{"id,x\na,\"1\n", "", "line 2: a cell opens with a quote"},
		{"id x y\na 1 p\nb   q\n", "", "line 3: the row has fewer cells"},
	} {
		path := filepath.Join(t.TempDir(), "table")
		if err := os.WriteFile(path, []byte(c.text), 0o644); err != nil {
			t.Fatal(err)
		}
		rows, err := graphio.ReadProperties(path, c.idField)
		var got []string
		for _, row := range rows {
			got = append(got, fmt.Sprint(row.ID, " ", row.Props))
		}
		if err == nil && strings.Join(got, " ") != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v and %v, want %s", c.text, got, err, c.want)
		}
	}
}

func ExampleReadProperties() {
	file, _ := os.CreateTemp("", "*.csv")
	defer os.Remove(file.Name())
	file.WriteString("id;mp;bp\nethanol;-114;78\nether;;34,6\n")
	file.Close()

	rows, err := graphio.ReadProperties(file.Name(), "")
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range rows {
		fmt.Println(row.ID, row.Props)
	}
	// Output:
	// ethanol map[bp:78 mp:-114]
	// ether map[bp:34,6]
}
