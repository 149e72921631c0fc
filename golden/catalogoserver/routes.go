package catalogoserver

import "regexp"

type route struct {
	pattern   string
	operation string
	handle    func(*call) reply
	key       *regexp.Regexp // nil on reads
	takes     input
}

type input uint8

const (
	jsonBody input = 1 << iota
	ifMatch
)

var (
	resourceKey  = regexp.MustCompile(`^[A-Za-z0-9._:-]{16,128}$`)
	ingestionKey = regexp.MustCompile(`^[^\s\v\p{Z}\x{FEFF}]{16,200}$`)
)

var routes = []route{
	{"GET /produtos", "listProducts", products.list, nil, 0},
	{"POST /produtos", "createProduct", products.create, resourceKey, jsonBody},
	{"GET /produtos/{id}", "getProduct", products.get, nil, 0},
	{"PUT /produtos/{id}", "replaceProduct", products.replace, resourceKey, jsonBody | ifMatch},
	{"DELETE /produtos/{id}", "deleteProduct", products.remove, resourceKey, ifMatch},

	{"GET /pedidos", "listOrders", orders.list, nil, 0},
	{"POST /pedidos", "createOrder", orders.create, resourceKey, jsonBody},
	{"GET /pedidos/{id}", "getOrder", orders.get, nil, 0},
	{"PUT /pedidos/{id}", "replaceOrder", orders.replace, resourceKey, jsonBody | ifMatch},
	{"DELETE /pedidos/{id}", "deleteOrder", orders.remove, resourceKey, ifMatch},

	{"POST /ingestoes", "openIngestion", openIngestion, ingestionKey, jsonBody},
	{"GET /ingestoes/{id}", "getIngestion", getIngestion, nil, 0},
	{"POST /ingestoes/{id}/lotes", "addBatch", addBatch, ingestionKey, jsonBody},
	{"POST /ingestoes/{id}/aplicar", "applyIngestion", applyIngestion, ingestionKey, 0},

	{"POST /analises", "startAnalysis", startAnalysis, resourceKey, jsonBody},
	{"GET /analises/{id}", "getAnalysis", getAnalysis, nil, 0},
	{"GET /analises/{id}/resultados", "getAnalysisResults", getAnalysisResults, nil, 0},

	{"POST /webhooks", "createWebhook", paid(createWebhook), resourceKey, jsonBody},
	{"POST /webhooks/{id}/testar", "testWebhook", paid(testWebhook), resourceKey, 0},
	{"POST /entregas/{id}/reenviar", "resendDelivery", paid(resendDelivery), resourceKey, 0},
}
