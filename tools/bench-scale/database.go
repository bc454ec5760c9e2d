package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"example.com/simdb"
	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

// A database is a collection as one version stores it, with the cost of its load.
type database struct {
	Name   string
	Driver string // the checksum of the program that made it
	Load   job.Report
	Bytes  int64
}

// database returns a version's database of a collection, and loads it if need be.
func (b *bench) database(ctx context.Context, v *version, c collection) (database, error) {
	name := v.name + "-" + c.name
	if c.model != "" {
		model, err := checksumOf(c.model)
		if err != nil {
			return database{}, err
		}
		name += "-" + model
	}
	name += ".db"
	driver, err := b.build(ctx, v, driverPackage)
	if err != nil {
		return database{}, err
	}
	_, err = b.Made(name, func(path string) error {
		source, err := c.source(ctx)
		if err != nil {
			return err
		}
		_, err = measure.Take(&b.Runner, name, func() (d database, err error) {
			d = database{Name: name, Driver: driver.checksum}
			if d.Load, err = b.drive(ctx, v, job.Job{DB: path, Model: c.model, Load: source}); err == nil {
				d.Bytes, err = diskBytes(path)
			}
			return d, err
		})
		return err
	})
	if err != nil {
		return database{}, err
	}
	d, ok := measure.Known[database](&b.Runner, name)
	if !ok {
		return d, fmt.Errorf("the cost of loading %s is lost: delete it", name)
	}
	return d, nil
}

// loaded is database for the rows that report the load itself.
func (b *bench) loaded(ctx context.Context, v *version, c collection) (database, error) {
	d, err := b.database(ctx, v, c)
	if err == nil && d.Driver != v.built[driverPackage].checksum {
		log.Printf("%s was loaded by another build: delete it to measure this one", d.Name)
	}
	return d, err
}

// cache brings a database's files into the system's cache, and returns its path.
func (b *bench) cache(d database) (string, error) {
	path := b.Path(d.Name)
	if b.cached[d.Name] {
		return path, nil
	}
	b.cached[d.Name] = true
	return path, eachFile(path, func(f *os.File) error {
		_, err := io.Copy(io.Discard, f)
		return err
	})
}

// copyOf returns the path of a copy of a database, for an experiment to change.
func (b *bench) copyOf(d database) (string, error) {
	path := b.Path("copy.db")
	return path, errors.Join(os.RemoveAll(path), os.CopyFS(path, os.DirFS(b.Path(d.Name))))
}

func diskBytes(dir string) (bytes int64, err error) {
	err = eachFile(dir, func(f *os.File) error {
		size, err := f.Seek(0, io.SeekEnd)
		bytes += size
		return err
	})
	return bytes, err
}

func eachFile(dir string, visit func(*os.File) error) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(visit(f), f.Close())
	})
}

// with opens a database of this version in this process, for f.
func with(path string, opts *simdb.Options, f func(*simdb.DB) error) error {
	db, err := simdb.Open(path, opts)
	if err != nil {
		return err
	}
	return errors.Join(f(db), db.Close())
}

var readOnly = &simdb.Options{ReadOnly: true}
