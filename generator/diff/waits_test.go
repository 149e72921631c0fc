package diff_test

import (
	"slices"
	"testing"

	"github.com/tenaz-go/tenaz/generator/diff"
)

func TestChangesOfWaits(t *testing.T) {
	const document = "../../golden/fixtures/jobs/openapi.yaml"
	before := contractOf(t, document)
	for _, c := range [][]string{
		{"", "[broken, cancelled]", "[cancelled, broken]"},
		{"deployed StartExportWait wait-state-changed", "[broken, cancelled]", "[broken]"},
		{"deployed StartExportWait wait-state-changed", "[broken, cancelled]", "[broken, cancelled, queued]"},
		{"safety StartExportWait wait-state-changed; deployed StartExportWait wait-state-changed", "[ready], failed: [broken, cancelled]", "[ready, cancelled], failed: [broken]"},
		{"deployed StartExportWait wait-changed", "#/id, into: $request.path.id}", "#/rows, into: $request.path.id}"},
		{"deployed StartExportWait wait-changed", "phase", "stage"},
		{"callers StartExportWait method-retyped", "getExport", "readExport"},
		{"callers StartExportWait method-removed", "x-tenaz-wait: {operation: getExport", "x-other: {operation: getExport"},
	} {
		report := diff.Compare(before, contractOf(t, document, c[1:]...))
		report.Changes = slices.DeleteFunc(report.Changes, func(change diff.Change) bool { return change.Subject != "StartExportWait" })
		if got := summary(report, diff.Safety, diff.Deployed, diff.Callers, diff.Compatible); got != c[0] {
			t.Errorf("%q: got %q, want %q", c[1:], got, c[0])
		}
	}
}
