package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/gofrs/flock"

	"example.com/simdb/internal/db/fuse"
)

const (
	markerName    = "SIMDB"
	draftName     = "SIMDB.new"
	backupName    = "SIMDB.backup"
	upgradeName   = "SIMDB.next"
	highWaterName = "HIGHWATER"
	lockName      = "LOCK"
	markerLine    = "simdb format %d\n"
)

var pebbleFile = regexp.MustCompile(`^(\d+\.(log|sst)|(MANIFEST|OPTIONS)-\d+|marker\..+|.+\.dbtmp)$`)

// A folder is the place of a database.
type folder struct {
	fs   vfs.FS
	path string
	lock func(shared bool) (io.Closer, error)

	backup bool // what is being made is a copy, which must never pass for an empty database
}

// locate returns the folder at a path, whatever becomes of the working
// directory. Tests replace it to mount other disks.
var locate = func(path string) (folder, error) {
	path, err := filepath.Abs(path)
	f := folder{fs: vfs.Default, path: path}
	f.lock = func(shared bool) (io.Closer, error) { return lockFile(f.join(lockName), shared) }
	return f, classify(err)
}

// lockFile takes a lock that, unlike Pebble's, readers can share.
func lockFile(path string, shared bool) (io.Closer, error) {
	lock := flock.New(path, flock.SetPermissions(0o644))
	try, advice := lock.TryLock, "another program has it open, and writing needs it alone; close that first"
	if shared {
		try, advice = lock.TryRLock, "another program has it open for writing; close that first"
	}
	switch ok, err := try(); {
	case err != nil:
		return nil, classify(err)
	case !ok:
		return nil, fmt.Errorf("%w: %s", ErrLocked, advice)
	}
	return lock, nil
}

func (f folder) join(name string) string { return f.fs.PathJoin(f.path, name) }

// inspect returns the format of the database in the folder, or 0 if the folder
// is free for a new one. It changes nothing.
func (f folder) inspect() (format, error) {
	switch info, err := f.fs.Stat(f.path); {
	case errors.Is(err, os.ErrNotExist):
		return 0, nil
	case err != nil:
		return 0, classify(err)
	case !info.IsDir():
		return 0, fmt.Errorf("%w: it is a file, and a database is a folder", ErrNotDatabase)
	}
	names, err := f.fs.List(f.path)
	switch {
	case err != nil:
		return 0, classify(err)
	case slices.Contains(names, markerName):
		return f.readFormat(slices.ContainsFunc(names, pebbleFile.MatchString))
	case slices.Contains(names, backupName) && !f.backup:
		return 0, fmt.Errorf("%w: it is a copy that was never finished", ErrNotDatabase)
	case slices.Contains(names, draftName), slices.Contains(names, backupName), len(names) == 0, slices.Equal(names, []string{lockName}):
		return 0, nil
	case slices.Contains(names, highWaterName):
		return 0, damagedMarker("is missing")
	}
	return 0, fmt.Errorf("%w: the folder holds other files; name a new or empty one", ErrNotDatabase)
}

func (f folder) readFormat(hasData bool) (format, error) {
	marker, err := f.fs.Open(f.join(markerName))
	if err != nil {
		return 0, classify(err)
	}
	defer marker.Close()
	line, err := io.ReadAll(io.LimitReader(marker, 100))
	if err != nil {
		return 0, classify(err)
	}
	var version format
	_, err = fmt.Sscanf(string(line), markerLine, &version)
	switch named := err == nil && version >= formatFirst; {
	case !named && hasData:
		return 0, damagedMarker("names no format")
	case !named:
		return 0, fmt.Errorf("%w: its file %s names no format", ErrNotDatabase, markerName)
	case version > formatNewest:
		return 0, fmt.Errorf("%w: it has format %d, and this version reads up to format %d", ErrNewerFormat, version, formatNewest)
	}
	return version, nil
}

// damagedMarker is the error of a folder that has all of a database but its marker.
func damagedMarker(how string) error {
	return fmt.Errorf("%w, or %w", ErrNotDatabase, corrupt("its file %s %s", markerName, how))
}

// hasLock reports whether the lock can be taken without making its file.
func (f folder) hasLock() bool {
	_, err := f.fs.Stat(f.join(lockName))
	return !errors.Is(err, os.ErrNotExist)
}

// makeAll makes the folder and its parents, durably. The first one that is
// there already is synced too, since an interrupted attempt may have made it.
func (f folder) makeAll() error {
	path := f.fs.PathJoin(f.path) // without a trailing slash
	parent := folder{fs: f.fs, path: f.fs.PathDir(path)}
	switch _, err := f.fs.Stat(path); {
	case parent.path == path:
		return err
	case err == nil:
		err = parent.sync()
		if errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EROFS) {
			return nil // a private or read-only parent, in which we made nothing
		}
		return err
	case !errors.Is(err, os.ErrNotExist):
		return err
	}
	if err := parent.makeAll(); err != nil {
		return err
	}
	if err := f.fs.MkdirAll(path, 0o755); err != nil {
		return err
	}
	return parent.sync()
}

// draft claims a free folder for a new database, and clears away what an
// interrupted attempt left there.
func (f folder) draft(version format) error {
	names, err := f.fs.List(f.path)
	if err != nil {
		return err
	}
	for _, name := range names {
		if pebbleFile.MatchString(name) || name == highWaterName {
			if err := f.fs.Remove(f.join(name)); err != nil {
				return err
			}
		}
	}
	if err := f.sync(); err != nil {
		return err
	}
	return f.writeMarker(f.draftName(), version)
}

func (f folder) draftName() string {
	if f.backup {
		return backupName
	}
	return draftName
}

func (f folder) writeMarker(name string, version format) error {
	marker, err := f.fs.Create(f.join(name), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(marker, markerLine, version)
	return errors.Join(err, marker.Sync(), marker.Close(), f.sync())
}

// publish makes the marker of the given name that of the database.
func (f folder) publish(name string) error {
	if err := f.fs.Rename(f.join(name), f.join(markerName)); err != nil {
		return err
	}
	return f.sync()
}

// setFormat changes the format that the marker names, atomically.
func (f folder) setFormat(version format) error {
	if err := f.writeMarker(upgradeName, version); err != nil {
		return err
	}
	return f.publish(upgradeName)
}

func (f folder) sync() error { return fuse.SyncDir(f.fs, f.path) }
