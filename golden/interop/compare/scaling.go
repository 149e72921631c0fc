package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

func scaling(ctx context.Context, w *workshop) error {
	if err := w.equip(ctx); err != nil {
		return err
	}
	original, err := os.ReadFile(w.source(oxide))
	if err != nil {
		return err
	}
	var works []func() (figures, error)
	for _, copies := range []int{10, 1} {
		path := filepath.Join(w.dir, fmt.Sprint("copies", copies, ".json"))
		content, err := multiplied(original, copies)
		if err == nil {
			err = os.WriteFile(path, content, 0o600)
		}
		if err != nil {
			return err
		}
		defer os.RemoveAll(w.folder(tenaz, "scaled"))
		works = append(works, func() (figures, error) { return w.generate(ctx, tenaz, "scaled", path) })
	}
	results, err := byTurns(3, works...)
	if err != nil {
		return err
	}
	ratioHeader("`tenaz generate`", "Ten copies of oxide", "One copy")
	ratioRow("Time", "%.2f s", results[0][seconds], results[1][seconds], atMost(12))
	ratioRow("Peak memory", "%.0f MiB", results[0][mebibytes], results[1][mebibytes], atMost(12))
	return nil
}

type jsonDocument struct {
	OpenAPI    string                                `json:"openapi"`
	Info       json.RawMessage                       `json:"info"`
	Paths      map[string]json.RawMessage            `json:"paths"`
	Components map[string]map[string]json.RawMessage `json:"components"`
}

var startOfName = regexp.MustCompile(`"#/components/\w+/|"operationId": *"`)

// multiplied joins copies of a document, each with its own paths and names.
func multiplied(original []byte, copies int) ([]byte, error) {
	whole := jsonDocument{Paths: map[string]json.RawMessage{}, Components: map[string]map[string]json.RawMessage{}}
	for i := range copies {
		prefix := fmt.Sprintf("Copy%d", i)
		var part jsonDocument
		if err := json.Unmarshal(startOfName.ReplaceAll(original, []byte("${0}"+prefix)), &part); err != nil {
			return nil, err
		}
		whole.OpenAPI, whole.Info = part.OpenAPI, part.Info
		for path, item := range part.Paths {
			whole.Paths["/"+prefix+path] = item
		}
		for kind, components := range part.Components {
			if i == 0 {
				whole.Components[kind] = map[string]json.RawMessage{}
			}
			for name, component := range components {
				whole.Components[kind][prefix+name] = component
			}
		}
	}
	return json.MarshalIndent(whole, "", "  ")
}
