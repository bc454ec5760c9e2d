package graphio_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simdb/graph/graphio"
)

func TestReadPairs(t *testing.T) {
	const two = "x y distance 2.5 2.5"
	for _, s := range []sample{
		{"plain", "a,b,ged\nx,y,2.5\n", two},
		{"gzip", gzipped("a,b,ged\nx,y,2.5\n"), two},
		{"bounds", "a,b,ged,lower\nx,y,3,1\nx,z,3,\n", "x y distance 1 3\nx z distance 3 3"},
		{"similarity", "a\tb\tSimilarity\nx\ty\t0.25\nx\tz\t50 %\n", "x y similarity 0.25 0.25\nx z similarity 0.5 0.5"},
		{"spreadsheet", "\uFEFFsep=;\r\nPairs, ged, 2026;;\r\n;;\r\n A ; B ; GED (edits) ;\r\n;;\r\nx;y;2,500;\r\n", two},
		{"quoted decimal comma", "a,b,ged\n\"x\",y,\"2,5\"\n", two},
		{"other order, extra columns", ",ged,note,b,a\n0,2.5,hm,y,x\n", two},
		{"other names", "left|right|distance\nx|y|2.5\n", two},
		{"aligned", "a   b   ged\n# note\nx   y   2.5\n", two},
		{"no header", "1,2,3\n", "fatal: found no header that says whether..."},
		{"two measures", "a,b,ged,similarity\n", `fatal: line 1: the header has both "ged" and "similarity"...`},
		{"column twice", "a,b,ged,GED\n", `fatal: line 1: the header has "ged" twice`},
		{"bare decimal comma", "a,b,ged\nx,y,2,5\n", "bad 0:2: the row has 4 cells and the header 3..."},
		{"thousands", "a,b,ged\nx,y,\"1,200\"\n", "bad 0:2: the ged 1,200 may have decimals or thousands..."},
		{
			"bad rows", "a,b,ged,lower\nx,y\nx,y,n/a\nx,y,NaN\nx,y,-1\nx,y,1,2\n,y,1\n#1,y,\nx,y,2.5\n",
			"bad 0:2: the row has only 2...\nbad 1:3: the ged \"n/a\" is not...\nbad 2:4: the distance is not a finite...\nbad 3:5: the distance -1 is negative\n" +
				"bad 4:6: the lower bound 2 is above...\nbad 5:7: a pair needs two ids\nbad 6:8: the ged is missing\n" + two,
		},
	} {
		t.Run(s.name, func(t *testing.T) {
			path := filepath.Join(folder(t, "p.csv", s.text), "p.csv")
			var got []string
			for row, err := range graphio.ReadPairs(path) {
				if bad, ok := errors.AsType[*graphio.RecordError](err); ok {
					got = append(got, fmt.Sprintf("bad %d:%d: %v", bad.Record, bad.Line, bad.Err))
				} else if err != nil {
					got = append(got, strings.Replace(err.Error(), path, "fatal", 1))
				} else {
					got = append(got, fmt.Sprintf("%s %s %v %g %g", row.A, row.B, row.Kind, row.Lower, row.Upper))
				}
			}
			expect(t, got, strings.Split(s.want, "\n")...)
		})
	}
}

func TestReadIDs(t *testing.T) {
	for _, s := range []sample{
		{"list", "50\n\n 203 \r\n", "50|203"},
		{"names", "aspirin\nacetic acid\n1,2-diol\n", "aspirin|acetic acid|1,2-diol"},
		{"word above numbers", "aspirin\n1\n2\n", "aspirin|1|2"},
		{"header", "ID\n\"a,b\"\n# note\n#7\n", "a,b|#7"},
		{"table", "query,radius,neighbours\n50,3,12\n203,4,8\n", "50|203"},
		{"title", "Test ids\n\nCompound ID;x\nm1;1,5\n", "m1"},
		{"ids not first", ",radius,query\n0,3,50\n", "50"},
		{"unknown header", "graph\tsize\nm1\t3\nm2\t4\n", "m1|m2"},
		{"no header", "m1,3\nm2,4\n", "m1|m2"},
		{"an id that looks like a header", "aspirin\nname\ncaffeine\n", "aspirin|name|caffeine"},
		{"title of one column", "My list\n\"\"\nid\nm1\n", "m1"},
		{"separator line", "sep=;\nid\nm1\n", "m1"},
		{"empty", "", ""},
	} {
		ids, err := graphio.ReadIDs(filepath.Join(folder(t, "ids", s.text), "ids"))
		if got := strings.Join(ids, "|"); got != s.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", s.name, got, err, s.want)
		}
	}
}
