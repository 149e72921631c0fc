package main

import (
	"strings"
	"testing"
)

func TestAnAnalysisIsStartedOnceAndAwaited(t *testing.T) {
	var out strings.Builder
	if err := awaitAnalysis(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	const story = `server: POST /analises
server: GET /analises/1
server: GET /analises/1
server: loses the response
server: GET /analises/1
server: finishes the analysis
client: analysis 1 is concluida
`
	if out.String() != story {
		t.Errorf("output:\n%s", &out)
	}
}
