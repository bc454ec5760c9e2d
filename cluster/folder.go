package cluster

import (
	"archive/tar"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/layout"
)

// A folder is that of a node. It holds:
//
//	NODE                the identity, in JSON
//	NODE.lock           an advisory lock
//	shard-N, catalogue  the replicas
//	nats                the files of its own JetStream
//	scratch             snapshots on their way in and replicas on their way out; emptied at each start
type folder struct {
	identity
	*flock.Flock
	path string
}

type identity struct {
	Name     string
	Cluster  layout.Cluster `json:",omitzero"` // once the node has joined it
	HasPeers bool           `json:",omitzero"` // its own NATS is one of several
}

func (id *identity) hasJoined() bool { return id.Cluster.ID != "" }

const identityFile = "NODE"

func openFolder(o *Options) (*folder, error) {
	if err := os.MkdirAll(o.Dir, 0o755); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(o.Dir)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "lost+found" })
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), identityFile) }) {
		return nil, fmt.Errorf("%s is neither empty nor a node's folder; to bring a database in, use simdb-node import", o.Dir)
	}
	f := &folder{Flock: flock.New(filepath.Join(o.Dir, identityFile+".lock")), path: o.Dir}
	if locked, err := f.TryLock(); err != nil || !locked {
		return nil, fmt.Errorf("%s: %w", o.Dir, cmp.Or(err, simdb.ErrLocked))
	}
	if err := f.start(o); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", o.Dir, err), f.Close())
	}
	return f, nil
}

func (f *folder) start(o *Options) error {
	data, err := os.ReadFile(filepath.Join(f.path, identityFile))
	if err == nil {
		err = json.Unmarshal(data, &f.identity)
	} else if errors.Is(err, fs.ErrNotExist) {
		f.Name = cmp.Or(o.Name, nameOf(cmp.Or(o.Advertise, o.Address)))
		err = f.save()
	}
	if err != nil {
		return err
	} else if o.Name != "" && o.Name != f.Name {
		return fmt.Errorf("it is the folder of the node %s, and not of %s", f.Name, o.Name)
	} else if f.HasPeers && o.NATS == "" && len(o.Peers) == 0 {
		return errors.New("it is the folder of one node of several: give its peers")
	}
	return cmp.Or(os.RemoveAll(f.scratch()), os.Mkdir(f.scratch(), 0o755))
}

// nameOf returns the name of a node that is reached at an address, which may be empty.
func nameOf(address string) string {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "node-" + strings.ToLower(rand.Text()[:8])
	} else if host == "" || net.ParseIP(host).IsUnspecified() {
		host, _ = os.Hostname() // without one, two such nodes find that they have one name
	}
	return net.JoinHostPort(host, port)
}

func (f *folder) scratch() string { return filepath.Join(f.path, "scratch") }

// inScratch runs body with a path at which there is nothing, and then removes whatever is there.
func (f *folder) inScratch(body func(path string) error) error {
	path := filepath.Join(f.scratch(), rand.Text())
	defer os.RemoveAll(path)
	return body(path)
}

// discard removes a replica at one stroke.
func (f *folder) discard(path string) error {
	return f.inScratch(func(to string) error { return f.rename(path, to) })
}

// rename is durable for a name in the folder itself.
func (f *folder) rename(from, to string) error {
	defer syncFolder(f.path)
	return os.Rename(from, to)
}

func (f *folder) save() error {
	data, _ := json.Marshal(f.identity) // of numbers and strings
	path := filepath.Join(f.path, identityFile)
	if err := writeFile(path+".new", strings.NewReader(string(data)+"\n")); err != nil {
		return err
	}
	return f.rename(path+".new", path)
}

func writeFile(path string, content io.Reader) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return cmp.Or(err, f.Sync(), f.Close())
}

func syncFolder(path string) {
	if f, err := os.Open(path); err == nil {
		_ = f.Sync() // not every system can
		f.Close()
	}
}

// eachFile passes to use each file of the tar archive that write writes, and returns once that has.
func eachFile(write func(io.Writer) error, use func(*tar.Header, io.Reader) error) error {
	from, to := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := write(to)
		to.CloseWithError(err)
		written <- err
	}()
	var err error
	for archive := tar.NewReader(from); err == nil; {
		var file *tar.Header
		if file, err = archive.Next(); err == nil && (!filepath.IsLocal(file.Name) || file.Typeflag != tar.TypeReg) {
			err = fmt.Errorf("a node sent %q, which is no file of a database", file.Name)
		} else if err == nil {
			err = use(file, archive)
		}
	}
	if err == io.EOF {
		_, err = io.Copy(io.Discard, from)
	}
	from.Close()
	return cmp.Or(err, <-written)
}
