// Driver runs the job that its standard input holds, and prints the report, both
// as JSON. Bench-scale builds it against each version of simdb that it measures.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"example.com/simdb/tools/bench-scale/internal/job"
)

func main() {
	var j job.Job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		log.Fatal(err)
	}
	report, err := j.Run(context.Background())
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(report)
	}
	if err != nil {
		log.Fatal(err)
	}
}
