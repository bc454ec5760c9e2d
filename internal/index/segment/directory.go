package segment

import (
	"bytes"
	"encoding/binary"
	"math"

	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/graph/fingerprint"
	"example.com/simdb/internal/index/sketch"
)

// A Group is a node of a segment's tree above the blocks.
type Group struct {
	Extent
	at        address
	directory slot[Directory]
	boxes     slot[boxes]
	summaries slot[Summaries]
}

// Root returns the top of the tree of a stored segment with so many rows. It reads nothing.
func Root(segment uint64, rows int) *Group {
	return &Group{Extent: Extent{rows, 0, math.MaxInt32}, at: address{segment: segment, group: rootGroup}}
}

// A Directory lists the groups of a root, or the blocks of any other group.
type Directory struct {
	Groups []Group
	Blocks []Block
	Means  sketch.Means // of each
}

type boxes struct{ sketch.Boxes }

func (d Directory) overhead() int { return 256 + 96*len(d.Means.Shifts) }
func (boxes) overhead() int       { return 256 }

// Directory returns that of a group.
func (r Reader) Directory(g *Group) (*Directory, error) {
	return load(r, &g.directory, g.at, directoryPage, g.decodeDirectory)
}

// Boxes returns those of the members of a group, whose directory is given.
func (r Reader) Boxes(g *Group, d *Directory) (sketch.Boxes, error) {
	b, err := load(r, &g.boxes, g.at, boxesPage, func(page []byte) (*boxes, bool) {
		return &boxes{bytes.Clone(page)}, len(page) == 2*len(d.Means.Scaled)
	})
	if err != nil {
		return nil, err
	}
	return b.Boxes, nil
}

// Directories calls use with that of each group of a root.
func (r Reader) Directories(root *Group, use func(*Directory) error) error {
	top, err := r.Directory(root)
	for i := 0; err == nil && i < len(top.Groups); i++ {
		var d *Directory
		if d, err = r.Directory(&top.Groups[i]); err == nil {
			err = use(d)
		}
	}
	return err
}

func (g *Group) decodeDirectory(page []byte) (*Directory, bool) {
	r, d := wire.NewReader(page), new(Directory)
	n, root := r.Below(len(page)/sketch.Size+1), g.at.group == rootGroup
	if root {
		d.Groups = make([]Group, n)
	} else {
		d.Blocks = make([]Block, n)
	}
	rows := 0
	for i := range n {
		e := Extent{r.Below(math.MaxInt32), r.Below(math.MaxInt32), r.Below(math.MaxInt32)}
		if rows += e.Rows; root {
			d.Groups[i].Extent, d.Groups[i].at = e, address{g.at.segment, uint32(i), 0}
		} else {
			d.Blocks[i].Extent, d.Blocks[i].at = e, address{g.at.segment, g.at.group, uint32(i)}
			r.Require(e.Rows <= BlockRows)
		}
	}
	d.Means = sketch.Means{Shifts: bytes.Clone(r.Bytes(n)), Scaled: bytes.Clone(r.Bytes(n * sketch.Size))}
	return d, r.Done() && rows == g.Rows && d.Means.Sound()
}

// A summary is what a directory needs to know of a member.
type summary struct {
	Extent
	sum sketch.Sum
	box sketch.Box

	features fingerprint.Summary // wide, or nil in a segment without fingerprints
}

// A listing is a directory that is being written.
type listing struct {
	whole   summary
	extents []byte
	means   sketch.Means
	boxes   sketch.Boxes

	summaries []byte
}

// add appends a member, whose summary of features is to have a length.
func (l *listing) add(member *summary, length int) {
	if member.features != nil {
		if l.whole.features == nil {
			l.whole.features = make(fingerprint.Summary, fingerprint.WideBytes)
		}
		l.whole.features.Add(member.features)
		l.summaries = appendSummary(l.summaries, member.features, length)
	}
	l.whole.Extent.add(member.Extent)
	l.whole.sum.Add(&member.sum)
	for _, n := range [...]int{member.Rows, member.MinNodes, member.MaxNodes} {
		l.extents = binary.AppendUvarint(l.extents, uint64(n))
	}
	l.means.Append(&member.sum)
	l.boxes = l.boxes.Append(member.box)
}

func (l *listing) page() []byte {
	page := binary.AppendUvarint(nil, uint64(len(l.means.Shifts)))
	return append(append(append(page, l.extents...), l.means.Shifts...), l.means.Scaled...)
}
