package remote

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/internal/remote/wire"
)

// admit returns an [ErrDenied] unless the sender may use the database.
func (x *exchange) admit() error {
	if err := x.checkOrigin(); err != nil {
		return err
	} else if x.options.Token == "" {
		return x.checkHost()
	}
	scheme, token, _ := strings.Cut(x.http.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	if token == "" && x.isForm() {
		const room = 4096
		token = x.formToken(room)
	}
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(x.options.Token))
	switch {
	case token == "":
		return errNoToken
	case subtle.ConstantTimeCompare(got[:], want[:]) == 0:
		return wrongToken{}
	}
	return nil
}

// wrongToken is errNoToken in other words.
type wrongToken struct{}

func (wrongToken) Error() string {
	return ErrDenied.Error() + ": the token is wrong; the server wants the " + tokenVariable + " that it was started with"
}

func (wrongToken) Unwrap() error { return errNoToken }

// checkOrigin refuses what a browser sends for a page that is not the server's own.
func (x *exchange) checkOrigin() error {
	site, origin := x.http.Header.Get("Sec-Fetch-Site"), x.http.Header.Get("Origin")
	if site == "same-origin" || origin == "" && (site == "" || site == "none") {
		return nil
	} else if u, err := url.Parse(origin); err == nil && site == "" && strings.EqualFold(u.Host, x.http.Host) {
		return nil
	}
	return fmt.Errorf("%w: the request is from another site's page", ErrDenied)
}

// checkHost stands in for a token. Another site can make its own name lead to this machine (DNS
// rebinding), but its page then sends that name as the host.
func (x *exchange) checkHost() error {
	name := (&url.URL{Host: x.http.Host}).Hostname()
	if slices.ContainsFunc(x.options.Hosts, func(host string) bool { return strings.EqualFold(host, name) }) {
		return nil
	}
	if host, _ := netip.ParseAddr(name); !host.IsLoopback() && !strings.EqualFold(name, "localhost") {
		return fmt.Errorf("%w: without a token the server answers to localhost, and not to %q", ErrDenied, name)
	}
	if peer, err := netip.ParseAddrPort(x.http.RemoteAddr); err == nil && !peer.Addr().IsLoopback() {
		return fmt.Errorf("%w: without a token the server answers only its own machine", ErrDenied)
	}
	return nil
}

// allow returns an error if a request asks for more than the options do allow.
func (o *Options) allow(r *wire.Request) error {
	k := 0
	switch _, effect := r.Kind(); {
	case effect != "" && o.ReadOnly:
		return simdb.ErrReadOnly
	case r.Detach && effect != "job":
		return errNoDetach
	case r.Search != nil:
		k = r.Search.Options.K
	case r.Join != nil:
		k = r.Join.K
	case r.Recall != nil:
		k = r.Recall.K
	}
	if k > o.MaxHits {
		return wire.Limitf("k is %d, and may be at most %d; ask for pages, or raise %s", k, o.MaxHits, wire.MaxHits)
	}
	return nil
}

var errNoDetach = errors.New("only a job can be detached: a load, labelling, training, the import of a model, or a rebuild")
