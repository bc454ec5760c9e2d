// Package xmlwalk streams the elements of an XML document, within the limits on
// input and without regard to namespaces.
package xmlwalk

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"example.com/simdb/graph/graphio/internal/format"
	"golang.org/x/net/html/charset"
)

// An Element is a tag that is open.
type Element struct {
	Name   string // without its prefix
	Parent string // its name, or "" at the root
	Line   int    // on which the tag ends
	attrs  []xml.Attr
	text   int // where its own starts, in that of all open elements
}

// Lookup returns the value of an attribute, and whether there is one.
func (e Element) Lookup(name string) (string, bool) {
	for _, a := range e.attrs {
		if a.Name.Space == "" && strings.EqualFold(a.Name.Local, name) {
			return a.Value, true
		}
	}
	return "", false
}

// Attr returns the value of an attribute, or "".
func (e Element) Attr(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Href returns the target of the element's XLink, or "".
func (e Element) Href() string {
	for _, a := range e.attrs {
		if a.Name.Local == "href" {
			return a.Value
		}
	}
	return ""
}

// ErrStopped is for a visitor that ends a walk because no more records are wanted.
var ErrStopped = errors.New("no more records are wanted")

// A Visitor is told of each element as it opens, and again as it closes, with its own
// text: that of its children, and the indentation before each, is left out.
type Visitor interface {
	Open(e Element) error
	Close(e Element, text string) error
}

// Root returns the name of the root of a document that begins with head, or "".
func Root(head []byte) string {
	if !bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) {
		return ""
	}
	for d := newDecoder(bytes.NewReader(head)); ; {
		token, err := d.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}

func newDecoder(in io.Reader) *xml.Decoder {
	d := xml.NewDecoder(in)
	d.Entity = xml.HTMLEntity
	d.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return in, nil // its byte order mark has already been acted on
		}
		return charset.NewReaderLabel(label, in)
	}
	return d
}

// Walk visits a document whose root has the given name. If it fails, the result
// holds the error and where it was.
func Walk(in io.Reader, root string, v Visitor) (failure format.Result) {
	limited := &meter{in: in}
	d := newDecoder(bufio.NewReader(limited))
	err := walk(d, limited, root, v)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New("bad XML: " + syntax.Msg)
	}
	line, _ := d.InputPos()
	return format.Result{Err: err, Line: line, Fatal: err != nil && limited.failed}
}

// Graphs yields the jobs of a document in which each <graph> is a record: those that a
// visitor yields, and then one that fails if the walk did, or if there were none.
func Graphs(in io.Reader, root string, newVisitor func(yield func(format.Job) bool) Visitor) iter.Seq[format.Job] {
	return func(yield func(format.Job) bool) {
		found := false
		r := Walk(in, root, newVisitor(func(job format.Job) bool {
			found = true
			return yield(job)
		}))
		if r.Err == nil && !found {
			r.Err = errors.New("found no <graph> element")
		}
		if r.Err != nil && r.Err != ErrStopped {
			yield(format.Done(r))
		}
	}
}

func walk(d *xml.Decoder, limited *meter, root string, v Visitor) error {
	var open []Element
	var text []byte // of the open elements
	lastTag := 0    // where in text it stood
	for seen := false; ; {
		limited.inToken = len(text)
		token, err := d.Token()
		if err == io.EOF && seen {
			return nil
		} else if err == io.EOF {
			return fmt.Errorf("found no <%s> element", root)
		} else if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if len(bytes.TrimSpace(text[lastTag:])) == 0 {
				text = text[:lastTag]
			}
			e := Element{Name: t.Name.Local, attrs: t.Attr, text: len(text)}
			e.Line, _ = d.InputPos()
			switch {
			case len(open) >= format.MaxDepth:
				return fmt.Errorf("elements are nested above the limit of %d", format.MaxDepth)
			case len(open) > 0:
				e.Parent = open[len(open)-1].Name
			case seen:
				return errors.New("a second document starts here: give each a file of its own")
			case e.Name != root:
				return fmt.Errorf("the root element is <%s>, not <%s>", e.Name, root)
			}
			open, lastTag, seen = append(open, e), e.text, true
			err = v.Open(e)
		case xml.EndElement:
			e := open[len(open)-1]
			err = v.Close(e, string(text[e.text:]))
			open, text, lastTag = open[:len(open)-1], text[:e.text], e.text
		case xml.CharData:
			text = append(text, t...)
		}
		if err != nil {
			return err
		}
	}
}

// A meter stops a document or a token that is too long, which the decoder would
// hold in memory.
type meter struct {
	in             io.Reader
	total, inToken int
	failed         bool // the stream broke
}

func (m *meter) Read(p []byte) (int, error) {
	if m.inToken > format.MaxLine {
		return 0, fmt.Errorf("a tag or text is above the limit of %d MiB", format.MaxLine>>20)
	}
	if m.total > format.MaxDocument {
		return 0, fmt.Errorf("the document is above the limit of %d MiB", format.MaxDocument>>20)
	}
	n, err := m.in.Read(p)
	m.total += n
	m.inToken += n
	m.failed = err != nil && err != io.EOF
	return n, err
}
