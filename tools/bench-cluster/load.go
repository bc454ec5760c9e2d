//go:build linux

package main

import (
	"context"
	"fmt"
	"path/filepath"

	"example.com/simdb"
	"example.com/simdb/tools/internal/measure"
)

// loadShares shows how much more than the others the node spends that is sent a load. That part no cluster spreads.
func (b *bench) loadShares(ctx context.Context) error {
	program, err := b.program(ctx)
	if err != nil {
		return err
	}
	c, err := b.readMolecules()
	if err != nil {
		return err
	}
	db, err := simdb.Open(filepath.Join(b.Scratch, "alone.db"), nil)
	if err != nil {
		return err
	}
	defer db.Close()
	alone, err := c.loadInto(ctx, subject{db, measure.CPU})
	if err != nil {
		return err
	}
	three, err := newCluster(ctx, program, filepath.Join(b.Scratch, "load"), "3", nil)
	defer three.close()
	if err != nil {
		return err
	}
	receiver := &cluster{nodes: three.nodes[:1]}
	var own float64
	all, err := three.cpu(func() error {
		spent, err := c.loadInto(ctx, subject{three.nodes[0], receiver.cpu})
		own = spent.Seconds()
		return err
	})
	if err != nil {
		return err
	}
	other := (all.Seconds() - own) / 2
	fmt.Println("| CPU of a load, s: one database | The node that is sent it | Each other | Its surplus, of all three |\n|--:|--:|--:|--:|")
	fmt.Printf("| %.1f | %.1f | %.1f | %.1f%% |\n", alone.Seconds(), own, other, 100*(own-other)/all.Seconds())
	return nil
}
