package main

import (
	"example.com/simdb/tools/internal/serving"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

type serveCommand struct{ serving.Flags }

func (c serveCommand) Run(j *job) error {
	if isURL(j.path) {
		return usagef("serve takes the folder of a database, and %s is a server already", j.path)
	}
	listener, err := c.Open()
	if err != nil {
		return err
	}
	defer listener.Close()
	need := creating
	if j.Readonly {
		need = reading
	}
	db, err := j.open(need)
	if err != nil {
		return err
	}
	ctx, stop := c.Life(j.ctx, j.input)
	defer stop()
	log := c.Logger(j.stderr, *j.Format == table.JSON)
	handler := c.Handler(db, j.Readonly, log)
	sentence := "Serving " + j.path + " at " + listener.URL
	if err := j.report(sentence, table.Text("url", listener.URL)); err != nil {
		return err
	}
	return listener.Serve(ctx, handler, log)
}
