//go:build linux

package main

import (
	"net"
	"regexp"
	"sync"
)

// A network is the proxies through which nodes reach each other. It can cut one off: what that
// sends and is sent is then held, as by a cable that is out, and no connection is closed.
type network struct {
	mu        sync.Mutex
	changed   sync.Cond
	cutOff    string // the name of a node
	listeners []net.Listener
}

func newNetwork() *network {
	n := new(network)
	n.changed.L = &n.mu
	return n
}

// cut cuts off a node, or with the empty name none.
func (n *network) cut(node string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cutOff = node
	n.changed.Broadcast()
}

func (n *network) close() {
	for _, l := range n.listeners {
		l.Close()
	}
	n.cut("")
}

// proxy returns an address that leads to that of a node.
func (n *network) proxy(node, address string) (string, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	n.listeners = append(n.listeners, l)
	go func() {
		for {
			in, err := l.Accept()
			if err != nil {
				return
			}
			out, err := net.Dial("tcp", address)
			if err != nil {
				in.Close()
				continue
			}
			link := &link{network: n, to: node}
			go link.carry(out, in, true)
			go link.carry(in, out, false)
		}
	}()
	return l.Addr().String(), nil
}

// A link is one connection. The node that dialled it gives its name before any message.
type link struct {
	*network
	from, to string
	greeting []byte
}

var serverName = regexp.MustCompile(`"server_name":"(\w+)"`)

func (l *link) carry(to, from net.Conn, fromDialler bool) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		l.mu.Lock()
		if fromDialler && l.from == "" {
			l.greeting = append(l.greeting, buffer[:n]...)
			if name := serverName.FindSubmatch(l.greeting); name != nil {
				l.from = string(name[1])
			}
		}
		for l.cutOff != "" && (l.cutOff == l.to || l.cutOff == l.from) {
			l.changed.Wait()
		}
		l.mu.Unlock()
		if _, errWrite := to.Write(buffer[:n]); err != nil || errWrite != nil {
			return
		}
	}
}
