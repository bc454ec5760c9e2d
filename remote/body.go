package remote

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/remote/present"
	"example.com/simdb/internal/remote/wire"
)

// The names of the parts of a body.
const (
	requestPart = "request"
	filePart    = "file"
	folderPart  = "folder" // one of the files of a folder

	unreadablePart = "unreadable" // in place of one of those, why it cannot be opened
)

// A body is the text of a request, and the parts that follow it, if it has parts.
type body struct {
	request []byte
	parts   *multipart.Reader
	whole   *patient // from which the parts are read
}

func (x *exchange) mediaType() (string, map[string]string) {
	name, parameters, _ := mime.ParseMediaType(x.http.Header.Get("Content-Type"))
	return name, parameters
}

// isForm reports whether the body may be that of a browser's form, which can send no header.
func (x *exchange) isForm() bool {
	name, _ := x.mediaType()
	return name == "application/x-www-form-urlencoded"
}

// formToken returns the token of a form that starts with it, and reads no more than room bytes for that.
func (x *exchange) formToken(room int) string {
	head := bufio.NewReaderSize(&patient{x.ctx, x.body, x.out.control}, room)
	x.body = head
	field, _ := head.ReadSlice('&')
	form, _ := url.ParseQuery(string(field))
	return form.Get("token")
}

// longestSilence is how long a client may take over the next piece of a body, or of a job's rows.
const longestSilence = time.Minute

// A patient reader waits that long for each, until its context ends.
type patient struct {
	ctx context.Context
	io.Reader
	control *http.ResponseController
}

func (p *patient) Read(b []byte) (int, error) {
	_ = p.control.SetReadDeadline(time.Now().Add(longestSilence)) // if the server can
	defer p.control.SetReadDeadline(time.Time{})
	if err := p.ctx.Err(); err != nil {
		return 0, err
	}
	return p.Reader.Read(b)
}

// openBody reads as far as the end of the request.
func (x *exchange) openBody(ctx context.Context) (in body, err error) {
	name, parameters := x.mediaType()
	most, limit := x.options.MaxBody, wire.MaxBody
	if name == "multipart/form-data" {
		most, limit = most+x.options.MaxUpload, wire.MaxUpload
	}
	if x.http.ContentLength > most {
		return in, errLarge(most, limit)
	}
	in.whole = &patient{ctx, http.MaxBytesReader(nil, io.NopCloser(x.body), most), x.out.control}
	var text io.Reader = in.whole
	if name == "multipart/form-data" {
		in.parts = multipart.NewReader(text, parameters["boundary"])
		part, err := in.parts.NextPart()
		if err != nil || part.FormName() != requestPart {
			return in, fmt.Errorf("the first part of the body must be named %s", requestPart)
		}
		text = http.MaxBytesReader(nil, part, x.options.MaxBody)
	}
	if in.request, err = io.ReadAll(text); err != nil {
		return in, bodyError(err, wire.MaxBody)
	}
	if start := string(in.request[:min(len(in.request), 8)]); x.isForm() && (start == "request=" || strings.HasPrefix(start, "token=")) { // and not the JSON of curl -d
		form, err := url.ParseQuery(string(in.request))
		return body{request: []byte(form.Get(requestPart))}, err
	}
	return in, nil
}

func errLarge(most int64, limit string) error {
	return wire.Limitf("the body has more than %d bytes; send less at a time, or raise %s", most, limit)
}

func bodyError(err error, limit string) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errLarge(large.Limit, limit)
	} else if disk, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%w: the server cannot keep the upload: %w", simdb.ErrIO, disk.Err)
	}
	return fmt.Errorf("read the body: %w", err)
}

// attachUpload keeps the files of a body in a temporary one, and gives that to r. So an upload that
// is too large or cut short stores nothing, and a client need not read rows while it sends.
// Discard is to be called also after an error.
func (x *exchange) attachUpload(ctx context.Context, r *wire.Request, in body) (discard func(), err error) {
	if in.parts == nil {
		return func() {}, nil
	}
	f, err := os.CreateTemp("", "simdb-upload-")
	if err != nil {
		return func() {}, bodyError(err, wire.MaxUpload)
	}
	discard = func() { f.Close(); os.Remove(f.Name()) }
	in.whole.ctx = ctx
	name, missing, err := spool(f, in.parts, x.options.MaxUpload)
	if err == nil {
		_, err = io.Copy(io.Discard, in.whole) // only at its end does net/http watch for the client's leaving
	}
	if err != nil {
		return discard, bodyError(err, wire.MaxUpload)
	}
	if _, err = f.Seek(0, io.SeekStart); err == nil {
		_, err = present.CheckUnpacked(ctx, f, x.options.MaxUpload, wire.MaxUpload)
	}
	if err == nil {
		_, err = f.Seek(0, io.SeekStart)
	}
	if missing != nil {
		x.searcher = rejecting{x.searcher, missing}
	}
	switch r.Upload = f; {
	case r.Load != nil:
		r.Load.Name = cmp.Or(r.Load.Name, name)
	case r.LoadPairs != nil:
		r.LoadPairs.Name = cmp.Or(r.LoadPairs.Name, name)
	case r.Join != nil || r.Pick != nil:
		r.Upload, r.Other = nil, present.File(x.searcher, f, name)
	}
	return discard, err
}

// spool writes the one file of a body, or a zip of the files of its folder, and returns a name for that.
func spool(w io.Writer, parts *multipart.Reader, most int64) (name string, missing unreadable, _ error) {
	archive, files, members, room := zip.NewWriter(w), 0, 0, most
	for name = "upload"; ; {
		part, err := parts.NextPart()
		if err == io.EOF && members == 0 {
			return name, nil, nil
		} else if err == io.EOF {
			return name, missing, archive.Close()
		} else if err != nil {
			return "", nil, err
		}
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // whose name keeps its folders
		to := w
		switch given := disposition["filename"]; {
		case part.FormName() == filePart && files+members == 0:
			name, files = cmp.Or(given, name), 1
		case (part.FormName() == folderPart || part.FormName() == unreadablePart) && files == 0 && members < mostMembers && len(given) <= 1024:
			members++
			to, err = archive.CreateHeader(&zip.FileHeader{Name: given})
			if err == nil && part.FormName() == unreadablePart { // the file stays, empty, so that a TU set does not seem whole without it
				if err = missing.add(given, part); err == nil {
					continue
				}
			}
		default:
			err = fmt.Errorf("after the request come one part named %s, or up to %d named %s", filePart, mostMembers, folderPart)
		}
		if err != nil {
			return "", nil, err
		}
		n, err := io.Copy(to, io.LimitReader(part, room+1))
		if room -= n; room < 0 {
			return "", nil, &http.MaxBytesError{Limit: most}
		} else if err != nil {
			return "", nil, err
		}
	}
}

const mostMembers = 200_000
