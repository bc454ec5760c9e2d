package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"example.com/simdb"
	"example.com/simdb/internal/db/store"
	"example.com/simdb/remote"
)

// An access is what a command does to the database.
type access int

const (
	reading access = iota
	writing
	creating
)

func isURL(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

// open returns the database, or its server. A database stays read-only until a command
// writes, so that any number of shells can search it at once.
func (j *job) open(a access) (_ simdb.Searcher, err error) {
	switch {
	case j.path == "":
		return nil, usagef("name a database before the command, as in: simdb-shell molecules.db stats")
	case a != reading && j.Readonly:
		return nil, simdb.ErrReadOnly
	case isURL(j.path):
		if j.server == nil {
			j.server, err = remote.NewClient(j.path, nil)
		}
		return j.server, err
	case j.db != nil && (j.writable || a == reading):
		return j.db, nil
	}
	if err = j.close(); err == nil {
		j.db, err = j.openFolder(j.path, &simdb.Options{ReadOnly: a == reading, MustExist: a != creating, CacheSize: int64(j.Cache) << 20})
		j.writable = a != reading
	}
	return j.db, err
}

// openFolder is [simdb.Open], with advice for those who want a server, or have an old database or a cluster's backup.
func (j *job) openFolder(path string, o *simdb.Options) (*simdb.DB, error) {
	if _, absent := os.Stat(path); absent != nil && isAddress(path) {
		return nil, usagef("there is no folder %s: did you mean http://%[1]s? Write ./%[1]s for a folder", path)
	}
	db, err := simdb.Open(path, o)
	if errors.Is(err, simdb.ErrLocked) {
		err = fmt.Errorf("%w, or if it is a server, use its URL in place of the folder", err)
	} else if errors.Is(err, simdb.ErrNotDatabase) && isBackupOfCluster(path) {
		err = fmt.Errorf("open %s: %w, but the backup of a cluster: open one shard, such as %s, or restore it all with `simdb-node import URL %[1]s`",
			path, simdb.ErrNotDatabase, filepath.Join(path, "shard-0"))
	} else if err == nil && store.IsOutdated(path) {
		j.mentionUpgrade(db, path)
	}
	return db, err
}

func isBackupOfCluster(path string) bool {
	_, err := os.Stat(filepath.Join(path, "catalogue", "SHARDS"))
	return err == nil
}

// slowUnlessUpgraded is the number of graphs from which a user notices that a reader
// of an earlier format must first index them all.
var slowUnlessUpgraded = 10_000

func (j *job) mentionUpgrade(db *simdb.DB, path string) {
	if stats, err := db.Stats(j.ctx); err == nil && stats.Graphs >= slowUnlessUpgraded {
		j.notef("hint: %s has the disk format of an earlier version, which is slow to search; `check --rebuild`, or any write, upgrades it, and that version then refuses it", path)
	}
}

// isAddress reports whether a path starts with the host:port of an IP address or of localhost.
func isAddress(path string) bool {
	start, _, _ := strings.Cut(strings.ToLower(path), "/")
	_, err := netip.ParseAddrPort(strings.Replace(start, "localhost:", "127.0.0.1:", 1))
	return err == nil
}

// close closes the database. After Ctrl-C it leaves work on the indexes to the next writer.
func (sh *shell) close() (err error) {
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	if sh.hurried {
		giveUp()
	}
	if sh.server != nil {
		err, sh.server = sh.server.Close(), nil
	}
	if sh.db != nil {
		err, sh.db = sh.db.Shutdown(ctx), nil
	}
	return err
}
