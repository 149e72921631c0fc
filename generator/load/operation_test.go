package load_test

import "testing"

const (
	get       = "/paths/~1a/get"
	stringID  = `[{"name":"id","in":"path","required":true,"schema":{"type":"string"}}]`
	integerID = `[{"name":"id","in":"path","required":true,"schema":{"type":"integer"}}]`
	pathParam = "in: path, required: true, schema: {type: integer}"
)

func TestOperationsStandAlone(t *testing.T) {
	run(t, []scenario{{
		name: "path item is pushed down",
		api: v31 + `paths:
  /a:
    x-tenaz-retry: never
    x-tenaz-key: {header: K}
    servers: [{url: /other}]
    parameters: [{name: X-Id, in: header, schema: {}}, {name: q, in: query, schema: {}}]
    get: {operationId: 123, parameters: [{name: x-id, in: header, required: true, schema: {}}]}
    put: {x-tenaz-retry: safe}`,
		want: map[string]string{
			get: `{"operationId":"123","x-tenaz-retry":"never","servers":[{"url":"/other"}],"responses":{},
				"parameters":[{"name":"x-id","in":"header","required":true,"schema":{}},{"name":"q","in":"query","schema":{}}]}`,
			"/paths/~1a/put/x-tenaz-retry": `"safe"`,
			"/paths/~1a/put/x-tenaz-key":   `{"header":"K"}`,
			"/paths/~1a/parameters":        "",
		},
	}, {
		name: "methods of 3.2",
		api:  v31 + "paths: {/a: {query: {operationId: find}, additionalOperations: {PURGE: {operationId: purge}}}}",
		want: map[string]string{"/paths/~1a/query/operationId": `"find"`, "/paths/~1a/additionalOperations/PURGE/operationId": `"purge"`},
	}, {
		name: "no security is not the document's",
		api:  getA(v30, "security: []"),
		want: map[string]string{get + "/security": "[]"},
	}, {
		name: "file in a multipart body",
		api:  getA(v31, "requestBody: {content: {multipart/form-data: {schema: {properties: {f: {contentMediaType: image/png}, g: {contentMediaType: image/png, contentEncoding: base64}}}}}}"),
		want: map[string]string{get + "/requestBody/content/multipart~1form-data/schema/properties": `{
			"f":{"type":"string","format":"binary","contentMediaType":"image/png"},"g":{"contentMediaType":"image/png","contentEncoding":"base64"}}`},
	}, {
		name: "examples of a parameter",
		api:  getA(v30, "parameters: [{name: If-Match, in: header, schema: {type: string}, example: 007, examples: {b: {value: '*'}}}]"),
		want: map[string]string{get + "/parameters": `[{"name":"If-Match","in":"header","schema":{"type":"string"},"example":"007","examples":{"b":{"value":"*"}}}]`},
	}})
}

func TestOperationDefectsAreRepaired(t *testing.T) {
	run(t, []scenario{{
		name:     "variable without parameter",
		api:      v31 + "paths: {'/a/{id}': {get: {}}}",
		want:     map[string]string{"/paths/~1a~1{id}/get/parameters": stringID},
		warnings: []string{"api.yaml:2:21 (/paths/~1a~1{id}/get): {id} has no parameter; read as a string"},
	}, {
		name:     "parameter without variable",
		api:      getA(v30, "parameters: [{name: id, "+pathParam+"}]"),
		want:     map[string]string{get + "/parameters": ""},
		warnings: []string{"api.yaml:3:15 (/paths/~1a/get/parameters/0): /a has no {id}; the parameter is left out"},
	}, {
		name:     "parameter under another name",
		api:      v31 + "paths: {'/{id}': {get: {parameters: [{name: petId, " + pathParam + "}]}}}",
		want:     map[string]string{"/paths/~1{id}/get/parameters": integerID},
		warnings: []string{`api.yaml:2:19 (/paths/~1{id}/get): {id} has no parameter, and the parameter "petId" no variable; they are read as one`},
	}, {
		name: "path as a router writes it",
		api:  v31 + "paths: {'a/:id': {get: {parameters: [{name: id, " + pathParam + "}]}}}",
		want: map[string]string{"/paths/~1a~1{id}/get/parameters": integerID},
		warnings: []string{
			`api.yaml:2:9 (/paths/a~1:id): a path starts with a slash; read as "/a/:id"`,
			"api.yaml:2:19 (/paths/a~1:id/get): a path variable is a bare name in braces; :id is read as {id}",
		},
	}, {
		name:     "repeated path",
		api:      v31 + "paths:\n /a: {get: {}}\n /a: {put: {}}",
		want:     map[string]string{"/paths/~1a": `{"get":{"responses":{}},"put":{"responses":{}}}`},
		warnings: []string{`api.yaml:4:2 (/paths/~1a): "/a" is also on line 3; the two are merged`},
	}, {
		name: "sloppy parameters",
		api:  getA(v30, "parameters: [{name: q, in: query}, {name: q, in: Query, type: integer, style: csv}]"),
		want: map[string]string{get + "/parameters": `[{"name":"q","in":"query","schema":{"type":"integer"}}]`},
		warnings: []string{
			`api.yaml:3:47 (/paths/~1a/get/parameters/1/in): "Query" is read as "query"`,
			"api.yaml:3:37 (/paths/~1a/get/parameters/1): the type stands outside a schema, as in Swagger 2.0; read as the schema",
			`api.yaml:3:37 (/paths/~1a/get/parameters/1): the query parameter "q" is listed twice; the last one counts`,
			`api.yaml:3:73 (/paths/~1a/get/parameters/1/style): there is no style "csv" in a query; the default is used`,
		},
	}, {
		name: "statuses",
		api:  v30 + "paths: {/a: {get: {responses: {4xx: null, fine: {}}}}}",
		want: map[string]string{get + "/responses": `{"4XX":{"description":""}}`},
		warnings: []string{
			`api.yaml:2:32 (/paths/~1a/get/responses/4xx): "4xx" is read as "4XX"`,
			`api.yaml:2:43 (/paths/~1a/get/responses/fine): "fine" is not a status, a range such as 4XX, or default; ignored`,
		},
	}, {
		name: "missing fields",
		api:  "openapi: 3.0.0\npaths: {/a: {get: {}}}",
		want: map[string]string{get: `{"responses":{}}`},
		warnings: []string{
			"api.yaml:1:1: the document has no info",
			"api.yaml:2:14 (/paths/~1a/get): the operation lists no responses; any 2xx is a success with no body",
		},
	}, {
		name: "undefined security schemes",
		api:  getA(v30, "security: [{basicAuth: []}, {token: []}]"),
		want: map[string]string{get + "/security": `[{"basicAuth":[]},{}]`, "/components/securitySchemes": `{"basicAuth":{"type":"http","scheme":"basic"}}`},
		warnings: []string{
			`api.yaml:3:14 (/paths/~1a/get/security/0/basicAuth): "basicAuth" is not defined; going by its name, it is read as HTTP basic`,
			`api.yaml:3:31 (/paths/~1a/get/security/1/token): "token" is not defined, so no credential is sent for it; define it with an overlay`,
		},
	}, {
		name: "components of the wrong kind",
		api: v30 + `paths: {/a: {get: {responses: {
 200: {$ref: '#/components/schemas/A'},
 204: {headers: {ETag: {$ref: '#/components/parameters/etag'}}}}}}}
components:
 schemas: {A: {type: object}}
 parameters: {etag: {name: ETag, in: header, schema: {type: string}}}`,
		want: map[string]string{
			"/components/responses/A/content": `{"application/json":{"schema":{"$ref":"#/components/schemas/A"}}}`,
			"/components/headers":             `{"etag":{"schema":{"type":"string"}}}`,
		},
		warnings: []string{
			`api.yaml:4:18 (/paths/~1a/get/responses/204/headers/ETag): "#/components/parameters/etag" is a parameter; read as a header`,
			"api.yaml:6:12 (/components/schemas/A): this schema is used as a whole request body or response; read as its JSON content",
		},
	}})
}

func TestDefectsWithNoOneReadingAreErrors(t *testing.T) {
	run(t, []scenario{{
		name:   "not OpenAPI",
		api:    "name: a",
		errors: []string{`api.yaml:1:1: this is not an OpenAPI document: it has no "openapi" or "swagger" field`},
	}, {
		name:   "unknown version",
		api:    "openapi: 4.0.0",
		errors: []string{`api.yaml:1:1 (/openapi): version "4.0.0" is not supported; tenaz reads Swagger 2.0 and OpenAPI 3`},
	}, {
		name:   "two operations under one key",
		api:    v31 + "paths:\n /a:\n  get: {operationId: a}\n  get: {operationId: b}",
		errors: []string{`api.yaml:5:3 (/paths/~1a/get): "get" is also on line 4, with another value; remove one`},
	}, {
		name:   "two spellings of one operation",
		api:    v31 + "paths: {/a: {get: {}, GET: {}}}",
		errors: []string{"api.yaml:2:23 (/paths/~1a/GET): GET /a is also defined at api.yaml:2:14 (/paths/~1a/get)"},
	}, {
		name: "operations that would be lost",
		api:  v31 + "paths: {/a: {$ref: a.yaml}, /b: {psot: {responses: {}}}, '/{c': {get: {}}, /d: text}",
		errors: []string{
			`api.yaml:2:14 (/paths/~1a/$ref): "a.yaml" names a file that does not exist`,
			`api.yaml:2:66 (/paths/~1{c/get): the braces of "/{c" do not enclose a name each`,
			`api.yaml:2:34 (/paths/~1b/psot): "psot" is not a method of OpenAPI; list other methods under additionalOperations`,
			"api.yaml:2:76 (/paths/~1d): /d should be an object, not a string",
		},
	}, {
		name: "parameters that cannot be sent",
		api:  getA(v30, "parameters: [{$ref: '#/key'}, {in: query}, {name: a}]"),
		errors: []string{
			`api.yaml:3:16 (/paths/~1a/get/parameters/0/$ref): "#/key" points to nothing`,
			"api.yaml:3:32 (/paths/~1a/get/parameters/1): the parameter has no name",
			`api.yaml:3:45 (/paths/~1a/get/parameters/2): the parameter "a" needs an "in" of query, header, path or cookie`,
		},
	}, {
		name: "extensions that would have no effect",
		api:  getA(v30, "X-Tenaz-Retry: never, requestBody: {x-tenaz-key: false, content: {a/b: {}}}"),
		errors: []string{
			"api.yaml:3:38 (/paths/~1a/get/requestBody/x-tenaz-key): x-tenaz-key has no effect here; it belongs on the document, an operation or a parameter",
			"api.yaml:3:2 (/paths/~1a/get/X-Tenaz-Retry): X-Tenaz-Retry is not an extension of tenaz; their names start with x-tenaz-",
		},
	}})
}

func TestWhatOtherToolsWriteIsRepaired(t *testing.T) {
	declaresID := "{get: {parameters: [{name: id, in: path, required: true, schema: {type: integer}}], " + ok + "}}"
	run(t, []scenario{{
		name: "variables of routers",
		api:  v31 + `paths: {'/a/<int:id>': ` + declaresID + `, '/b/{{id}}': ` + declaresID + `, '/c/{id:\d{4}}': ` + declaresID + "}",
		want: map[string]string{
			"/paths/~1a~1{id}/get/responses/204/description": `"Done"`,
			"/paths/~1b~1{id}/get/responses/204/description": `"Done"`,
			"/paths/~1c~1{id}/get/responses/204/description": `"Done"`,
		},
		warnings: []string{
			"api.yaml:2:25 (/paths/~1a~1<int:id>/get): a path variable is a bare name in braces; <int:id> is read as {id}",
			"api.yaml:2:163 (/paths/~1b~1{{id}}/get): a path variable is a bare name in braces; {{id}} is read as {id}",
			`api.yaml:2:305 (/paths/~1c~1{id:\d{4}}/get): a path variable is a bare name in braces; {id:\d{4}} is read as {id}`,
		},
	}, {
		name:     "parameters without names",
		api:      v20 + "paths: {/a: {post: {parameters: [{name: '', in: header}, {in: body, schema: {type: string}}], " + ok + "}}}",
		want:     map[string]string{"/paths/~1a/post/parameters": "", "/paths/~1a/post/requestBody/content/application~1json/schema": `{"type":"string"}`},
		warnings: []string{"api.yaml:2:34 (/paths/~1a/post/parameters/0): an optional parameter with an empty name cannot be sent; left out"},
	}, {
		name: "components in two parts",
		api:  v31 + "components: {schemas: {A: {}}}\ncomponents: {schemas: {B: {}}}",
		want: map[string]string{"/components/schemas": `{"A":{},"B":{}}`},
		warnings: []string{
			`api.yaml:3:1 (/components): "components" is also on line 2; the two are merged`,
			`api.yaml:3:14 (/components/schemas): "schemas" is also on line 2; the two are merged`,
		},
	}})
}
