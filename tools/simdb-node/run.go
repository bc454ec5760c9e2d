package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"example.com/simdb"
	"example.com/simdb/cluster"
	"example.com/simdb/internal/remote/listen"
	"example.com/simdb/tools/internal/serving"
)

type runCommand struct {
	Dir       string   `required:"" placeholder:"DIR" help:"The node's own folder."`
	Cluster   string   `placeholder:"ADDR" help:"Where to listen for the other nodes. Beyond loopback it needs SIMDB_TOKEN."`
	Peers     []string `placeholder:"ADDR" help:"The --cluster of each founding node, or of any three to join."`
	Advertise string   `placeholder:"ADDR" help:"Where the others reach --cluster, if that is another address."`
	NATS      string   `name:"nats" placeholder:"URL" help:"Use this NATS, of version 2.12 or later with JetStream, in place of --cluster."`
	Shards    int      `placeholder:"N" help:"Fixed when the cluster is founded; 3 by default."`
	Replicas  int      `placeholder:"R" help:"The copies of each shard, fixed likewise; 3 by default."`
	Name      string   `placeholder:"NAME" help:"By default its --cluster address, or with --nats a random one. A node that lost its disk takes its old place under its old name."`
	TLSCA     string   `name:"tls-ca" placeholder:"FILE" help:"Use TLS between nodes too, and trust the certificates of this authority."`
	Cache     uint32   `placeholder:"MIB" help:"The cache of each replica's indexes; 72 by default, 288 with a model."`

	serving.Flags
}

func (c runCommand) Validate() error {
	switch {
	case (c.Cluster == "") == (c.NATS == ""), c.NATS != "" && (c.Peers != nil || c.Advertise != ""):
		return errors.New("give either --cluster and --peers, or --nats")
	case c.TLSCA != "" && c.TLSCert == "" && c.NATS == "":
		return errors.New("--tls-ca needs --tls-cert and --tls-key")
	}
	return c.Flags.Validate()
}

// Run prints one line once the node is ready.
func (c runCommand) Run(p *process) (err error) {
	listener, err := c.Open()
	if err != nil {
		return err
	}
	defer listener.Close()
	o := cluster.Options{
		Dir: c.Dir, Name: c.Name, Address: c.Cluster, Advertise: c.Advertise, Peers: c.Peers, NATS: c.NATS,
		Shards: c.Shards, Replicas: c.Replicas, CacheSize: int64(c.Cache) << 20, Logger: c.Logger(p.stderr, false),
	}
	if o.TLS, err = c.tls(); err != nil {
		return err
	}
	node, err := cluster.Start(&o)
	if err != nil {
		return err
	}
	ctx, stop := c.Life(p.ctx, func() io.Reader { return p.stdin })
	defer stop()
	handler, failed := &gated{Handler: c.Handler(node, false, o.Logger), node: node}, make(chan error, 1)
	go func() {
		defer close(failed)
		err := node.Ready(ctx)
		for errors.Is(err, simdb.ErrUnavailable) { // which it says only after a wait
			err = node.Ready(ctx)
		}
		if err == nil {
			handler.ready.Store(true)
			_ = json.NewEncoder(p.stdout).Encode(map[string]string{"url": listener.URL, "node": node.Name()}) // it serves also if nobody reads that
		} else if ctx.Err() == nil {
			failed <- err
			stop()
		}
	}()
	err = listener.Serve(ctx, handler, o.Logger)
	stop()
	return cmp.Or(<-failed, err, node.Close())
}

func (c runCommand) tls() (*tls.Config, error) {
	if c.TLSCA == "" {
		return nil, nil
	}
	authority, err := os.ReadFile(c.TLSCA)
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	if err == nil && !config.RootCAs.AppendCertsFromPEM(authority) {
		err = fmt.Errorf("%s holds no certificate in PEM", c.TLSCA)
	}
	if err == nil && c.TLSCert != "" {
		config.Certificates = make([]tls.Certificate, 1)
		config.Certificates[0], err = tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
	}
	if err == nil && c.NATS == "" {
		err = c.checkUses(config.Certificates[0].Leaf)
	}
	return config, err
}

// checkUses returns an error unless a certificate will do for both ends of a connection between nodes.
func (c runCommand) checkUses(certificate *x509.Certificate) error {
	uses := certificate.ExtKeyUsage
	if len(uses) == 0 || slices.Contains(uses, x509.ExtKeyUsageAny) || slices.Contains(uses, x509.ExtKeyUsageServerAuth) && slices.Contains(uses, x509.ExtKeyUsageClientAuth) {
		return nil
	}
	return fmt.Errorf("%s must be good for both a server and a client, since nodes dial each other: give it the extended key usages serverAuth and clientAuth", c.TLSCert)
}

// A gated handler is not healthy until its node is ready, so that a rolling restart waits for that,
// nor while it can read no shard.
type gated struct {
	listen.Handler
	node  *cluster.Node
	ready atomic.Bool
}

func (g *gated) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/healthz" {
		ctx, cancel := context.WithTimeout(r.Context(), time.Second)
		defer cancel()
		if !g.ready.Load() || g.node.Ready(ctx) != nil {
			http.Error(w, "the node is joining, catching up or cut off: see its log, and stats", http.StatusServiceUnavailable)
			return
		}
	}
	g.Handler.ServeHTTP(w, r)
}
