package simdb

import "context"

// InstallUnembedded makes a model file live as a training does that has run out of time.
func (d *DB) InstallUnembedded(ctx context.Context, file []byte) error {
	model, err := decodeModel(file)
	if err != nil {
		return err
	}
	return d.installUnembedded(ctx, model, nil)
}
