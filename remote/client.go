package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/remote/wire"
)

// ClientOptions say how to reach a server.
type ClientOptions struct {
	// Token is sent as a bearer token. By default it is $SIMDB_TOKEN.
	Token string
	// Transport, if not nil, makes the connections, as with certificates of your own.
	Transport http.RoundTripper
}

// A Client is the [simdb.Searcher] that a server has. Its rows and errors are those that the
// server gets, and it is safe for concurrent use. It never sends a request twice.
type Client struct {
	server, endpoint, health string
	token                    string
	http                     *http.Client
	patience                 time.Duration // after which it asks whether the server is still there
}

// NewClient returns a client of the server at a URL, and does not yet connect. The options may be nil.
func NewClient(server string, opts *ClientOptions) (*Client, error) {
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery+u.Fragment != "" {
		return nil, errors.New("the URL of a server is like http://127.0.0.1:7411, with perhaps a path, and its token goes in " + tokenVariable)
	}
	o := *cmp.Or(opts, new(ClientOptions))
	if o.Transport == nil {
		o.Transport = &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 30 * time.Second}).DialContext, TLSHandshakeTimeout: 30 * time.Second,
			MaxIdleConnsPerHost: 128, IdleConnTimeout: time.Minute, ExpectContinueTimeout: time.Second, DisableCompression: true, ReadBufferSize: 32 << 10,
		}
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		server: server, endpoint: u.JoinPath("v1/do").String(), health: u.JoinPath("healthz").String(), token: cmp.Or(o.Token, os.Getenv(tokenVariable)),
		http: &http.Client{Transport: o.Transport, CheckRedirect: stay}, patience: 7 * time.Second,
	}, nil
}

// Close closes the connections that are idle, and returns nil.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// Do sends a request, and yields the rows of its answer as they arrive. Leaving the loop, or the
// end of ctx, cancels the work on the server. If the connection breaks, a write may or may not
// have been made. Unless the request is a job, a server that answers nothing for 20 s is an error.
func (c *Client) Do(ctx context.Context, request simdb.Request) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) {
		watched, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		if _, effect := (&wire.Request{Request: request}).Kind(); effect != "job" {
			leave := func() { cancel(fmt.Errorf("%s has stopped answering%s", c.server, doubtOf(request))) }
			defer time.AfterFunc(c.patience, func() { c.watch(watched, leave) }).Stop()
		}
		if err := c.do(watched, request, func(row simdb.Row) bool { return yield(row, nil) }); err != nil {
			yield(simdb.Row{}, cmp.Or(ctx.Err(), context.Cause(watched), err))
		}
	}
}

func (c *Client) do(ctx context.Context, request simdb.Request, yield func(simdb.Row) bool) error {
	response, err := c.send(ctx, request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if isRows := response.Header.Get("Content-Type") == rowsType; !isRows && response.StatusCode == http.StatusBadRequest && response.TLS == nil {
		return fmt.Errorf("%s is no simdb server, or needs https: it answers %s", c.server, response.Status)
	} else if !isRows {
		return fmt.Errorf("%s is no simdb server: it answers %s", c.server, response.Status)
	}
	for rows := wire.NewRowDecoder(response.Body); ; {
		row, err := rows.Next()
		switch {
		case err != nil:
			return fmt.Errorf("the answer of %s broke off: %v%s", c.server, err, doubtOf(request)) // and is no io.EOF to its caller
		case !row.End && row.Error == nil && yield(row.Row):
			continue
		case row.End || row.Error != nil || response.ContentLength >= 0:
			_, _ = io.Copy(io.Discard, response.Body) // what little is left, to keep the connection
		}
		if row.Error != nil {
			return refusal{&row.Error.Failure}
		}
		return nil
	}
}

func (c *Client) send(ctx context.Context, request simdb.Request) (*http.Response, error) {
	text, err := wire.AppendRequest(nil, &wire.Request{Request: request, Show: wire.Show{Packed: true}})
	if err != nil {
		return nil, err
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	if r.Header.Set("Content-Type", "application/json"); c.token != "" {
		r.Header.Set("Authorization", "Bearer "+c.token)
	}
	uploadError := func() error { return nil }
	if request.Upload != nil || request.Other != nil {
		if uploadError, err = c.addUpload(r, text, request); err != nil {
			return nil, err
		}
	}
	response, err := c.http.Do(r)
	if err == nil {
		return response, nil
	}
	doubt := doubtOf(request)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		doubt = ""
	}
	return nil, cmp.Or(uploadError(), fmt.Errorf("cannot reach %s: %w%s", c.server, cmp.Or(errors.Unwrap(err), err), doubt))
}

// doubtOf returns what to add to the error of a connection that broke under a request.
func doubtOf(request simdb.Request) string {
	if request.Load != nil || request.LoadPairs != nil {
		return "; a part may be stored, and loading again completes it"
	} else if _, effect := (&wire.Request{Request: request}).Kind(); effect == "write" {
		return "; the write may or may not be made"
	}
	return ""
}
