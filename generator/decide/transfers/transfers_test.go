package transfers_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// artifacts builds the artifact API with the first old in it replaced.
func artifacts(t *testing.T, old, replacement string, include ...string) (*contract.API, problem.List, error) {
	t.Helper()
	_, text, _ := strings.Cut(string(decidetest.Must(os.ReadFile("../../../openapi/artifacts.yaml"))), "\nservers:")
	if text = "servers:" + text; !strings.Contains(text, old) {
		t.Fatalf("the document has no %q", old)
	}
	return decidetest.Build(t, strings.Replace(text, old, replacement, 1), include...)
}

func TestBindingThatDoesNotFitTheDocumentIsAnErrorWithItsPlace(t *testing.T) {
	const describe = "      x-tenaz-download:\n"
	for _, test := range []struct{ old, replacement, pointer, message string }{
		{"operation: describeBlob", "operation: describe", "download/describe/operation", `no operation has the id "describe"`},
		{"operation: describeBlob", "operation: readBlob", "download/describe/operation", "another operation"},
		{"operation: describeBlob", "operation: getDraft", "download/describe", "requires $request.path.draft"},
		{"operation: describeBlob", "operation: restoreBlob", "download/describe", "requires If-Match"},
		{"size: $response.body#/length", "size: $response.body#/extent", "download/describe/size", `no property at "/extent"`},
		{"size: $response.body#/length", "size: $response.body#/assets", "download/describe/size", "no single value"},
		{"size: $response.body#/length", "size: $request.body#/length", "download/describe/size", "no place in a response"},
		{"size: $response.body#/length", "", "download/describe", "describe needs size"},
		{"sha256: $response.body#/digest", "sha265: $response.body#/digest", "download/describe/sha265", "unknown field"},
		{describe, describe + "        etag: 'W/\"{sha256}\"'\n", "download/etag", "strong tag"},
		{describe, describe + "        etag: '\"{sha}\"'\n", "download/etag", "strong tag"},
		{describe, describe + "        etag: $response.body#/tag\n", "download/etag", "no property"},
		{"      x-tenaz-key:", "      x-tenaz-download: {}\n      x-tenaz-key:", "download", "belongs on the GET"},
		{describe, "      x-tenaz-upload: {protocol: tus}\n" + describe, "upload", "opens the upload"},

		{"size: $request.body#/length", "size: $request.body#/size", "upload/size", "no property"},
		{"size: $request.body#/length", "protocol: tus", "upload", "only field"},
		{"size: $request.body#/length", "protocol: s3", "upload/protocol", "must be tus"},
		{"upload-id: $response.body#/ref", "upload-id: $response.body#/id", "upload/upload-id", "no property"},
		{"upload-id: $response.body#/ref", "", "upload", "needs upload-id"},
		{"part-size: $response.body#/slice_length", "part-size: 0", "upload/part-size", "at least 1"},
		{"part-size: $response.body#/slice_length", "", "upload", "needs part-size"},
		{"operation: putSlice", "operation: putPart", "upload/part/operation", "no operation"},
		{"operation: putSlice", "operation: replaceMetadata", "upload/part", "whole body"},
		{"index: $request.path.n", "index: $request.query.n", "upload/part/index", "no parameter"},
		{"index: $request.path.n", "index: $request.path.draft", "upload/part", "two values"},
		{"first-index: 1", "firstIndex: 1", "upload/part/firstIndex", "unknown field"},
		{"first-index: 1", "first-index: -1", "upload/part/first-index", "whole number"},
		{"sha256: $request.header.Slice-Digest", "sha256: $request.header.Digest", "upload/part/sha256", "no parameter"},
		{"sha256: $request.header.Slice-Digest", "", "upload/part", "requires $request.header.Slice-Digest"},
		{"          part-size: $response.body#/slice_length\n", "", "upload/status", "needs part-size"},
		{"parts: $response.body#/slices", "parts: $response.body#/phase", "upload/status/parts", "no array"},
		{"part-index: /n", "part-index: n", "upload/status/part-index", "JSON pointer"},
		{"part-index: /n", "", "upload/status", "needs part-index"},
		{"part-sha256: /digest", "part-sha256: /sum", "upload/status/part-sha256", "no property"},
		{"at: $response.body#/phase", "at: $response.body#/state", "upload/status/published/at", "no property"},
		{"equals: sealed", "equals: seeled", "upload/status/published/equals", "not among the values"},
		{"operation: sealDraft", "operation: replaceAssets", "upload/complete", "requires a body"},
		{"complete: {operation: sealDraft, upload-id: $request.path.draft}", "", "upload", "needs part and complete"},
		{"{operation: dropDraft, upload-id: $request.path.draft}", "{operation: dropDraft}", "upload/abort", "needs upload-id"},
	} {
		_, _, err := artifacts(t, test.old, test.replacement)
		problems, _ := errors.AsType[problem.List](err)
		if !slices.ContainsFunc(problems, func(p problem.Problem) bool {
			return p.Place.Line > 0 && strings.HasSuffix(p.Place.Pointer, "/x-tenaz-"+test.pointer) && strings.Contains(p.Message, test.message)
		}) {
			t.Errorf("%q for %q: got %v, want %q at %s", test.replacement, test.old, err, test.message, test.pointer)
		}
	}
}

func TestUndeclaredResponseHeaderInABindingIsAWarning(t *testing.T) {
	for header, want := range map[string]int{"Repr-Digest": 0, "Blob-Digest": 1} {
		_, warnings, err := artifacts(t, "sha256: $response.body#/digest", "sha256: $response.header."+header)
		if err != nil || len(warnings) != want {
			t.Errorf("%s: %v, warnings %v", header, err, warnings)
		}
	}
}

func TestIncludeKeepsTheOperationsThatABindingNeeds(t *testing.T) {
	for include, want := range map[string][]string{
		"readBlob":     {"describeBlob", "readBlob"},
		"openDraft":    {"dropDraft", "getDraft", "openDraft", "putSlice", "sealDraft"},
		"describeBlob": {"describeBlob"},
	} {
		api, _, err := artifacts(t, "", "", include)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, op := range api.Operations {
			got = append(got, op.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("including %s keeps %v", include, got)
		}
	}
}

func TestTransferMethodGivesWayToAnOperationOfItsName(t *testing.T) {
	api, _, err := artifacts(t, "operationId: trashBlob", "operationId: readBlobVerified", "readBlob")
	if err != nil {
		t.Fatal(err)
	}
	if method := api.Operations[1].Download.Method; method != "ReadBlobVerified2" {
		t.Errorf("the download is %s", method)
	}
}

func TestAStepTakesNoHeaderAboutOneMessageAndNeedsNoConstant(t *testing.T) {
	const shared = "{name: Tenant, in: header}, {name: Idempotency-Key, in: header}, {name: Repeatability-First-Sent, in: header}"
	api, _, err := decidetest.Build(t, `
x-tenaz-key: false
paths:
  /open:
    post:
      operationId: open
      parameters: [`+shared+`]
      responses: {'200': `+decidetest.JSONBody(decidetest.Object("id: {type: string}"))+`}
      x-tenaz-upload:
        upload-id: $response.body#/id
        part-size: 8
        part: {operation: part, upload-id: $request.query.id, index: $request.query.n}
        complete: {operation: complete, upload-id: $request.query.id}
  /part:
    post:
      operationId: part
      parameters: [{name: id, in: query}, {name: n, in: query}, {name: version, in: query, required: true, schema: {const: v1}}, `+shared+`]
  /complete:
    post: {operationId: complete, parameters: [{name: id, in: query}]}
`)
	if err != nil {
		t.Fatal(err)
	}
	if got := api.Operations[1].Upload.Parts.Part.Shared; len(got) != 1 || got[0].Name != "Tenant" {
		t.Errorf("each part takes %v", got)
	}
}
