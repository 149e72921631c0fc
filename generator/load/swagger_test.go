package load_test

import "testing"

func TestSwaggerBecomesOpenAPI3(t *testing.T) {
	run(t, []scenario{{
		name: "server and schemes",
		api: v20 + `host: example.com
basePath: /v1/
schemes: [http, https]
securityDefinitions:
  user: {type: basic}
  app: {type: oauth2, flow: application, tokenUrl: /token}`,
		want: map[string]string{
			"/servers": `[{"url":"https://example.com/v1"}]`,
			"/components/securitySchemes": `{"user":{"type":"http","scheme":"basic"},
				"app":{"type":"oauth2","flows":{"clientCredentials":{"tokenUrl":"/token","scopes":{}}}}}`,
		},
	}, {
		name: "extensions of AutoRest",
		api: v20 + `x-ms-parameterized-host: {hostTemplate: '{url}', useSchemePrefix: false, parameters: [{name: url, in: path, default: /x}]}
x-ms-paths: {'/a?comp=list': {get: {operationId: list, ` + ok + `}}}`,
		want: map[string]string{
			"/servers":                             `[{"url":"{url}","variables":{"url":{"default":"/x"}}}]`,
			"/paths/~1a?comp=list/get/operationId": `"list"`,
		},
	}, {
		name: "collection formats",
		api: getA(v20, `parameters: [{name: a, in: query, type: array, items: &s {type: string}, x-tenaz-secret: true},
 {name: b, in: query, type: array, items: *s, collectionFormat: multi},
 {name: c, in: query, type: array, items: *s, collectionFormat: tsv},
 {name: d, in: header, type: array, items: *s, collectionFormat: pipes}]`),
		want: map[string]string{get + "/parameters": `[
			{"name":"a","in":"query","style":"form","explode":false,"schema":{"type":"array","items":{"type":"string"}},"x-tenaz-secret":true},
			{"name":"b","in":"query","style":"form","explode":true,"schema":{"type":"array","items":{"type":"string"}}},
			{"name":"c","in":"query","style":"tabDelimited","explode":false,"schema":{"type":"array","items":{"type":"string"}}},
			{"name":"d","in":"header","style":"pipeDelimited","explode":false,"schema":{"type":"array","items":{"type":"string"}}}]`},
	}, {
		name: "body",
		api:  getA(v20, "parameters: [{name: b, in: body, required: true, schema: {$ref: '#/definitions/A'}}]") + "definitions: {A: {discriminator: kind}}",
		want: map[string]string{
			get + "/requestBody": `{"required":true,"content":{"application/json":{"schema":{"$ref":"#/components/schemas/A"}}}}`,
			a:                    `{"discriminator":{"propertyName":"kind"}}`,
		},
	}, {
		name: "form",
		api:  getA(v20, "parameters: [{name: t, in: formData, type: array, items: {type: string}}]"),
		want: map[string]string{get + "/requestBody/content": `{"application/x-www-form-urlencoded":{
			"schema":{"type":"object","properties":{"t":{"type":"array","items":{"type":"string"}}}},"encoding":{"t":{"style":"form","explode":false}}}}`},
	}, {
		name: "form with a file",
		api:  getA(v20, "consumes: [application/x-www-form-urlencoded], parameters: [{name: f, in: formData, type: file, required: true}]"),
		want: map[string]string{get + "/requestBody": `{"required":true,"content":{"multipart/form-data":{
			"schema":{"type":"object","required":["f"],"properties":{"f":{"type":"string","format":"binary"}}}}}}`},
	}, {
		name: "a download and its errors",
		api: v20 + `paths: {/a: {get: {produces: [image/png], responses: {
  200: {schema: {type: file}, headers: {ETag: {type: string}}}, 404: {$ref: '#/responses/Missing'}}}}}
responses: {Missing: {schema: {properties: {code: {type: string}}}}}`,
		want: map[string]string{get + "/responses": `{
			"200":{"description":"","headers":{"ETag":{"schema":{"type":"string"}}},"content":{"image/png":{"schema":{"type":"string","format":"binary"}}}},
			"404":{"description":"","content":{"application/json":{"schema":{"$ref":"#/components/schemas/Missing_response"}}}}}`},
	}, {
		name:   "two bodies",
		api:    getA(v20, "parameters: [{name: a, in: body, schema: {}}, {name: b, in: body, schema: {}}]"),
		errors: []string{`api.yaml:3:15 (/paths/~1a/get/parameters/0): the operation also has the body parameter "b", and a request has one body; remove one with an overlay`},
	}})
}
