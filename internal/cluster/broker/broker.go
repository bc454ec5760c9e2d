// Package broker runs a NATS server with JetStream inside a node.
package broker

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Options describe a server, and how it meets the others.
type Options struct {
	Name, Dir string
	Address   string // on which it listens for the others
	Advertise string // at which they reach it, if that is another
	Peers     []string
	Token     string
	TLS       *tls.Config // or nil
	Logger    *slog.Logger
	Namesake  func() // is called when another server of this name connects
}

// Founders returns the number of nodes that start a cluster. Three or more peers are taken to
// include this node, however its address is spelt.
func (o *Options) Founders() int {
	if len(o.Peers) >= 3 || slices.Contains(o.Peers, o.Address) || slices.Contains(o.Peers, o.Advertise) {
		return len(o.Peers)
	}
	return len(o.Peers) + 1
}

// A Broker is a running server. Only its own process can be its client.
type Broker struct {
	server   *server.Server
	password string
}

const (
	nodeUser   = "node"
	systemUser = "system"
)

// Start returns once the server listens, and does not wait for its peers.
func Start(o Options) (*Broker, error) {
	b, system := &Broker{password: rand.Text()}, server.NewAccount("SYS")
	options := &server.Options{
		ServerName: o.Name, NoSigs: true,
		Host: "127.0.0.1", Port: server.RANDOM_PORT, // a server that listens for no clients starts no routes
		Accounts: []*server.Account{system}, SystemAccount: system.Name,
		Users:     []*server.User{{Username: nodeUser, Password: b.password}, {Username: systemUser, Password: b.password, Account: system}},
		JetStream: true, StoreDir: o.Dir,
		SyncAlways: true, // or else a write is acknowledged up to two minutes before it is on disk
	}
	if o.Founders() > 1 {
		if err := o.route(options); err != nil {
			return nil, err
		}
	}
	var err error
	if b.server, err = server.NewServer(options); err != nil {
		return nil, err
	}
	log := &logger{Options: o, fatal: make(chan error, 1), told: make(map[string]time.Time)}
	b.server.SetLogger(log, false, false)
	b.server.Start()
	for !b.server.ReadyForConnections(50 * time.Millisecond) {
		select {
		case err := <-log.fatal:
			b.Close()
			return nil, err
		default:
		}
	}
	return b, nil
}

// route has a server listen for its peers, and dial them. The password of a route is made of the token.
func (o *Options) route(options *server.Options) error {
	address, err := net.ResolveTCPAddr("tcp", o.Address)
	switch {
	case err != nil || address.Port == 0:
		return fmt.Errorf("cannot listen for nodes on %q: give a host and a port, such as 127.0.0.1:7412", o.Address)
	case !address.IP.IsLoopback() && o.Token == "":
		return fmt.Errorf("other machines could reach %q, so it needs a token: set SIMDB_TOKEN, or use 127.0.0.1", o.Address)
	}
	password := fmt.Sprintf("%x", sha256.Sum256([]byte("simdb route "+o.Token)))
	host, _, _ := net.SplitHostPort(o.Address)
	options.Cluster = server.ClusterOpts{
		Name: "simdb", Host: cmp.Or(host, "0.0.0.0"), Port: address.Port, Advertise: o.Advertise, NoAdvertise: true,
		Username: nodeUser, Password: password, AuthTimeout: 10, PingInterval: 3 * time.Second, MaxPingsOut: 4,
	}
	if o.TLS != nil { // each end of a route shows its certificate
		c := o.TLS.Clone()
		c.ClientAuth, c.ClientCAs = tls.RequireAndVerifyClientCert, cmp.Or(c.ClientCAs, c.RootCAs)
		options.Cluster.TLSConfig, options.Cluster.TLSTimeout = c, 10
	}
	for _, peer := range o.Peers {
		if _, _, err := net.SplitHostPort(peer); err != nil {
			return fmt.Errorf("the peer %q is no host and port, such as 127.0.0.1:7412", peer)
		}
		options.Routes = append(options.Routes, &url.URL{Scheme: "nats-route", User: url.UserPassword(nodeUser, password), Host: peer})
	}
	return nil
}

// Connect returns a connection of the node's own.
func (b *Broker) Connect(options ...nats.Option) (*nats.Conn, error) {
	return b.connect(nodeUser, options...)
}

func (b *Broker) connect(user string, options ...nats.Option) (*nats.Conn, error) {
	return nats.Connect(b.server.ClientURL(), append(options, nats.InProcessServer(b.server), nats.UserInfo(user, b.password), nats.Timeout(time.Minute))...)
}

// Current reports whether the server has caught up with every log of which it holds a copy.
func (b *Broker) Current() bool { return b.server.Healthz(nil).Error == "" }

// ID is what JetStream knows the server by. Its name is forgotten while it is down, once the others restart.
func (b *Broker) ID() string { return b.server.Node() }

// Remove takes a server out of JetStream's votes, and has the others replace its copies of streams.
// It is an error until they have, and can be called again.
func (b *Broker) Remove(ctx context.Context, id string) error {
	if err := b.removePeer(ctx, id); err != nil {
		return err
	}
	conn, err := b.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	js, _ := jetstream.New(conn) // which has no options to refuse
	names := js.StreamNames(ctx)
	for name := range names.Name() {
		if err == nil {
			err = checkCopies(ctx, js, name, id)
		}
	}
	return cmp.Or(err, names.Err())
}

// checkCopies returns an error unless a stream has all its copies, none on a server that is gone.
func checkCopies(ctx context.Context, js jetstream.JetStream, name, gone string) error {
	stream, err := js.Stream(ctx, name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	info := stream.CachedInfo()
	if c := info.Cluster; c != nil && (c.Leader == "" || c.Desired != nil || 1+len(c.Replicas) != info.Config.Replicas ||
		slices.ContainsFunc(c.Replicas, func(p *jetstream.PeerInfo) bool { return p.Peer == gone || p.Pending || !p.Current })) {
		return fmt.Errorf("not all copies of %s are up to date on other nodes", name)
	}
	return nil
}

func (b *Broker) removePeer(ctx context.Context, id string) error {
	conn, err := b.connect(systemUser)
	if err != nil {
		return err
	}
	defer conn.Close()
	request, _ := json.Marshal(server.JSApiMetaServerRemoveRequest{Peer: id}) // of strings
	reply, err := conn.RequestWithContext(ctx, server.JSApiRemoveServer, request)
	if err != nil {
		return err
	}
	var response server.JSApiMetaServerRemoveResponse
	if err := json.Unmarshal(reply.Data, &response); err != nil || response.Error == nil || server.IsNatsErr(response.Error, server.JSClusterServerNotMemberErr) {
		return err
	}
	return response.Error
}

// Close hands over the logs that the server leads, and stops it.
func (b *Broker) Close() {
	b.server.Shutdown()
	b.server.WaitForShutdown()
}
