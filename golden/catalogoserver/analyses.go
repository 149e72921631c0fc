package catalogoserver

import "net/http"

const (
	running  = "em_andamento"
	finished = "concluida"
)

type analysis struct {
	ID      string `json:"id"`
	Catalog string `json:"catalogo_id"`
	State   string `json:"estado"`

	findings []object
}

// FinishAnalyses does the background work of every running analysis. Until it
// is called, none finishes.
func (s *Server) FinishAnalyses() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.companies {
		for _, a := range c.analyses {
			if a.State == running {
				a.State, a.findings = finished, gaps(c.products, a.Catalog)
				s.announce(c, "analise.concluida", object{"analise": a})
			}
		}
	}
}

func gaps(all collection, catalog string) []object {
	findings := []object{}
	for _, product := range all {
		for _, name := range []string{"ncm", "preco_centavos"} {
			if product.members["catalogo_id"] == catalog && product.members[name] == nil {
				findings = append(findings, object{"produto_id": product.id(), "campo": name})
			}
		}
	}
	return findings
}

func startAnalysis(c *call) reply {
	catalog, refusal, refused := c.chooseCatalog()
	if refused {
		return refusal
	}
	a := &analysis{ID: c.server.newID(), Catalog: catalog, State: running}
	c.analyses[a.ID] = a
	return answer(http.StatusAccepted, a.ID, a)
}

func getAnalysis(c *call) reply {
	a := c.analyses[c.id]
	if a == nil {
		return notFound()
	}
	return answer(http.StatusOK, a.ID, a)
}

func getAnalysisResults(c *call) reply {
	a := c.analyses[c.id]
	switch {
	case a == nil:
		return notFound()
	case a.State != finished:
		return conflict("ANALISE_NAO_CONCLUIDA", "The analysis is still running.")
	}
	return answer(http.StatusOK, a.ID, object{"achados": a.findings})
}
