package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/replica"
)

// A keeper keeps the node's replica of one group in step, and replaces it if it is damaged or too far behind.
type keeper struct {
	*Node
	group   int
	path    string
	replica atomic.Pointer[replica.Replica] // nil while there is none open

	leave context.CancelFunc // ends keep, and so the replica; nil until the steward starts it
}

func (n *Node) newKeeper(group, shards int) *keeper {
	return &keeper{Node: n, group: group, path: filepath.Join(n.folder.path, groupName(group, shards))}
}

// openReplicas opens those in the folder, so that the first status tells of them.
func (n *Node) openReplicas() {
	for group := range n.folder.Cluster.Shards + 1 {
		k := n.newKeeper(group, n.folder.Cluster.Shards)
		if _, err := os.Stat(k.path); err == nil {
			n.keepers[group] = k
			_ = k.open() // keep tries again, and deals with the error
		}
	}
}

// local returns the node's replica of a group, or nil.
func (n *Node) local(group int) *replica.Replica {
	n.mu.Lock()
	defer n.mu.Unlock()
	if k := n.keepers[group]; k != nil {
		return k.replica.Load()
	}
	return nil
}

func (k *keeper) open() error {
	r, err := replica.Open(k.life, k.path, &simdb.Options{Logger: k.log, CacheSize: k.options.CacheSize})
	k.replica.Store(r)
	return err
}

func (k *keeper) closeReplica() {
	if r := k.replica.Swap(nil); r != nil {
		r.Close()
	}
}

// keep runs until ctx ends. Unless the node is stopping, it then removes the replica.
func (k *keeper) keep(ctx context.Context) {
	log := k.log.With("replica", filepath.Base(k.path))
	for told := ""; ctx.Err() == nil; {
		err := k.follow(ctx)
		switch {
		case ctx.Err() != nil:
			continue
		case errors.Is(err, replica.ErrBehind):
			if err = k.replace(ctx); err == nil {
				log.Info("the replica has been replaced with a peer's snapshot")
			}
		case errors.Is(err, replica.ErrDiverged): // it may have the only copy of those entries
			log.Error("the replica has stopped", "error", err)
			<-ctx.Done()
		case errors.Is(err, simdb.ErrCorrupt): // it may be the only copy, so it is kept for salvage
			k.closeReplica()
			log.Error("the replica is set aside as "+k.path+".damaged", "error", err)
			err = errors.Join(os.RemoveAll(k.path+".damaged"), k.folder.rename(k.path, k.path+".damaged"))
		case errors.Is(err, simdb.ErrIO):
			k.closeReplica()
		}
		if err != nil && sleep(ctx, k.timing.round) && err.Error() != told {
			told = err.Error()
			log.Warn("the replica is not following its log", "error", err)
		}
	}
	if k.life.Err() == nil {
		k.closeReplica()
		if err := k.folder.discard(k.path); err != nil {
			log.Warn("the replica has moved to another node, but cannot be removed", "error", err)
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		delete(k.keepers, k.group)
	}
}

// follow starts a replica that is new from nothing. That holds back the trimming of the log.
func (k *keeper) follow(ctx context.Context) error {
	if k.replica.Load() == nil {
		if err := k.open(); err != nil {
			return err
		}
	}
	return k.replica.Load().Follow(ctx, k.logs[k.group])
}

// replace puts a snapshot, from which the log goes on, in the place of the replica.
func (k *keeper) replace(ctx context.Context) error {
	extent, err := k.logs[k.group].Extent(ctx)
	if err != nil {
		return err
	}
	v := &view{Node: k.Node, floors: map[int]uint64{k.group: extent.First - 1}}
	return k.folder.inScratch(func(path string) error {
		if err := v.snapshot(ctx, k.group, path); err != nil {
			return fmt.Errorf("it needs the snapshot of another, and if none is left, a backup must be restored: %w", err)
		}
		k.closeReplica()
		if err := k.folder.discard(k.path); err != nil {
			return err
		}
		return k.folder.rename(path, k.path)
	})
}
