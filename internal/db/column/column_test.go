package column

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestADecimalKeepsItsTextAndValue(t *testing.T) {
	r, packed := rand.New(rand.NewPCG(1, 1)), 0
	for range 100_000 {
		text := make([]byte, r.IntN(12))
		for i := range text {
			text[i] = "0001234567899.-"[r.IntN(15)]
		}
		d, ok := parseDecimal(string(text))
		if !ok {
			continue
		}
		packed++
		if x, err := strconv.ParseFloat(string(text), 64); err != nil || x != d.number() || string(d.appendTo(nil)) != string(text) {
			t.Fatalf("%s comes back as %s, and as %g", text, d.appendTo(nil), d.number())
		}
	}
	if packed < 10_000 {
		t.Errorf("only %d are decimals", packed)
	}
}

// chunkOf returns a stored chunk that has a value in every step'th row.
func chunkOf(step int, value func(row int) string) []byte {
	var live Rows
	var edits []Edit
	for row := 0; row < PageRows; row += step {
		live.Add(row)
		edits = append(edits, Edit{Row: row, Value: value(row)})
	}
	return new(Chunk).Patch(&live, edits)
}

func TestBytesARow(t *testing.T) {
	for want, value := range map[int]func(int) string{
		1:  func(row int) string { return fmt.Sprint(row % 50) },
		6:  func(row int) string { return fmt.Sprintf("%.3f", 100+float64(row)/7) },
		12: func(row int) string { return fmt.Sprintf("CID%05d", row) },
	} {
		if got := len(chunkOf(1, value)) / PageRows; got != want {
			t.Errorf("the likes of %s take %d bytes a row, want %d", value(7), got, want)
		}
	}
}

// Damage that a checksum has missed must be refused or read, and not panic.
func TestDamagedChunks(t *testing.T) {
	r, refused := rand.New(rand.NewPCG(2, 2)), 0
	var all Rows
	all.AddRange(0, PageRows)
	for try := range 600 {
		step, values := []int{1, 3, 100}[try%3], []int{5, 300}[r.IntN(2)]
		data := chunkOf(step, func(row int) string { return fmt.Sprint([]string{"", "x", "0"}[row%(1+try%4%3)], row%values) })
		for range 1 + r.IntN(20) {
			data[[]int{r.IntN(8), r.IntN(len(data)), len(data) - 1 - r.IntN(min(len(data), 2000))}[min(r.IntN(20), 2)]] ^= 1 << r.IntN(8)
		}
		c, err := Open(data)
		if err != nil {
			refused++
			continue
		}
		lowered, _ := c.Lowered(new([]byte))
		c.Select(lowered.Matching(nil, c.Values(), []byte("1"), func([]byte) bool { return true })...)
		c.Select(c.FindText("x1"), c.FindText("1"), c.FindNumber(3))
		if _, err := Open(c.Patch(&all, []Edit{{Row: 1, Value: "2"}})); err != nil {
			t.Fatalf("try %d: a patch gives %v", try, err)
		}
	}
	if refused == 0 || refused > 300 {
		t.Errorf("%d were refused", refused)
	}
}
