package remote

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// watch cancels a request if its server stops answering anything, as one does that is paused or cut
// off: its connections stay open. A server that is only busy with the request is waited for.
func (c *Client) watch(ctx context.Context, cancel context.CancelCauseFunc) {
	for {
		probe, stop := context.WithTimeout(ctx, 2*c.patience)
		r, err := http.NewRequestWithContext(probe, http.MethodGet, c.health, nil)
		if err == nil {
			var response *http.Response
			if response, err = c.http.Do(r); err == nil {
				response.Body.Close()
			}
		}
		silent := err != nil && probe.Err() != nil
		if stop(); silent {
			cancel(fmt.Errorf("%s has stopped answering", c.server))
		}
		select {
		case <-time.After(c.patience):
		case <-ctx.Done():
			return
		}
	}
}
