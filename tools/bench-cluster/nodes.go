//go:build linux

package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"example.com/simdb"
	"example.com/simdb/remote"
)

const token = "benchmark"

// A cluster is three processes.
type cluster struct {
	dir   string
	nodes []*node
	net   *network // or nil if they dial each other directly
}

// A node keeps its name and its ports from one process to the next.
type node struct {
	name, dir string
	args      []string
	*remote.Client

	process *exec.Cmd // nil while there is none
	ready   chan bool
}

// program returns the path of simdb-node.
func (b *bench) program(ctx context.Context) (string, error) {
	if b.node == "" {
		b.node = filepath.Join(b.Scratch, "simdb-node")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.node, "example.com/simdb/tools/simdb-node").CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, out)
		}
	}
	return b.node, nil
}

var nextPort = struct {
	sync.Mutex
	number int
}{number: 10_000 + os.Getpid()%200*100}

// freeAddress returns one below the ports that the system hands out, so that it stays free while its node is down.
func freeAddress() (string, error) {
	nextPort.Lock()
	defer nextPort.Unlock()
	for ; nextPort.number < 32_000; nextPort.number++ {
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", nextPort.number)); err == nil {
			nextPort.number++
			return l.Addr().String(), l.Close()
		}
	}
	return "", errors.New("no port is free")
}

// newCluster returns one that is ready. Close it also after an error.
func newCluster(ctx context.Context, program, dir, shards string, net *network, flags ...string) (*cluster, error) {
	c := &cluster{dir: dir, net: net}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return c, err
	}
	var peers []string
	for i := range 3 {
		n := &node{name: fmt.Sprint("node", i)}
		listen, errListen := freeAddress()
		own, err := freeAddress()
		reached := own
		if err == nil && net != nil {
			reached, err = net.proxy(n.name, own)
		}
		if err := cmp.Or(errListen, err); err != nil {
			return c, err
		}
		n.dir, peers = filepath.Join(dir, n.name), append(peers, reached)
		n.args = []string{program, "--dir", n.dir, "--name", n.name, "--listen", listen, "--cluster", own, "--advertise", reached, "--shards", shards}
		n.Client, _ = remote.NewClient("http://"+listen, &remote.ClientOptions{Token: token}) // of a sound URL
		c.nodes = append(c.nodes, n)
	}
	for _, n := range c.nodes {
		n.args = slices.Concat(n.args, []string{"--peers", strings.Join(peers, ",")}, flags)
	}
	return c, c.start(ctx, c.nodes...)
}

// start starts some nodes, and waits until they say that they are ready.
func (c *cluster) start(ctx context.Context, nodes ...*node) error {
	for _, n := range nodes {
		if err := n.start(); err != nil {
			return err
		}
	}
	for _, n := range nodes {
		select {
		case ok := <-n.ready:
			if !ok {
				return fmt.Errorf("%s has ended: see %s.log", n.name, n.dir)
			}
		case <-time.After(patience):
			return fmt.Errorf("%s is not ready after %v: see %s.log", n.name, patience, n.dir)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// patience limits the wait for a cluster to mend.
const patience = 3 * time.Minute

func (c *cluster) close() {
	for _, n := range c.nodes {
		n.kill()
	}
	if c.net != nil {
		c.net.close()
	}
}

func (n *node) start() error {
	log, err := os.OpenFile(n.dir+".log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	p := exec.Command(n.args[0], n.args[1:]...)
	p.Env, p.Stderr, p.SysProcAttr = append(os.Environ(), "SIMDB_TOKEN="+token), log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	out, err := p.StdoutPipe()
	if err == nil {
		err = p.Start()
	}
	if err == nil {
		n.process, n.ready = p, make(chan bool, 1)
		go func(ready chan<- bool) { ready <- bufio.NewScanner(out).Scan() }(n.ready)
	}
	return err
}

func (n *node) kill() {
	if n.process != nil {
		_ = n.process.Process.Kill()
		_ = n.process.Wait() // which tells of that
		n.process = nil
	}
}

// cpu returns the time that the nodes spend during body, with their NATS servers.
func (c *cluster) cpu(body func() error) (time.Duration, error) {
	const tick = 10 * time.Millisecond
	total := func() (sum time.Duration, _ error) {
		for _, n := range c.nodes {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", n.process.Process.Pid))
			if err != nil {
				return 0, err
			}
			for _, field := range strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')'):]))[12:14] { // user and system
				ticks, _ := strconv.Atoi(field)
				sum += time.Duration(ticks) * tick
			}
		}
		return sum, nil
	}
	before, errBefore := total()
	err := body()
	after, errAfter := total()
	return after - before, cmp.Or(err, errBefore, errAfter)
}

// ask returns the rows of an answer, without those of progress.
func ask(ctx context.Context, s simdb.Searcher, r simdb.Request) (rows []simdb.Row, _ error) {
	for row, err := range s.Do(ctx, r) {
		if err != nil {
			return rows, err
		} else if row.Progress == nil {
			rows = append(rows, row)
		}
	}
	return rows, nil
}
