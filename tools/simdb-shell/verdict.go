package main

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/simdb"
	"example.com/simdb/similarity"
)

// unjudgedReasons has the words for each value of [simdb.TrainReport.Unjudged].
var unjudgedReasons = map[string]string{
	"time":   "the budget left too little time for that; give a larger --budget, or none",
	"graphs": "too few graphs were held out of its training, which takes a collection of about 200",
	"error":  "that failed",
}

func (j *job) unembeddedText() string {
	const text = "the graphs are not embedded, so --mode fast is slower until `check --rebuild`"
	if isURL(j.path) {
		return text + "; a cluster embeds them by itself"
	}
	return text
}

// verdictText says whether a new model helps the default search.
func verdictText(r *simdb.TrainReport) string {
	switch v := r.Verdict; {
	case r.Unjudged == "similarity":
		return "The model was not judged: it learned a similarity, which the solver cannot check. Searches rank by it, in --mode fast."
	case r.Unjudged != "" || v == nil:
		return "The model was not judged: " + cmp.Or(unjudgedReasons[r.Unjudged], "no reason was given") + ". So only --mode fast uses it."
	case v.Helps:
		return "The model helps: " + verdictFigures(v)
	default:
		return "The model was not shown to help: " + verdictFigures(v) + " So only --mode fast uses it."
	}
}

func verdictFigures(v *simdb.Verdict) string {
	return fmt.Sprintf("on %s the default search finds %.3f of the ten nearest with it and %.3f without, for %.2f times the solver's work.",
		count(v.Queries, "held-out query"), v.With, v.Without, v.Work)
}

// shortfallText names what ranks better than a new model, if anything does.
func shortfallText(r *simdb.TrainReport) string {
	const margin = 0.01 // so that the figures differ as they are printed
	if r.BaselineMSE > 0 && r.Student.MSE >= r.BaselineMSE {
		return fmt.Sprintf("the estimates of --mode fast are worse than a constant, whose mse is %.2f×10⁻³", r.BaselineMSE*mseScale)
	} else if r.Recall == nil {
		return ""
	}
	wl, fast := r.Recall.Rows[0].Recall, r.Recall.Rows[1].Recall
	var better []string
	if wl > fast+margin {
		better = append(better, fmt.Sprintf("--mode wl (%.2f)", wl))
	}
	if previous := valueOf(r.PreviousRecall); previous > fast+margin {
		better = append(better, fmt.Sprintf("it did with the model that was replaced (%.2f)", previous))
	}
	if better == nil {
		return ""
	}
	return fmt.Sprintf("--mode fast now ranks worse, at a recall of %.2f, than %s", fast, strings.Join(better, " and than "))
}

// remedy says how to get a better model than the one that c has made.
func (c trainCommand) remedy(db *client, costs similarity.Costs) string {
	remedy := "train again with a larger --budget"
	if c.Budget == 0 {
		remedy = "train again with more graphs or labelled pairs"
	}
	if r, err := first(db.scan("")); err == nil && suitsBuiltin(db, r) && costs.String() == (similarity.Costs{}).String() {
		remedy += ", or use `model builtin`"
	}
	return remedy
}
