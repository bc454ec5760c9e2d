package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/graph/bundle"
)

// addUpload gives r a body of parts: the text of a request, and then its upload or the records of
// its other collection. The function that it returns says why those could not be read, if so.
func (c *Client) addUpload(r *http.Request, text []byte, request simdb.Request) (failure func() error, _ error) {
	ctx := r.Context()
	write := func(parts *multipart.Writer) error { return addPart(parts, filePart, "", request.Upload) }
	if request.Other != nil {
		options, err := sharedOptions(ctx, c, request.Other)
		if err != nil {
			return nil, err
		}
		write = func(parts *multipart.Writer) error { return addRecords(ctx, parts, request.Other, options) }
	} else if request.Load != nil {
		if path, ok := bundle.Of(request.Upload, request.Load.Options.Format); ok {
			write = func(parts *multipart.Writer) error { return addFolder(parts, path) }
		}
	}
	body, pipe := io.Pipe()
	parts, failed := multipart.NewWriter(pipe), make(chan error, 1)
	go func() { // until the transport closes the body
		err := parts.WriteField(requestPart, string(text))
		if err == nil {
			err = write(parts)
		}
		if err == nil {
			err = parts.Close()
		} else if !errors.Is(err, io.ErrClosedPipe) {
			failed <- err
		}
		pipe.CloseWithError(err)
	}()
	r.Body, r.GetBody, r.ContentLength = body, nil, -1
	r.Header.Set("Content-Type", parts.FormDataContentType())
	r.Header.Set("Expect", "100-continue")
	return func() error {
		select {
		case err := <-failed:
			return err
		default:
			return nil
		}
	}, nil
}

func newPart(parts *multipart.Writer, name, fileName string) (io.Writer, error) {
	disposition := mime.FormatMediaType("form-data", map[string]string{"name": name, "filename": fileName})
	return parts.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}})
}

func addPart(parts *multipart.Writer, name, fileName string, content io.Reader) error {
	w, err := newPart(parts, name, fileName)
	if err == nil {
		_, err = io.Copy(w, content)
	}
	return err
}

func addFolder(parts *multipart.Writer, path string) error {
	folder, names := bundle.Files(path)
	for name, err := range names {
		if err != nil {
			return err
		}
		f, err := os.Open(filepath.Join(folder, name))
		if err != nil {
			err = addPart(parts, unreadablePart, name, strings.NewReader(errors.Unwrap(err).Error())) // without the path
		} else {
			err = cmp.Or(addPart(parts, folderPart, name, f), f.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sharedOptions returns those that the graphs of two collections were read with, or an error if they differ.
func sharedOptions(ctx context.Context, a, b simdb.Searcher) (options graphio.Options, _ error) {
	for row, err := range simdb.Merge(a, b).Do(ctx, simdb.Request{ReadOptions: true}) {
		if err != nil {
			return options, err
		} else if row.ReadOptions != nil {
			options = *row.ReadOptions
		}
	}
	return options, nil
}

func addRecords(ctx context.Context, parts *multipart.Writer, s simdb.Searcher, options graphio.Options) error {
	w, err := newPart(parts, filePart, "other.jsonl")
	if err != nil {
		return err
	}
	out, _ := graphio.NewWriter(w, "jsonl") // a format that it has
	out.NodeVector = options.NodeVector
	for row, err := range s.Do(ctx, simdb.Request{Scan: new(simdb.ScanOptions)}) {
		if err == nil && row.Record != nil {
			err = out.Write(*row.Record)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}
