package column

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
)

// An Edit sets or removes the cell of a row.
type Edit struct {
	Row    int
	Value  string
	Remove bool
}

// Edits are the changes to a page, by field. Those of a field are in the order
// of their rows, with one for a row at most.
type Edits map[string]*[]Edit

// Set gives a row its cells. No later row may have been edited yet.
func (e Edits) Set(row int, r Row) {
	for _, cell := range r.Cells {
		e.add(cell.Field, Edit{Row: row, Value: cell.Value})
	}
}

// Replace is Set for a row that had the cells of before.
func (e Edits) Replace(row int, before, after Row) {
	old := make(map[string]string, len(before.Cells))
	for _, cell := range before.Cells {
		old[cell.Field] = cell.Value
	}
	for _, cell := range after.Cells {
		if value, had := old[cell.Field]; !had || value != cell.Value {
			e.add(cell.Field, Edit{Row: row, Value: cell.Value})
		}
		delete(old, cell.Field)
	}
	for field := range old {
		e.add(field, Edit{Row: row, Remove: true})
	}
}

// Touch lists a field, even if nothing is changed in it.
func (e Edits) Touch(field string) *[]Edit {
	list := e[field]
	if list == nil {
		list = new([]Edit)
		e[field] = list
	}
	return list
}

func (e Edits) add(field string, edit Edit) {
	list := e.Touch(field)
	*list = append(*list, edit)
}

// An entry is a cell under some numbering of the values.
type entry struct{ row, code uint16 }

// Patch returns the stored form of c after the edits, with only the live rows, or
// nil if no cell is left. Chunks with the same cells have the same bytes.
func (c *Chunk) Patch(live *Rows, edits []Edit) []byte {
	// Until the dictionaries are merged, new values have the codes after the old.
	var added []key
	codes := make(map[string]uint16, len(edits)/4)
	entries := make([]entry, 0, len(edits)+len(c.entries)/max(int(c.layout), 1))
	kept := *live
	for _, e := range edits {
		if kept.Remove(e.Row); e.Remove || !live.Has(e.Row) {
			continue
		}
		code, seen := codes[e.Value]
		if !seen {
			code = Opaque
			if k, opaque := keyOf(e.Value); !opaque {
				code, added = uint16(c.Codes()+len(added)), append(added, k)
			}
			codes[e.Value] = code
		}
		entries = append(entries, entry{uint16(e.Row), code})
	}
	used := make([]bool, c.Codes())
	c.each(func(row, code int) {
		if kept.Has(row) {
			entries, used[code] = append(entries, entry{uint16(row), uint16(code)}), true
		}
	})
	if len(entries) == 0 {
		return nil
	}
	values, final := c.merge(used, added)
	for i, e := range entries {
		entries[i].code = final[e.code]
	}
	return encode(entries, values)
}

// merge returns the used values of c and the added ones, in order and each once,
// and the code that each has among them.
func (c *Chunk) merge(used []bool, added []key) (values []key, final []uint16) {
	order := make([]uint16, len(added))
	for i := range order {
		order[i] = uint16(i)
	}
	slices.SortFunc(order, func(i, j uint16) int { return added[i].compare(&added[j]) })

	values, final = make([]key, 0, c.values+len(added)), make([]uint16, c.Codes()+len(added))
	final[Opaque] = Opaque
	put := func(code int, k key) {
		if len(values) == 0 || values[len(values)-1].text != k.text {
			values = append(values, k)
		}
		final[code] = uint16(FirstValue + len(values) - 1)
	}
	for code := FirstValue; code < c.Codes(); code++ {
		if !used[code] {
			continue
		}
		old, _ := keyOf(c.Value(code))
		for ; len(order) > 0 && added[order[0]].compare(&old) < 0; order = order[1:] {
			put(c.Codes()+int(order[0]), added[order[0]])
		}
		put(code, old)
	}
	for _, i := range order {
		put(c.Codes()+int(i), added[i])
	}
	return values, final
}

// encode writes entries, which may be in any order, in the smallest layout.
func encode(entries []entry, values []key) []byte {
	var flags byte
	rows, numbers, text := 0, 0, 0
	for _, e := range entries {
		if rows = max(rows, int(e.row)/64*64+64); e.code == Opaque {
			flags |= hasOpaque
		}
	}
	var decimals []byte
	for ; numbers < len(values) && values[numbers].numeric; numbers++ {
		if d, ok := parseDecimal(values[numbers].text); ok {
			decimals = binary.LittleEndian.AppendUint32(decimals, uint32(d))
		}
	}
	texts := values
	if numbers > 0 && len(decimals) == 4*numbers {
		flags, texts = flags|hasDecimals, values[numbers:]
	} else {
		decimals = nil
	}
	for i := range texts {
		text += len(texts[i].text)
	}
	if text > math.MaxUint16 {
		flags |= longOffsets
	}
	layout, count := narrow, rows
	if FirstValue+len(values) > 128 {
		layout = wide
	}
	if sparse*len(entries) < layout*rows {
		layout, count = sparse, len(entries)
		slices.SortFunc(entries, func(a, b entry) int { return int(a.row) - int(b.row) })
	}

	data := append(make([]byte, 0, 8+layout*count+4*len(values)+text), byte(layout), flags)
	data = appendUint16(appendUint16(appendUint16(data, count), len(values)), numbers)
	data = data[:8+layout*count]
	for i, e := range entries {
		switch codes := data[8:]; layout {
		case narrow:
			codes[e.row] = byte(e.code)
		case wide:
			binary.LittleEndian.PutUint16(codes[2*e.row:], e.code)
		default:
			binary.LittleEndian.PutUint32(codes[4*i:], uint32(e.row)|uint32(e.code)<<16)
		}
	}
	data = append(data, decimals...)
	end := 0
	for i := range texts {
		if end += len(texts[i].text); flags&longOffsets != 0 {
			data = binary.LittleEndian.AppendUint32(data, uint32(end))
		} else {
			data = appendUint16(data, end)
		}
	}
	for i := range texts {
		data = append(data, texts[i].text...)
	}
	return data
}

// Sound reports whether c is, byte for byte, what Patch writes for its cells.
func (c *Chunk) Sound() bool {
	var all Rows
	all.AddRange(0, PageRows)
	again, err := Open(c.Patch(&all, nil))
	return err == nil && reflect.DeepEqual(*c, again)
}
