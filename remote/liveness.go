package remote

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// watch calls leave if the server stops answering anything, as one does that is paused or cut
// off: its connections stay open. A server that is only busy with the request is waited for.
func (c *Client) watch(ctx context.Context, leave func()) {
	for !c.isSilent(ctx) {
		select {
		case <-time.After(c.patience):
		case <-ctx.Done():
			return
		}
	}
	leave()
}

// isSilent probes the server. A probe that only waits for a free connection of the transport proves nothing.
func (c *Client) isSilent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*c.patience)
	defer cancel()
	var tried atomic.Bool
	trace := &httptrace.ClientTrace{ConnectStart: func(_, _ string) { tried.Store(true) }, GotConn: func(httptrace.GotConnInfo) { tried.Store(true) }}
	r, err := http.NewRequestWithContext(httptrace.WithClientTrace(ctx, trace), http.MethodGet, c.health, nil)
	if err != nil {
		return false
	}
	response, err := c.http.Do(r)
	if err == nil {
		response.Body.Close()
	}
	return err != nil && ctx.Err() != nil && tried.Load()
}
