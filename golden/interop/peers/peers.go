// Package peers holds the document that tenaz and its peers are compared on.
// Each generator's client is in a package beneath it.
package peers

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
)

//go:embed project.json
var project []byte

// Projects returns a compact JSON array of count projects. They have different
// names, since a decoder may share the strings that it has seen before.
func Projects(count int) ([]byte, error) {
	projects := make([]json.RawMessage, count)
	for i := range projects {
		projects[i] = bytes.ReplaceAll(project, []byte("NAME"), fmt.Appendf(nil, "%04d", i))
	}
	return json.Marshal(projects)
}
