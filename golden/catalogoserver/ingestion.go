package catalogoserver

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
)

const (
	largestBatch = 500

	open        = "aberta"
	needsReview = "precisa_revisao"
	applied     = "aplicada"
)

type ingestion struct {
	ID       string `json:"id"`
	Catalog  string `json:"catalogo_id"`
	State    string `json:"estado"`
	Products int    `json:"total_produtos"`

	batches map[int64][]any
}

// ApproveIngestions stands for a person who reviews every ingestion that waits.
func (s *Server) ApproveIngestions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.companies {
		for _, in := range c.ingestions {
			if in.State == needsReview {
				in.State = open
			}
		}
	}
}

func openIngestion(c *call) reply {
	catalog, refusal, refused := c.chooseCatalog()
	if refused {
		return refusal
	}
	in := &ingestion{ID: c.server.newID(), Catalog: catalog, State: open, batches: map[int64][]any{}}
	c.ingestions[in.ID] = in
	return answer(http.StatusCreated, in.ID, in)
}

func getIngestion(c *call) reply {
	in := c.ingestions[c.id]
	if in == nil {
		return notFound()
	}
	return answer(http.StatusOK, in.ID, in)
}

func alreadyApplied() reply { return conflict("INGESTAO_ENCERRADA", "The ingestion has been applied.") }

func addBatch(c *call) reply {
	in := c.ingestions[c.id]
	if in == nil {
		return notFound()
	}
	if wrong := batchSchema("", c.body); wrong != "" {
		return invalid(wrong)
	}
	sequence, _ := c.body["sequencia"].(json.Number).Int64() // the schema has checked it
	batch := c.body["produtos"].([]any)
	earlier, used := in.batches[sequence]
	switch {
	case len(batch) > largestBatch:
		return tooLarge()
	case in.State == applied:
		return alreadyApplied()
	case used && !reflect.DeepEqual(earlier, batch):
		return conflict("LOTE_CONFLITANTE", "This sequence number stands for other products.")
	case !used:
		in.batches[sequence] = batch
		in.Products += len(batch)
		if slices.ContainsFunc(batch, func(product any) bool { return product.(object)["ncm"] == nil }) {
			in.State = needsReview
		}
	}
	return answer(http.StatusAccepted, in.ID, in)
}

func applyIngestion(c *call) reply {
	in := c.ingestions[c.id]
	switch {
	case in == nil:
		return notFound()
	case in.State == needsReview:
		return conflict("REVISAO_HUMANA_NECESSARIA", "A person must review the ingestion first.")
	case in.State == applied:
		return alreadyApplied()
	}
	for _, sequence := range slices.Sorted(maps.Keys(in.batches)) {
		for _, item := range in.batches[sequence] {
			product := item.(object)
			product["catalogo_id"] = in.Catalog
			c.products.add(c.server.newID(), product)
		}
	}
	in.State = applied
	return answer(http.StatusOK, in.ID, in)
}
